import streamlit as st

from dashboard.nutrition.dish import show_dish
from dashboard.nutrition.menus import show_menus

VIEWS = {"One dish": show_dish, "Menus": show_menus}

st.write("How nourishing is a dish, a restaurant or a neighbourhood, going by the names on menus?")
view = st.segmented_control(
    "What to score",
    list(VIEWS),
    default="One dish",
    required=True,
    key="score",
    bind="query-params",
    label_visibility="collapsed",
)
VIEWS[view]()
