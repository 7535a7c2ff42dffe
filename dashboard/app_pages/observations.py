import streamlit as st

from dashboard.recording import recording
from dashboard.replay import replaying

st.write("Enter your own results, and watch the prediction learn from them.")
record, replay = st.tabs(["Record", "Replay"], key="mode", on_change="rerun", bind="query-params")
if record.open:
    with record:
        recording()
else:
    with replay:
        replaying()
