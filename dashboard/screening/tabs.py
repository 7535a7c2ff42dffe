"""The tabs below the heat map."""

import pandas as pd
import streamlit as st

from core.analysis.control_plan.ratings import SCALE
from core.analysis.materials.decisions import MOST_HAZARDS
from core.analysis.screening import Screening, describe_screening, tables
from core.workspace.materials.store import Decision, MaterialLists, Topic
from dashboard.screening.forms import LEVELS, plan, rows, save, widget_key
from dashboard.screening.upload import compare_with, may_save
from dashboard.screening.views import show_sheet
from dashboard.session import analyst
from dashboard.widgets.text import literal


def settings(screening: Screening) -> None:
    now, sheet = screening.settings, tables.scales_sheet(screening)
    before = pd.DataFrame(sheet.rows, columns=list(sheet.columns))
    with st.form(widget_key("settings", screening), border=False):
        with st.container(horizontal=True):
            chosen: dict[Topic, float] = {
                "prevalence": _percent("Prevalence to detect (% of units)", now.prevalence),
                "confidence": _percent("Confidence (%)", now.confidence),
                "hazards": st.number_input(
                    "Hazards for each material", 1, MOST_HAZARDS, now.hazards
                ),
            }
        st.caption(describe_screening.sampling_summary(now))
        editable = {
            topic.capitalize(): st.column_config.SelectboxColumn(
                options=list(SCALE), required=True, help=meaning
            )
            for topic, meaning in LEVELS.items()
        }
        after = st.data_editor(
            before,
            hide_index=True,
            column_config=editable,
            disabled=[name for name in before.columns if name not in editable],
        )
        if not st.form_submit_button("Save settings", type="primary", disabled=not may_save()):
            return
    taken = [
        Decision(topic, str(new)) for topic, new in chosen.items() if new != getattr(now, topic)
    ]
    for topic in LEVELS:
        column = topic.capitalize()
        edited = after[after[column] != before[column]]
        pairs = zip(edited["Kind"], edited[column], strict=True)
        taken += [Decision(topic, str(level), kind=kind) for kind, level in pairs]
    save(screening, lambda: taken)


def _percent(label: str, share: float) -> float:
    given = st.number_input(label, 0.01, 99.99, round(100 * share, 8), step=1.0, format="%g")
    return round(given / 100, 10)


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


def method(screening: Screening) -> None:
    for label, text in describe_screening.method(screening):
        st.markdown(f"**{label}.** {literal(text)}")


TABS = {
    "Plan": plan,
    "How rows were read": rows,
    "Settings": settings,
    "Changes": changes,
    "Decisions": decisions,
    "Method": method,
}
