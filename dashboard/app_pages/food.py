from collections.abc import Sequence

import streamlit as st

from core.analysis import wording
from core.analysis.foods import wording as food_wording
from core.analysis.foods.origins import COUNTRIES
from core.models.hazard_kinds import KINDS
from core.vocabulary.foods import FOODS, is_specific
from dashboard.food_views import TABS, TOP, answer_table, hazard_chart
from dashboard.inputs import button_row
from dashboard.session import analyst
from dashboard.substance.views import own_results
from dashboard.tables import download
from dashboard.tabs import show_tabs
from dashboard.text import link, literal
from dashboard.verdict_views import review_menu, show_verdicts

EXAMPLES = (
    ("sesame", "India"),
    ("turmeric", None),
    ("olive oil", None),
    ("frozen yellowfin tuna loins", "Vietnam"),
    ("lionfish", None),
)


def choose(query: tuple[str, str | None]) -> None:
    st.session_state.update(food=query[0], origin=query[1], kind=None)


def buttons(title: str, queries: Sequence[tuple[str, str | None]]) -> None:
    button_row(title, {" from ".join(filter(None, query)): query for query in queries}, choose)


st.write("What should we test this food for? Give a food or a product's name, known or new.")
left, middle, right = st.columns([2, 1, 1])
name = left.selectbox(
    "Food",
    sorted(food.name for food in FOODS if is_specific(food)),
    index=None,
    key="food",
    bind="query-params",
    accept_new_options=True,
    filter_mode="prefix",
    placeholder="Type any food or product",
    icon=":material/search:",
)
origin = middle.selectbox(
    "Origin",
    COUNTRIES,
    index=None,
    key="origin",
    bind="query-params",
    accept_new_options=True,
    filter_mode="prefix",
    placeholder="Any country",
)
kind = right.selectbox(
    "Kind of hazard", KINDS, index=None, key="kind", bind="query-params", placeholder="All kinds"
)
buttons("Try", EXAMPLES)
if not name:
    st.stop()

with st.spinner("Reading the name…"):
    answer = analyst().food(name, origin)
if answer.reason:
    st.info(answer.reason, title="No answer", icon=":material/block:")
    if analyst().models.substances.resolve(name):
        st.markdown(link(f"Look up {name} as a substance", "", substance=name))
if answer.suggestions:
    buttons("Did you mean", [(food.name, answer.origin) for food in answer.suggestions])
if answer.abstained:
    st.stop()

st.header(literal(food_wording.title(answer)), anchor=False)
st.caption(literal(food_wording.reading_summary(answer)))
if not answer.food:
    st.warning(food_wording.UNKNOWN_FOOD, icon=":material/help:")
own_results(food_wording.own_summary(answer))
hazards = [hazard for hazard in answer.hazards if kind in (None, hazard.kind)]
if not hazards:
    st.write("No hazard of this kind has been reported in any food.")
    st.stop()
st.markdown(f"**{literal(food_wording.headline(hazards))}**")
hazard_chart(answer, hazards)
st.caption(f"{food_wording.TIME_SPANS * bool(answer.incidents)} {wording.CAUTION}")
show_verdicts(answer.reviews.values())

with st.container(horizontal=True):
    review_menu([(each.substance.name, answer.place) for each in hazards[:TOP]], "hazards")
    download(lambda: answer_table(answer, hazards), "food")

show_tabs(TABS, answer, hazards, key="food-details")
