"""The map's colours and filters. Every choice is in the address."""

import pandas as pd
import streamlit as st

from core.analysis.food import describe_food
from core.analysis.substance.landscape import STATUSES, hazard_shares
from core.arrays import Bools
from core.vocabulary.foods import FOODS, is_specific
from dashboard.map.chart import Colouring, by_group, by_share
from dashboard.session import analyst
from dashboard.widgets.text import literal

GROUPINGS = {"kind": "Ingredient kind", "aisle": "Aisle", "status": "Hazard status"}
_COLOURINGS = {**GROUPINGS, "food": "A food's hazards"}
_FIRST_FOOD = "turmeric"


def choose_colouring() -> tuple[str, str | None]:
    """Return the column to colour by, and the name of a food if its hazards are asked for."""
    colour_by = st.segmented_control(
        "Colour by",
        list(_COLOURINGS),
        default="kind",
        required=True,
        format_func=_COLOURINGS.__getitem__,
        key="colour",
        bind="query-params",
    )
    if colour_by != "food":
        return colour_by, None
    names = sorted(food.name for food in FOODS if is_specific(food))
    return "status", st.selectbox(
        "Food",
        names,
        index=names.index(_FIRST_FOOD),
        key="hazards-of",
        bind="query-params",
        accept_new_options=True,
        filter_mode="prefix",
        width=200,
    )


def colouring(points: pd.DataFrame, column: str, food: str | None) -> Colouring:
    """Colour by a food's predicted hazards, and say so; without an answer, colour by `column`."""
    if food:
        answer = analyst().food(food)
        if not answer.abstained:
            title = describe_food.title(answer)
            if answer.read_as and not answer.read_as.sure:
                title += " (this name's reading is unsure: check it on the Food page)"
            st.caption(
                f"Each hazard's predicted share of the notifications for {literal(title)}. "
                "The likeliest are named."
            )
            return by_share(pd.Series(hazard_shares(answer.hazards, analyst().models)))
        st.info(literal(f"{food}: {answer.reason}"), title="No answer", icon=":material/block:")
    return by_group(points[column])


def choose_filter(points: pd.DataFrame) -> Bools:
    """Return which points pass the user's filters."""
    options = {
        "kind": sorted(points["kind"].unique()),
        "aisle": sorted(points["aisle"].unique()),
        "status": list(STATUSES),
    }
    with st.popover("Filter", icon=":material/filter_list:"):
        chosen = {
            column: st.multiselect(label, options[column], key=f"of-{column}", bind="query-params")
            for column, label in GROUPINGS.items()
        }
        word = st.text_input("Name contains", key="contains", bind="query-params")
    lit = points["substance"].str.contains(word.strip(), case=False, regex=False)
    for column, values in chosen.items():
        if values:
            lit &= points[column].isin(values)
    return lit.to_numpy(dtype=bool)
