"""Record a result, and see the prediction before and after."""

import pandas as pd
import streamlit as st

from core.analysis import wording
from core.analysis.substance import SubstanceAnswer
from core.analysis.wording import View, percent
from core.errors import FoodriskError
from core.vocabulary.places import PLACES, Place
from core.vocabulary.query import Query
from dashboard.charts import Bar, bar_chart
from dashboard.inputs import NEW_DYE, example_buttons, identified, named, substance_input
from dashboard.session import analyst
from dashboard.substance_views import TOP, heading, observed
from dashboard.tables import download
from dashboard.text import literal

_PLACES = {f"{place.name} ({place.kind})": place for place in sorted(PLACES, key=lambda p: p.name)}


def recording() -> None:
    query = substance_input({**named("Sudan I", "melamine"), "a dye never seen before": NEW_DYE})
    if query is None:
        if earlier := analyst().observations.substances():
            example_buttons("Observed so far", {each.title: each for each in earlier[:30]})
        return
    identified(query)
    answer = analyst().substance(query)
    heading(answer)

    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        chosen = st.selectbox(
            "Food or shelf tested", list(_PLACES), None, key="tested", filter_mode="contains"
        )
        for label, icon, present in (("Present", "add", True), ("Absent", "remove", False)):
            st.button(
                label,
                # A new key after each entry makes the second half of a double click miss.
                key=f"{label}-{answer.observations[-1].id if answer.observations else 0}",
                icon=f":material/{icon}:",
                type="primary" if present else "secondary",
                disabled=chosen is None,
                on_click=_record,
                args=(query, present),
            )
        if answer.observations:
            last = answer.observations[-1]
            st.button("Undo last", key=f"undo-{last.id}", on_click=_retract, args=(last.id,))
    if failure := st.session_state.pop("failure", None):
        st.error(literal(failure))

    _before_and_after(answer)
    if answer.observations:
        _log(answer)


def _record(query: Query, present: bool) -> None:
    place: Place = _PLACES[st.session_state.tested]
    try:
        analyst().observe(query, place, present=present)
    except FoodriskError as error:
        st.session_state.failure = str(error)


def _retract(observation: int) -> None:
    try:
        analyst().observations.retract(observation)
    except FoodriskError as error:
        st.session_state.failure = str(error)


def _before_and_after(answer: SubstanceAnswer) -> None:
    default: View = wording.views(answer)[0]
    if answer.observations:
        default = "foods" if answer.observations[-1].place.kind == "food" else "shelves"
    options: list[View] = ["foods", "shelves"]
    view = st.segmented_control(
        "Show",
        options,
        default=default,
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
    )
    st.markdown(f"**{literal(wording.headline(answer, view))}**")
    bars = []
    for rank, row in enumerate(getattr(answer, view)):
        if rank < TOP or row.present or row.absent:
            if answer.observations:
                bars.append(Bar(row.name, "Before your results", row.before, percent(row.before)))
            label = percent(row.probability) + observed(row.present, row.absent)
            bars.append(Bar(row.name, "Predicted", row.probability, label))
    axis = wording.share_of(answer, view).capitalize()
    st.altair_chart(bar_chart(bars, axis), alt="The prediction before and after your results")


def _log(answer: SubstanceAnswer) -> None:
    table = pd.DataFrame(
        {
            "Substance": answer.subject.name,
            "Tested": each.place.name,
            "Kind": each.place.kind,
            "Result": "present" if each.present else "absent",
            "By": each.author,
            "Recorded (UTC)": f"{each.recorded_at:%Y-%m-%d %H:%M}",
        }
        for each in reversed(answer.observations)
    )
    st.dataframe(table, hide_index=True, alt="Observations, newest first")
    download(table, "observations")
