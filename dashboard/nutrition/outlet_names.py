"""The controls with which the user says that outlets of a near name belong to a restaurant."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.analysis.nutrition.chains import NearName
from core.analysis.nutrition.menus import MenuAnswer
from core.analysis.nutrition.tables import unmatched_table
from core.wording import counted
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

NEAR_NAMES_SHOWN = 6


def confirmed_names() -> set[NearName]:
    """Return the near names that the user has confirmed in this session."""
    return st.session_state.setdefault("confirmed-outlets", set())


def confirm_names(answer: MenuAnswer) -> None:
    """Offer the near names to be ticked, and list every outlet's name that has no menu."""
    if answer.near_names:
        with st.expander("Which of these outlets belong to the restaurant?", expanded=True):
            _near_names(answer.near_names, confirmed_names())
    if answer.unmatched:
        label = "Download the outlets' names that have no menu"
        download(partial(unmatched_table, answer.unmatched), "outlets-without-menu", label)


def _near_names(near: Sequence[NearName], confirmed: set[NearName]) -> None:
    def label(name: NearName) -> str:
        return f"“{name.outlet}” ({counted(name.outlets, 'outlet')}) is “{name.restaurant}”"

    with st.container(gap="xsmall"):
        for name in near[:NEAR_NAMES_SHOWN]:
            st.checkbox(
                literal(label(name)),
                name in confirmed,
                key=f"same-{name}",
                on_change=confirmed.symmetric_difference_update,
                args=({name},),
            )
    if rest := near[NEAR_NAMES_SHOWN:]:

        def choose() -> None:
            confirmed.difference_update(rest)
            confirmed.update(st.session_state["same-others"])

        chosen = [name for name in rest if name in confirmed]
        title = f"{len(rest):,} rarer names"
        st.multiselect(title, rest, chosen, label, key="same-others", on_change=choose)
