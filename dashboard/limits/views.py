"""The limits of a food and of a substance."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.limits.answer import RegulatedHazard
from core.analysis.limits.book import LimitBook
from core.analysis.limits.describe_limits import (
    CAUTION,
    STANDING,
    control_sentence,
    hazard_summary,
    holds,
)
from core.analysis.limits.questions import answer_limit, foods_limited, regulated_in
from core.models.food_reader.reading import FoodReading
from core.models.limits.limit import Limit, Market
from core.sources.tables.account import listed
from core.vocabulary.foods import FOODS, is_specific
from dashboard.session import analyst
from dashboard.widgets.charts import COLOURS
from dashboard.widgets.tables import download
from dashboard.widgets.text import food_link, literal, substance_link

_MARKETS: tuple[Market, ...] = ("EU", "US")
_MOST_FOODS, _MOST_ROWS = 6, 40


def food_limits(reading: FoodReading, origins: Sequence[str] = ()) -> None:
    """Every regulated hazard of a food, with its limits and border controls."""
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    with left:
        market = _market("food")
    book = LimitBook(analyst().models, analyst().database)
    hazards = regulated_in(book, reading, origins, market)
    asked = right.text_input(
        "Look up one substance", key="limit-substance", placeholder="Such as chlorpyrifos"
    )
    if asked.strip():
        _answer(asked, reading, market)
    elif not hazards:
        st.write("No limit for this is in our copy of the law.")
    else:
        for hazard in hazards:
            _hazard(hazard)
        download(lambda: _table([x for each in hazards for x in each.limits]), "food-limits")
    st.caption(CAUTION)


def substance_limits(name: str) -> None:
    """A substance's limits in every food, or in the one that the user picks."""
    if not name:
        st.write("Limits are looked up by name: give the substance's name.")
        return
    left, right = st.columns([1, 3], vertical_alignment="bottom")
    with left:
        market = _market("substance")
    food = right.selectbox(
        "In one food",
        sorted(each.name for each in FOODS if is_specific(each)),
        index=None,
        key="limit-food",
        accept_new_options=True,
        placeholder="All foods",
    )
    book = LimitBook(analyst().models, analyst().database)
    if market == "EU" and (standing := book.standing(name)):
        st.write(STANDING[standing])
    if food:
        _answer(name, food, market)
    elif found := foods_limited(book, name, market):
        rows = [
            {
                "Limit": _regulated(limit.level),
                "Applies to": literal(_subject(limit)),
                "Such as": listed([food_link(each.name) for each in foods], _MOST_FOODS),
                "Law": literal(limit.citation),
            }
            for limit, foods in found.items()
        ]
        if len(rows) > _MOST_ROWS:
            st.write(f"The first {_MOST_ROWS} of {len(rows):,} limits. Pick a food to see its own.")
        st.table(pd.DataFrame(rows[:_MOST_ROWS]), border="horizontal", hide_index=True)
        download(lambda: _table(list(found)), "substance-limits")
    else:
        st.write("No limit for it is in our copy of the law.")
    st.caption(CAUTION)


def _market(page: str) -> Market:
    return st.segmented_control(
        "Market", _MARKETS, default="EU", required=True, key=f"limit-market-{page}"
    )


def _answer(substance: str, food: str | FoodReading, market: Market) -> None:
    answer = answer_limit(substance, food, analyst().models, analyst().database, market=market)
    if answer.limits:
        _limits(answer.limits)
    else:
        near = f" Did you mean: {'; '.join(answer.suggestions)}?" if answer.suggestions else ""
        st.write(literal(f"{answer.reason}{near}"))


def _hazard(hazard: RegulatedHazard) -> None:
    summary = hazard_summary(hazard)
    usual = hazard.limits and hazard.direct and not hazard.general
    label = f"**{literal(hazard.name)}**: {_regulated(summary) if usual else literal(summary)}"
    with st.expander(label, expanded=bool(hazard.controls)):
        for control in hazard.controls:
            st.markdown(_regulated(control_sentence(control)))
            st.caption(
                literal(
                    f"{control.applies_to}. {control.law}, {control.point}, as of {control.as_of}."
                )
            )
        if hazard.limits:
            _limits(hazard.limits)
            st.markdown(f"More on {substance_link(hazard.name)}")
        elif hazard.note:
            st.write("Look up a substance above to see its limit.")


def _limits(limits: Sequence[Limit]) -> None:
    rows = [
        {
            "Limit": _regulated(each.level),
            "Holds": literal(holds(each) or "for this food"),
            "Applies to": literal(_subject(each)),
            "Law": literal(each.citation),
        }
        for each in limits
    ]
    st.table(pd.DataFrame(rows), border="horizontal", hide_index=True)


def _subject(limit: Limit) -> str:
    return f"{limit.substance}: {limit.applies_to}. {limit.note}"


def _regulated(text: str) -> str:
    return f':color[**{literal(text)}**]{{foreground="{COLOURS["Regulated"]}"}}'


def _table(limits: Sequence[Limit]) -> pd.DataFrame:
    columns = ("substance", "value", "unit", "basis", "applies_to", "note", "law", "point", "as_of")
    return pd.DataFrame(
        [{**{key: getattr(each, key) for key in columns}, "holds": holds(each)} for each in limits]
    )
