"""The entry point, and the list of pages.

`streamlit run` finds `st.App` here and imports this file to serve it, so the checks on requests
apply however it is started. Each run of a page then executes the file as `__main__`.
"""

import streamlit as st

from dashboard.access.server import app_options, serving_from_a_clone
from dashboard.frame import show


def page(file: str, title: str, icon: str, *, default: bool = False) -> st.Page:
    return st.Page(f"app_pages/{file}.py", title=title, icon=f":material/{icon}:", default=default)


def pages() -> dict[str, list[st.Page]]:
    return {
        "Assess": [
            page("substance", "Substance", "science", default=True),
            page("food", "Food", "nutrition"),
            page("label", "Label", "receipt_long"),
            page("materials", "Materials", "checklist"),
        ],
        "Explore": [
            page("map", "Map", "scatter_plot"),
            page("substitutes", "Substitutes", "swap_horiz"),
            page("nutrition", "Nutrition", "restaurant"),
            page("recipes", "Recipes", "menu_book"),
        ],
        "Learn": [
            page("observations", "Observations", "biotech"),
            page("review", "Review", "rate_review"),
            page("history", "History", "history"),
        ],
        "About": [
            page("data", "Data", "database"),
            page("quality", "Model quality", "verified"),
        ],
    }


if __name__ == "__main__":
    show(pages())
else:
    app = st.App(__file__, **app_options(serving_from_a_clone()))
