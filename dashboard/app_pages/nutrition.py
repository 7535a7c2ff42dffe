import streamlit as st

from dashboard.nutrition.dish import show_dish
from dashboard.nutrition.menus import show_menus
from dashboard.widgets.tabs import choose_view

VIEWS = {"One dish": show_dish, "Menus": show_menus}

st.write("How nourishing is a dish, a restaurant or a neighbourhood, going by the names on menus?")
view = choose_view("What to score", list(VIEWS), key="score")
VIEWS[view]()
