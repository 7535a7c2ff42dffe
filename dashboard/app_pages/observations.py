import streamlit as st

from dashboard.observations.browser import browsing
from dashboard.observations.lab_import import importing
from dashboard.observations.recording import recording
from dashboard.observations.replay import replaying
from dashboard.observations.sampling import planning
from dashboard.widgets.tabs import show_tabs

TABS = {
    "Record": recording,
    "Plan": planning,
    "Import": importing,
    "Browse": browsing,
    "Replay": replaying,
}

st.write("Plan what to sample, enter your own results, and watch the prediction learn from them.")
show_tabs(TABS, key="mode", in_url=True)
