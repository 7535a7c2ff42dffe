"""The tabs of the Materials page, and the short ones among them."""

import streamlit as st

from core.analysis.control_plan.fraud import FRAUD_SCORES
from core.analysis.control_plan.ratings import SCALE
from core.analysis.materials.decisions import about, withdrawal
from core.analysis.screening import Screening, describe_screening, tables
from core.analysis.screening.method import method
from core.workspace.materials.store import Decision, MaterialLists
from dashboard.alerts.tab import alerts_tab
from dashboard.screening.forms import pick_row, save, widget_key
from dashboard.screening.plan_tab import plan
from dashboard.screening.rows_tab import rows
from dashboard.screening.schedule_tab import schedule
from dashboard.screening.settings_tab import settings
from dashboard.screening.upload import compare_with, may_save
from dashboard.screening.views import show_sheet
from dashboard.session import analyst
from dashboard.suppliers import view as suppliers_view
from dashboard.widgets.text import literal


def fraud(screening: Screening) -> None:
    st.write(literal(describe_screening.fraud_summary(screening)))
    if not screening.fraud:
        return
    at = show_sheet(tables.fraud_sheet(screening), selectable=widget_key("fraud", screening))
    by_table_row = [each.row for each in screening.fraud for _ in range(len(each.lines) or 1)]
    with st.container(border=True):
        clicked = None if at is None else by_table_row[at]
        row = pick_row([each.row for each in screening.fraud], clicked, f"fraud-{screening.name}")
        taken = []
        with st.form(widget_key(f"scores-{row.material.row}", screening), border=False):
            for (topic, meaning), box in zip(FRAUD_SCORES.items(), st.columns(3), strict=True):
                options, now = ["", *map(str, SCALE)], screening.standing.value(topic, row.key)
                label = topic.capitalize()
                score = box.selectbox(
                    label, options, options.index(now), format_func=lambda x: x or "not scored"
                )
                box.caption(meaning)
                taken += [Decision(topic, score)] if score != now else []
            if st.form_submit_button("Save scores", type="primary", disabled=not may_save()):
                save(screening, lambda: [about(row.material, each) for each in taken])


def suppliers(screening: Screening) -> None:
    suppliers_view.show(screening.supplied, screening.results)


def changes(screening: Screening) -> None:
    saved = MaterialLists(analyst().database).screenings(screening.name)
    titles = {0: "nothing", **{each.id: describe_screening.saved_title(each) for each in saved}}
    since = screening.since.id if screening.since else 0
    key = f"since-{screening.name}-{since}"
    st.selectbox(
        "Compare with",
        list(titles),
        list(titles).index(since),
        format_func=titles.__getitem__,
        key=key,
        on_change=lambda: compare_with(st.session_state[key]),
    )
    st.write(literal(describe_screening.changes_summary(screening)))
    if screening.changes:
        show_sheet(tables.changes_sheet(screening))


def decisions(screening: Screening) -> None:
    if screening.log:
        show_sheet(tables.decisions_sheet(screening))
    else:
        st.write("Corrections, settings and overrides will be listed here, with who and when.")


def unmatched_decisions(screening: Screening) -> None:
    """Warn of decisions that match no row, and let the analyst move or withdraw each."""
    if not (unmatched := screening.standing.unmatched):
        return
    st.warning(literal(describe_screening.unmatched_summary(screening)), icon=":material/link_off:")
    with st.expander("Move or withdraw these decisions"):
        decision = st.selectbox(
            "Decision",
            unmatched,
            format_func=lambda each: (
                f"{each.topic} of {describe_screening.decision_subject(each)}: {each.value}"
            ),
        )
        row = pick_row(screening.rows, None, widget_key("moved", screening))
        with st.container(horizontal=True):
            if st.button("Move it to this material", disabled=not may_save()):
                moved = withdrawal(decision, f"Moved to {row.material.name}")
                save(screening, lambda: [moved, about(row.material, decision)])
            if st.button("Withdraw it", disabled=not may_save()):
                save(screening, lambda: [withdrawal(decision)])


def show_method(screening: Screening) -> None:
    for label, text in describe_screening.provenance(screening) + method(screening):
        st.markdown(f"**{label}.** {literal(text)}")


TABS = {
    "Plan": plan,
    "Alerts": alerts_tab,
    "Schedule": schedule,
    "Fraud": fraud,
    "Suppliers": suppliers,
    "How rows were read": rows,
    "Settings": settings,
    "Changes": changes,
    "Decisions": decisions,
    "Method": show_method,
}
