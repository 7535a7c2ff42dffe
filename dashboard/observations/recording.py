"""Record a result, and see the prediction before and after."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.observations.describe_observations import stored_result
from core.analysis.observations.outlook import outlook
from core.analysis.observations.tables import observation_rows
from core.analysis.observations.typed_entries import (
    looks_like_known,
    substance_to_record,
    with_typed,
)
from core.analysis.substance.answer import SubstanceAnswer
from core.workspace.entries import Details, Entry, Observation
from dashboard.observations import forms
from dashboard.observations.outlook import choose_kind, show_outlook
from dashboard.session import analyst
from dashboard.widgets.text import literal

_SHOWN = [
    *("Date", "Tested", "Outcome", "Level", "Unit", "Limit", "Supplier", "Lot", "Samples"),
    "Recorded by",
]


def recording() -> None:
    if (answer := forms.chosen_substance()) is None:
        return
    if forms.may_enter():
        _form(answer)
    forms.show_saved()
    show_outlook(answer, outlook(answer, choose_kind(answer, "Show"), analyst().models))
    if answer.observations:
        latest = answer.observations[::-1]
        rows = observation_rows(latest, analyst().database, analyst().models)
        table = pd.DataFrame(rows)
        has_members = set(table["Substance"]) != {answer.subject.name}
        table = table[["Substance", *_SHOWN] if has_members else _SHOWN]
        table = table.replace("", None).dropna(axis=1, how="all")
        st.dataframe(table, hide_index=True, placeholder="", alt="Observations, newest first")
        st.caption("The latest results. The Browse tab has them all, to correct or retract.")


def _form(answer: SubstanceAnswer) -> None:
    token, user = forms.entry_token(), analyst().database.user
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with st.expander("Level, limit, date, supplier, lot and more", type="compact"):
            typed = forms.details_input(token, Details())
    with row:
        chosen = st.selectbox(
            "Food or shelf tested",
            list(forms.PLACE_TITLES),
            None,
            key="tested",
            filter_mode="contains",
            placeholder="Type a food or a shelf",
        )
        for label, icon, present in (("Present", "add", True), ("Absent", "remove", False)):
            st.button(
                label,
                key=f"{label}-{token}",
                icon=f":material/{icon}:",
                type="primary" if present else "secondary",
                disabled=chosen is None,
                on_click=_clicked,
                args=(answer, present, typed, token, f"new-{token}"),
            )
        if looks_like_known(answer.subject, analyst().models.substances):
            st.checkbox("It is a new substance", key=f"new-{token}")
        # Not a correction, an imported row, or a colleague's entry that has just come in.
        entered = (x for x in answer.observations if not (x.replaces or x.details.source))
        own = [each for each in entered if each.author == user.name]
        _undo_button(own[-1] if own else None)


def _clicked(
    answer: SubstanceAnswer,
    present: bool,
    typed: Callable[[], dict[str, object]],
    token: str,
    new_key: str,
) -> None:
    place = forms.PLACE_TITLES[st.session_state.tested]

    def record() -> str:
        new = st.session_state.get(new_key, False)
        substance = substance_to_record(
            answer.subject, analyst().models.substances, correcting=False, new=new
        )
        entry = Entry(substance, place, present, with_typed(Details(), typed(), present=present))
        saved, _ = analyst().observations.save(entry, token)
        return f"Recorded as number {saved.id}: {_described(saved)}"

    if typed() and token == forms.entry_token():  # newly filled in, so it is no double click
        st.session_state.pop("last_saved", None)
    forms.save((answer.subject.query, place, present), record)


def _undo_button(last: Observation | None) -> None:
    if last is None:  # it keeps its room, or a double click's second half would hit a neighbour
        st.popover("Undo last", disabled=True)
        return
    with st.popover("Undo last", key=f"undo-{last.id}"):
        st.markdown(literal(f"Your last entry is number {last.id}: {_described(last)}"))
        st.button(
            f"Retract number {last.id}",
            type="primary",
            on_click=forms.save,
            args=(("Undo", last.id), partial(_undo, last)),
        )


def _undo(observation: Observation) -> str:
    analyst().observations.retract(observation.id, "Undone by its author.")
    return f"Retracted number {observation.id}: {_described(observation)}"


def _described(observation: Observation) -> str:
    return stored_result(observation, analyst().database, analyst().models)
