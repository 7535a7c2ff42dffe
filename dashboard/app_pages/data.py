import streamlit as st

from core.analysis.incidents.browsing import imported_in_food
from core.wording import counted
from dashboard.access.server import serving
from dashboard.data.history import history
from dashboard.data.imports import importing
from dashboard.data.updates import updating
from dashboard.data.views import browsing, sources
from dashboard.limits.imports import team_limits
from dashboard.session import analyst
from dashboard.widgets.tabs import show_tabs

TABS = {
    "Sources": sources,
    "Import": importing,
    "Update": updating,
    "Incidents": browsing,
    "Limits": team_limits,
    "History": history,
}
if serving().demo:
    del TABS["Update"]  # a demo fetches nothing

st.write("Where the answers come from, and how to bring them up to date.")
models = analyst().models
count, latest = imported_in_food(models)
added = (
    f"Imports add {counted(count, 'incident')} in food, the latest on {latest}."
    if count
    else "No imported incident adds to them yet."
)
st.markdown(f"**Reported: the shipped counts end on {models.manifest.cutoff}. {added}**")

show_tabs(TABS, key="tab", in_url=True)
