"""A list's settings, and its own version of the model-written tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.control_plan.lab_tests import FREQUENCIES
from core.analysis.control_plan.ratings import SCALE
from core.analysis.materials.checks import MOST_A_YEAR, MOST_COST
from core.analysis.materials.settings import MOST_HAZARDS
from core.analysis.screening import Screening, describe_screening, tables
from core.analysis.spreadsheet import ReportTable
from core.workspace.materials.store import Decision, Topic
from dashboard.screening.forms import LEVELS, save, widget_key
from dashboard.screening.upload import may_save


def settings(screening: Screening) -> None:
    with st.form(widget_key("settings", screening), border=False):
        st.caption("The defaults are model-written. What you change is saved with this list.")
        taken = [*_frequencies(screening), *_numbers(screening)]
        with st.expander("Methods and prices"):
            editable = {
                "Method": st.column_config.TextColumn(required=True),
                "Cost": st.column_config.NumberColumn(
                    required=True, min_value=0, max_value=MOST_COST
                ),
            }
            for test, column, value in _edits(tables.tests_sheet(screening), "Test", editable):
                topic: Topic = "method" if column == "Method" else "cost"
                taken.append(Decision(topic, str(value), kind=test))
        with st.expander("Severity and detectability by kind of hazard"):
            levels = {
                topic.capitalize(): st.column_config.SelectboxColumn(
                    options=list(SCALE), required=True, help=meaning
                )
                for topic, meaning in LEVELS.items()
            }
            for kind, column, value in _edits(tables.scales_sheet(screening), "Kind", levels):
                topic = "severity" if column == "Severity" else "detectability"
                taken.append(Decision(topic, str(value), kind=kind))
        with st.expander("Textbook hazards"):
            st.caption("To add a hazard to a material, rate it on the Plan tab.")
            in_use = {"In use": st.column_config.CheckboxColumn()}
            for rule, _, value in _edits(tables.textbook_sheet(screening), "Rule", in_use):
                taken.append(Decision("textbook", "" if value else "off", kind=rule))
        if st.form_submit_button("Save settings", type="primary", disabled=not may_save()):
            save(screening, lambda: taken)


def _frequencies(screening: Screening) -> list[Decision]:
    taken = []
    with st.container(horizontal=True):
        for rating, usual in FREQUENCIES.items():
            now = int(screening.standing.value("frequency", kind=rating) or usual)
            count = st.number_input(f"Tests a year when rated {rating}", 1, MOST_A_YEAR, now)
            if count != now:
                taken.append(Decision("frequency", str(count), kind=rating))
    return taken


def _numbers(screening: Screening) -> list[Decision]:
    now = screening.settings
    with st.container(horizontal=True):
        chosen: dict[Topic, float] = {
            "prevalence": _percent("Prevalence to detect (% of units)", now.prevalence),
            "confidence": _percent("Confidence (%)", now.confidence),
            "hazards": st.number_input(
                "Likeliest hazards to list anyway",
                0,
                MOST_HAZARDS,
                now.hazards,
                help="With 0, a hazard that is only predicted must clear the bar.",
            ),
        }
    st.caption(describe_screening.sampling_summary(now))
    return [
        Decision(topic, str(new)) for topic, new in chosen.items() if new != getattr(now, topic)
    ]


def _percent(label: str, share: float) -> float:
    given = st.number_input(label, 0.01, 99.99, round(100 * share, 8), step=1.0, format="%g")
    return round(given / 100, 10)


def _edits(
    sheet: ReportTable, key: str, editable: Mapping[str, Any]
) -> Iterator[tuple[str, str, Any]]:
    """Show an editor, and give the row's `key`, the column and the value of each changed cell."""
    before = pd.DataFrame(sheet.rows, columns=list(sheet.columns))
    fixed = [name for name in sheet.columns if name not in editable]
    after = st.data_editor(before, hide_index=True, column_config=editable, disabled=fixed)
    for column in editable:
        edited = after[after[column] != before[column]]
        for name, value in zip(edited[key], edited[column], strict=True):
            yield name, column, value
