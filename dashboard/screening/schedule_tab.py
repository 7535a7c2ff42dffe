"""The schedule of tests, its budget, and the frequency of one test."""

import streamlit as st

from core.analysis.control_plan.schedule import ScheduledTest
from core.analysis.materials.checks import MOST_A_YEAR
from core.analysis.materials.decisions import about
from core.analysis.materials.settings import Budget
from core.analysis.screening import Screening, describe_lines, describe_screening, tables
from core.workspace.materials.store import Decision
from dashboard.screening.forms import save, widget_key
from dashboard.screening.upload import may_save
from dashboard.screening.views import show_sheet
from dashboard.widgets.text import literal


def schedule(screening: Screening) -> None:
    st.markdown(f"**{literal(describe_screening.schedule_summary(screening))}**")
    _budget(screening)
    st.write("Each material's tests, grouped as they are ordered. Click one to change how often.")
    at = show_sheet(tables.schedule_sheet(screening), selectable=widget_key("tests", screening))
    if at is not None and screening.schedule.entries[at].test.in_laboratory:
        _frequency(screening, screening.schedule.entries[at])
    if uncovered := describe_screening.uncovered_summary(screening):
        st.subheader("Left uncovered", anchor=False)
        st.write(literal(uncovered))
        show_sheet(tables.uncovered_sheet(screening))
    st.subheader("For a laboratory to quote on", anchor=False)
    st.caption("Methods, samples and prices are model-written. Enter your own under Settings.")
    show_sheet(tables.quote_sheet(screening))


def _budget(screening: Screening) -> None:
    now = screening.settings.budget
    form = st.form(widget_key("budget", screening), border=False)
    with form, st.container(horizontal=True, vertical_alignment="bottom"):
        amount = st.number_input(
            "Budget for a year", 1, 10**12, int(now.amount) if now else None, placeholder="none"
        )
        in_tests = st.selectbox("In", ["money", "tests"], int(bool(now and now.unit == "tests")))
        if st.form_submit_button("Save budget", disabled=not may_save()):
            new = Budget(amount, "tests" if in_tests == "tests" else "money") if amount else None
            save(screening, lambda: [Decision("budget", str(new or ""))] if new != now else [])


def _frequency(screening: Screening, entry: ScheduledTest) -> None:
    material, test = entry.row.material, entry.test.name
    now = screening.standing.value("frequency", entry.row.key, kind=test)
    with st.form(widget_key(f"frequency-{material.row}-{test}", screening)):
        st.write(literal(f"{test} of {describe_lines.material_title(material)}. {entry.why}"))
        count = st.number_input(
            "Tests a year", 1, MOST_A_YEAR, int(now) if now else None, placeholder="as computed"
        )
        if st.form_submit_button("Save frequency", type="primary", disabled=not may_save()):
            decision = Decision(
                "frequency", str(count or ""), kind=test, computed=entry.lines[0].situation
            )
            save(screening, lambda: [about(material, decision)])
