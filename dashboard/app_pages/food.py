from collections.abc import Sequence

import streamlit as st

from core.analysis.food import describe_food
from core.analysis.substance import describe_substance
from core.models.hazards.hazard_kinds import KINDS
from core.vocabulary.countries import country_names
from core.vocabulary.foods import FOODS, is_specific
from dashboard.alerts.data_age import data_age_note
from dashboard.food.reading import ask_reading, correction_menu
from dashboard.food.views import TABS, TOP, answer_table, hazard_chart
from dashboard.reviews.verdict_views import review_menu, show_verdicts
from dashboard.session import analyst
from dashboard.substance.views import own_results
from dashboard.widgets.empty_page import wait_for_question
from dashboard.widgets.inputs import button_row
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.tables import download
from dashboard.widgets.tabs import show_tabs
from dashboard.widgets.text import link, literal

EXAMPLES = (
    ("sesame", "India"),
    ("turmeric", None),
    ("olive oil", None),
    ("frozen yellowfin tuna loins", "Vietnam"),
    ("CHKN BRST CKD DICED 12MM", None),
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
    country_names(),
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
    wait_for_question()

with st.spinner("Reading the name…"):
    answer = analyst().food(name, origin)
reading = answer.read_as
assert reading  # a refused query is an error, not an answer
if answer.abstained:
    st.info(answer.reason, title="No answer", icon=":material/block:")
    if analyst().models.substances.resolve(name):
        st.markdown(link(f"Look up {name} as a substance", "", substance=name))
    if answer.suggestions:
        buttons("Did you mean", [(food.name, answer.origin) for food in answer.suggestions])
    correction_menu(reading)
    st.stop()

st.header(literal(describe_food.title(answer)), anchor=False)
with steady_slot():
    if not reading.sure:
        ask_reading(reading)
with st.container(horizontal=True, vertical_alignment="center"):
    st.caption(literal(describe_food.reading_summary(answer)))
    correction_menu(reading)
with steady_slot():
    own_results(describe_food.own_summary(answer))
hazards = [hazard for hazard in answer.hazards if kind in (None, hazard.kind)]
if not hazards:
    st.write("No hazard of this kind has been reported in any food.")
    st.stop()
st.markdown(f"**{literal(describe_food.headline(hazards))}**")
hazard_chart(answer, hazards)
time_spans = describe_food.TIME_SPANS if answer.incidents else ""
st.caption(f"{time_spans} {describe_substance.CAUTION}")
with steady_slot():
    data_age_note()
    show_verdicts(answer.reviews.values())

with st.container(horizontal=True):
    review_menu([(each.substance.name, answer.place) for each in hazards[:TOP]], "hazards")
    download(lambda: answer_table(answer, hazards), "food")

show_tabs(TABS, answer, hazards, key="food-details", in_url=True)
