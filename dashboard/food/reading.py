"""Ask what a name means, and let the user correct how it was read."""

import streamlit as st

from core.analysis.food import describe_food
from core.analysis.food.names import forget_reading, reading_named, remember_reading
from core.errors import InputError
from core.models.food_reader.reading import NOT_A_FOOD, FoodReading
from core.vocabulary.foods import FOODS
from core.workspace.access.users import Role
from dashboard.session import analyst
from dashboard.widgets.inputs import button_row
from dashboard.widgets.text import literal

_CHOICES = ("packaging", NOT_A_FOOD, *sorted(food.name for food in FOODS))


def ask_reading(reading: FoodReading) -> None:
    """Offer an unsure reading's guesses. Someone who may not save is shown the guess instead."""
    st.warning(describe_food.UNSURE, icon=":material/help:")
    _offer("Remember for the team that it is" if _may_correct() else "Did you mean", reading)


def correction_menu(reading: FoodReading) -> None:
    """A popover in which an analyst says what the name is, for the whole team."""
    if not _may_correct():
        return
    label = "Not right?" if reading.sure else "Say what it is"
    with st.popover(label, icon=":material/edit:", key=f"reading-{reading.text}-{reading.name}"):
        if reading.sure:
            _offer("It may be", reading)
        with st.form("food-correction", border=False):
            chosen = st.selectbox(
                literal(f"“{reading.text}” is"),
                _CHOICES,
                index=None,
                accept_new_options=True,
                placeholder="A food, with any form: roasted hazelnut paste",
            )
            st.caption("This holds for your whole team, in every list and lab file.")
            if st.form_submit_button("Remember") and chosen:
                try:
                    _remember(reading.text, reading_named(chosen, analyst().models))
                except InputError as error:
                    st.error(literal(str(error)))
                else:
                    st.rerun()
        if reading.status == "corrected":
            st.button("Forget the correction", on_click=_forget, args=(reading.text,))


def _offer(title: str, reading: FoodReading) -> None:
    def pick(chosen: FoodReading) -> None:
        if _may_correct():
            _remember(reading.text, chosen)
        else:
            st.session_state.food = chosen.name

    if reading.alternatives:
        button_row(title, {each.name: each for each in reading.alternatives}, pick)


def _may_correct() -> bool:
    return analyst().database.user.may(Role.ANALYST)


def _remember(name: str, reading: FoodReading) -> None:
    remember_reading(name, reading, analyst().database)
    st.toast(literal(f"“{name}” will be read as {reading.name} from now on."))


def _forget(name: str) -> None:
    forget_reading(name, analyst().database)
