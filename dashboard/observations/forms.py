"""What the tabs of the Observations page share: their inputs, and saving an entry once."""

import secrets
import time
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.analysis.observations.describe_observations import HOW_SAMPLES_COUNT, place_title
from core.analysis.substance.answer import SubstanceAnswer
from core.errors import FoodriskError
from core.vocabulary.places import PLACES
from core.vocabulary.query import MAX_NAME
from core.workspace.access.users import Role
from core.workspace.entries import EARLIEST, MAX_NOTE, MAX_SAMPLES, Details
from dashboard.session import analyst
from dashboard.substance.views import heading
from dashboard.widgets.inputs import NEW_DYE, example_buttons, identified, named, substance_input
from dashboard.widgets.text import literal

DOUBLE_CLICK_SECONDS = 0.5
PLACE_TITLES = {place_title(place): place for place in sorted(PLACES, key=lambda each: each.name)}
_TEXTS = {"origin": "Origin", "lot": "Lot", "reference": "Sample number"}


def chosen_substance() -> SubstanceAnswer | None:
    query = substance_input({**named("Sudan I", "melamine"), "a dye never seen before": NEW_DYE})
    if query is None:
        if earlier := analyst().observations.substances():
            example_buttons("Observed so far", {each.title: each for each in earlier[:30]})
        return None
    identified(query)
    answer = analyst().substance(query)
    heading(answer)
    return answer


def may_enter() -> bool:
    """If not, say so where the controls would be."""
    if not (allowed := analyst().database.user.may(Role.ANALYST)):
        st.caption(":material/lock: Entering or changing results needs the analyst role.")
    return allowed


def entry_token() -> str:
    """It changes with each saved entry. In a widget's key, it gives an empty form for the next."""
    return st.session_state.setdefault("entry_token", secrets.token_hex(16))


def save(click: object, write: Callable[[], str]) -> None:
    """A callback. The token covers a click on the old button, and this one on its successor."""
    last, at = st.session_state.get("last_saved", (None, 0))
    if click == last and time.monotonic() - at < DOUBLE_CLICK_SECONDS:
        return
    started = time.monotonic()
    try:
        st.session_state.saved = write()
    except FoodriskError as error:
        st.session_state.failure = str(error)
    else:
        st.session_state.update(last_saved=(click, started), entry_token=secrets.token_hex(16))


def show_saved() -> None:
    """Always one element, so that what lies below is not drawn anew."""
    slot = st.empty()
    if failure := st.session_state.pop("failure", None):
        slot.error(literal(failure), icon=":material/error:")
    elif saved := st.session_state.pop("saved", None):
        slot.success(literal(saved), icon=":material/check:")


def details_input(key: str, start: Details) -> Callable[[], Details]:
    """Returns a reader, since a callback runs before the widgets give their new values."""
    with st.container(horizontal=True):
        st.date_input(
            "Date sampled",
            start.date,
            min_value=EARLIEST,
            format="YYYY-MM-DD",
            help="If it is left empty, the day of recording.",
            key=f"date-{key}",
        )
        st.number_input(
            "Samples", 1, MAX_SAMPLES, start.samples, help=HOW_SAMPLES_COUNT, key=f"samples-{key}"
        )
        st.number_input("Level", 0.0, value=start.level, format="%g", key=f"level-{key}")
        st.text_input("Unit", start.unit, MAX_NAME, key=f"unit-{key}")
    with st.container(horizontal=True):
        for name, label in _TEXTS.items():
            st.text_input(label, getattr(start, name), MAX_NAME, key=f"{name}-{key}")
        st.text_input("Note", start.note, MAX_NOTE, key=f"note-{key}")
    names = "date", "samples", "level", "unit", "note", *_TEXTS
    return lambda: replace(start, **{name: st.session_state[f"{name}-{key}"] for name in names})
