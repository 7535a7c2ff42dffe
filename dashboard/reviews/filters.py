"""Narrowing the Review page to a substance, a place or one prediction."""

from dataclasses import dataclass

import streamlit as st

from core.analysis.review import read_place
from core.analysis.reviews.verdicts import place_today
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.shelves import SHELVES
from core.workspace.reviews.store import Prediction
from dashboard.reviews.verdict_views import place_option
from dashboard.session import analyst
from dashboard.widgets.inputs import choose, identified, named, substance_input

_PLACES = [
    *sorted((food.name for food in FOODS if is_specific(food)), key=str.lower),
    *sorted(place_option(Place("shelf", shelf.name)) for shelf in SHELVES),
]


@dataclass(frozen=True, slots=True)
class ReviewFilter:
    """The substance and place that the page is narrowed to. None means any."""

    substance: Query | None
    place: Place | None


def review_filters() -> ReviewFilter:
    """Show the substance and place inputs, and return what is chosen."""
    left, right = st.columns([2, 1])
    with left:
        query = substance_input(named("melamine", "rhodamine B", "sildenafil"))
    name = right.selectbox(
        "Food or shelf",
        _PLACES,
        index=None,
        key="in",
        bind="query-params",
        accept_new_options=True,
        filter_mode="contains",
        placeholder="Any, known or new",
    )
    if query:
        identified(query)
    if not name:
        return ReviewFilter(query, None)
    return ReviewFilter(
        query, read_place(analyst(), name if name.startswith("shelf:") else f"food:{name}")
    )


def open_prediction(prediction: Prediction) -> None:
    """Open a prediction in the Queue tab. This sets widgets' state, so call it from a callback."""
    choose(prediction.substance.query)
    st.session_state["in"] = place_option(place_today(prediction.place))
    st.session_state.review_tab = "Queue"


def clear_filters() -> None:
    """Empty both inputs. Call it from a callback."""
    choose(Query())
    st.session_state["in"] = None
