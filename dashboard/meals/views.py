"""The Substitutes page's whole foods: from the shipped catalogue, or from the visitor's diary."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.meals.diary import SAMPLE, FittedDiary, diary_substitutes, diary_swaps, fit_meals
from core.analysis.meals.whole_foods import (
    CAUTION,
    SCORE_MEANING,
    WholeFoodAnswer,
    survey_swaps,
    whole_food_substitutes,
)
from core.errors import InputError
from core.models.meals.diary_model import MIN_MEALS
from core.models.meals.model import BETTER, MealModel
from core.sources.meals.diaries import Diary, read_diary
from core.wording import counted, listed
from dashboard.meals.swap_chart import show_swaps
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.empty_page import wait_for_question
from dashboard.widgets.inputs import button_row
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal
from dashboard.widgets.upload import kept_files, kept_result, read_upload

TOP = 10
EXAMPLES = {
    "bacon": "Bacon, cooked",
    "white rice": "Rice, cooked",
    "salmon": "Fish, salmon",
    "ice cream": "Ice cream",
}


def show_whole_foods() -> None:
    st.write("What can be eaten in place of a food? These are alike in kind, nutrients and use.")
    models = analyst().shipped
    foods = models.model(MealModel.load).foods
    name = st.selectbox(
        "Food or dish",
        foods.names.tolist(),
        index=None,
        key="replace",
        bind="query-params",
        accept_new_options=True,
        filter_mode="contains",
        placeholder="Type any food, and press Enter",
        icon=":material/search:",
    )
    button_row("Try", EXAMPLES, _choose)
    with st.container():  # so that the map below keeps its place, and is not drawn again
        if name:
            _show_substitutes(name, foods.groups.tolist())
    show_swaps(survey_swaps(models), "a US survey's meals")
    if not name:
        wait_for_question()


def _choose(name: str) -> None:
    st.session_state.replace = name


def _show_substitutes(name: str, groups: Sequence[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group, better = _filters(groups)
        variants = st.checkbox("Include other forms", key="forms", bind="query-params")
    models, encoder = analyst().shipped, analyst().encoder
    with st.spinner("Reading the name…"):
        answer = whole_food_substitutes(
            name, models, encoder, better=better, group=group, variants=variants
        )
    for note in answer.notes if answer.food else (answer.reason or "",):
        st.info(literal(note))
    if answer.suggestions:
        title = "Or did you mean" if answer.food else "Did you mean"
        button_row(title, {each: each for each in answer.suggestions}, _choose)
    if answer.food:
        _show_answer(answer)


def show_diary() -> None:
    st.write("What do you eat in place of what? Your diary shows which foods play the same part.")
    if not (fitted := _diary_input()):
        return
    st.caption(literal(fitted.summary))
    if rejected := fitted.diary.rejected:
        with st.expander(f"{counted(len(rejected), 'row')} left out", icon=":material/warning:"):
            st.dataframe(pd.DataFrame(rejected), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Food in the diary", [food.name for food in fitted.foods], key="logged")
        group, better = _filters(fitted.groups.tolist())
    _show_answer(diary_substitutes(name, fitted, better=better, group=group))
    show_swaps(diary_swaps(fitted), "this diary's meals")


def _diary_input() -> FittedDiary | None:
    """Show the uploader, and return the fitted diary, which is kept only in this session."""
    label = "A table with a row for each food, and the columns “date”, “meal” and “food”"
    files = kept_files(label, "diary-file", on_change=_use_sample_diary)
    st.caption(f"It needs at least {MIN_MEALS} meals of two or more foods. It is not saved.")
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Try an invented diary", on_click=_use_sample_diary, args=(True,), size="small")
        st.download_button(
            "Download it",
            SAMPLE.read_bytes,
            "diary.csv",
            "text/csv",
            on_click="ignore",
            size="small",
        )
    diary: Diary | None = None
    if is_sample := st.session_state.get("sample-diary", False):
        st.subheader("Sample: an invented diary", anchor=False)
        if files:
            st.button(f"Back to {literal(files[0].name)}", on_click=_use_sample_diary)
        diary = kept_result(
            "read-sample-diary", SAMPLE, lambda: read_diary(SAMPLE.read_bytes(), SAMPLE.name)
        )
    elif files:
        st.subheader(literal(files[0].name), anchor=False)
        diary = read_upload(
            "diary", files[0].data, partial(read_diary, files[0].data, files[0].name)
        )
    if diary is None:
        return None
    try:
        with st.spinner("Fitting a model to the diary…"):
            fit = partial(fit_meals, diary, analyst().shipped, analyst().encoder)
            return kept_result(f"fitted-diary-{is_sample}", diary, fit)
    except InputError as error:
        st.warning(literal(str(error)))
        return None


def _use_sample_diary(wanted: bool = False) -> None:
    st.session_state["sample-diary"] = wanted


def _filters(groups: Sequence[str]) -> tuple[str | None, bool]:
    group = st.selectbox(
        "From group", sorted(set(groups)), None, key="group", bind="query-params", placeholder="Any"
    )
    better = st.checkbox(
        "Only with a better nutrition score",
        key="better",
        bind="query-params",
        help=f"More than {BETTER - 1:.0%} above the food's own.",
    )
    return group, better


def _show_answer(answer: WholeFoodAnswer) -> None:
    if not (answer.food and answer.substitutes):
        st.info(answer.reason, title="No answer", icon=":material/block:")
        return
    food, best = answer.food, answer.substitutes[:TOP]
    leaders = listed([each.food.name for each in best[:3]])
    sentence = f"Predicted: in place of “{food.name}”, try {leaders}."
    st.markdown(f"**{literal(sentence)}**")
    bars = [Bar(each.food.name, "Predicted", each.score, f"{each.score:.2f}") for each in best]
    show_bars(bars, "Similarity (1 is alike)", ".1f", alt=sentence)
    table = pd.DataFrame(
        {
            "Food": each.food.name,
            "Nutrition score": each.food.rrr,
            "Group": each.food.group,
            "Predicted similarity": each.score,
            "By meals alone": each.by_meals,
            **(
                {
                    "Meals": each.meals,
                    "Both eaten with": "; ".join(each.companions),
                    "Scored as": each.food.scored_as,
                }
                if each.meals
                else {}
            ),
        }
        for each in answer.substitutes
    ).round(2)
    st.table(table.head(TOP).map(_cell), border="horizontal", hide_index=True)
    own = (
        "has no nutrition score" if food.rrr is None else f"has a nutrition score of {food.rrr:.2f}"
    )
    source = f", as USDA's “{food.scored_as}”" if food.scored_as else ""
    st.caption(literal(f"“{food.name}” {own}{source}. {SCORE_MEANING} {CAUTION}"))
    download(table, "whole-food-substitutes")


def _cell(value: str | float | None) -> str:
    if pd.isna(value):
        return "no data"
    return literal(f"{value:z.2f}" if isinstance(value, float) else str(value))
