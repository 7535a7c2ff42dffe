"""The entry point: navigation, and one place where an error becomes a sentence."""

import streamlit as st

from core.errors import FoodriskError
from dashboard.session import analyst
from dashboard.text import literal


def page(file: str, title: str, icon: str, *, default: bool = False) -> st.Page:
    return st.Page(f"app_pages/{file}.py", title=title, icon=f":material/{icon}:", default=default)


PAGES = {
    "Assess": [
        page("substance", "Substance", "science", default=True),
        page("food", "Food", "nutrition"),
        page("label", "Label", "receipt_long"),
        page("materials", "Materials", "checklist"),
    ],
    "Explore": [
        page("map", "Map", "scatter_plot"),
        page("substitutes", "Substitutes", "swap_horiz"),
    ],
    "Learn": [
        page("observations", "Observations", "biotech"),
    ],
    "About": [
        page("data", "Data", "database"),
        page("quality", "Model quality", "verified"),
    ],
}

# An icon must be set before the navigation, or the browser fetches each page's own from Google.
st.set_page_config(page_icon="🌶️", layout="wide")
current = st.navigation(PAGES, expanded=True)
st.set_page_config(page_title=f"{current.title} · foodrisk")
st.title(current.title, anchor=False)
try:
    manifest = analyst().shipped.manifest
    st.sidebar.caption(f"foodrisk · models {manifest.version}")
    current.run()
except FoodriskError as error:
    st.error(literal(str(error)), icon=":material/error:")
