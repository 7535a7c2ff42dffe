import streamlit as st

from dashboard.lab_import import importing
from dashboard.observation_browser import browsing
from dashboard.recording import recording
from dashboard.replay import replaying
from dashboard.sampling_view import planning

TABS = {
    "Record": recording,
    "Plan": planning,
    "Import": importing,
    "Browse": browsing,
    "Replay": replaying,
}

st.write("Plan what to sample, enter your own results, and watch the prediction learn from them.")
for tab, show in zip(
    st.tabs(list(TABS), key="mode", on_change="rerun", bind="query-params"),
    TABS.values(),
    strict=True,
):
    if tab.open:
        with tab:
            show()
