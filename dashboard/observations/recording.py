"""Record a result, and see the prediction before and after."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import to_record
from core.analysis.observations.outlook import outlook
from core.analysis.observations.tables import observation_rows
from core.analysis.substance.answer import SubstanceAnswer
from core.workspace.entries import Details
from dashboard.observations import forms
from dashboard.observations.outlook import choose_kind, show_outlook
from dashboard.session import analyst

_SHOWN = ["Date", "Tested", "Result", "Samples", "Level", "Unit", "Lot", "Recorded by"]


def recording() -> None:
    if (answer := forms.chosen_substance()) is None:
        return
    if forms.may_enter():
        _form(answer)
    forms.show_saved()
    show_outlook(answer, outlook(answer, choose_kind(answer, "Show"), analyst().models))
    if answer.observations:
        latest = answer.observations[::-1]
        rows = observation_rows(latest, analyst().database, analyst().models.substances)
        table = pd.DataFrame(rows)[_SHOWN].replace("", None).dropna(axis=1, how="all")
        st.dataframe(table, hide_index=True, placeholder="", alt="Observations, newest first")
        st.caption("The latest results. The Browse tab has them all, to correct or retract.")


def _form(answer: SubstanceAnswer) -> None:
    token, user = forms.entry_token(), analyst().database.user
    with st.container(border=True):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        with st.expander("Date, samples, level, lot and more", type="compact"):
            details = forms.details_input(token, Details())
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
                on_click=forms.save,
                args=((label, chosen), partial(_record, answer, present, details, token)),
            )
        # Not a correction, an imported row, or a colleague's entry that has just come in.
        typed = (each for each in answer.observations if not (each.replaces or each.details.source))
        if own := [each.id for each in typed if each.author == user.name]:
            undo = "Undo", partial(_undo, own[-1])
            st.button("Undo last", key=f"undo-{own[-1]}", on_click=forms.save, args=undo)


def _record(
    answer: SubstanceAnswer, present: bool, details: Callable[[], Details], token: str
) -> str:
    place = forms.PLACE_TITLES[st.session_state.tested]
    analyst().observations.record(
        to_record(answer.subject), place, present=present, details=details(), token=token
    )
    return f"Recorded as {'present' if present else 'absent'} in {place.name}."


def _undo(observation: int) -> str:
    analyst().observations.retract(observation, "Undone by its author.")
    return f"Observation {observation} is retracted."
