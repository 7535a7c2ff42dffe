import streamlit as st

from dashboard.alerts.data_age import data_age_note
from dashboard.reviews.filters import review_filters
from dashboard.reviews.queue import queue_tab
from dashboard.reviews.results import agreement_tab, verdicts_tab
from dashboard.widgets.tabs import show_tabs

TABS = {"Queue": queue_tab, "Verdicts": verdicts_tab, "Agreement": agreement_tab}

st.write("Is this prediction sensible? Give a verdict, and the next analyst sees it beside it.")
data_age_note()
asked = review_filters()
show_tabs(TABS, asked, key="review_tab", in_url=True)
