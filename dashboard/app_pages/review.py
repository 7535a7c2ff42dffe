import streamlit as st

from dashboard.review.filters import review_filters
from dashboard.review.queue import queue_tab
from dashboard.review.results import agreement_tab, verdicts_tab
from dashboard.tabs import show_tabs

TABS = {"Queue": queue_tab, "Verdicts": verdicts_tab, "Agreement": agreement_tab}

st.write("Is this prediction sensible? Give a verdict, and the next analyst sees it beside it.")
asked = review_filters()
show_tabs(TABS, asked, key="review_tab")
