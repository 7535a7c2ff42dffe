import re
from functools import partial

import streamlit as st

from core.analysis.screening import describe_screening
from core.analysis.screening.report import report_bytes
from core.analysis.screening.workbook import workbook_bytes
from dashboard.alerts.data_age import data_age_note
from dashboard.screening.rows_tab import questions
from dashboard.screening.tabs import TABS, unmatched_decisions
from dashboard.screening.upload import choose_list, issued, manage_list, may_save, screened
from dashboard.session import analyst
from dashboard.widgets.tabs import show_tabs
from dashboard.widgets.text import literal

st.write("We buy these materials. What do we test each for? Give a list, and get a control plan.")
if (opened := choose_list()) is None:
    st.stop()
screening = screened(opened)
if st.session_state.pop("decision_saved", False):
    st.toast("Saved with the list.", icon=":material/check:")

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.header(literal(screening.name), anchor=False)
    downloads = st.container(horizontal=True, width="content")
    stem = re.sub(r"\W+", "-", f"control plan {screening.name} {screening.made_at:%F}")
    for label, suffix, render in (
        ("Workbook", "xlsx", workbook_bytes),
        ("Printable report", "html", report_bytes),
    ):
        file = f"{stem}.{suffix}"
        content = partial(issued, render, screening, analyst().database)
        downloads.download_button(
            label, content, file, icon=":material/download:", on_click="ignore"
        )
    with downloads:
        manage_list(screening.name)
is_in_note = screening.coverage == screening.cutoff and screening.age.stale
coverage = "" if is_in_note else f"Incidents up to {screening.coverage}."
changed = describe_screening.changes_summary(screening) if screening.since else ""
if coverage or changed:
    st.caption(literal(f"{coverage} {changed}".strip()))
data_age_note()
if not may_save():
    st.info("You can screen and download. Saving a list or a change needs the analyst role.")

st.markdown(f"**{literal(describe_screening.headline(screening))}**")
if failures := describe_screening.failures_summary(screening):
    st.error(literal(failures), icon=":material/report:")
watched = describe_screening.doubts_summary(screening), describe_screening.trends_summary(screening)
if any(watched):
    st.warning(literal(" ".join(watched).strip()), icon=":material/trending_up:")
unmatched_decisions(screening)
unread = (
    describe_screening.unplanned_summary(screening),
    describe_screening.to_check_summary(screening),
)
if any(unread):
    advice = "See the tab “How rows were read”."
    st.warning(literal(" ".join([*unread, advice])), icon=":material/help:")
    questions(screening)

show_tabs(TABS, screening, key="tab", in_url=True)
