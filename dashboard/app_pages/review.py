import streamlit as st

from dashboard.review.filters import review_filters
from dashboard.review.queue import queue_tab
from dashboard.review.results import agreement_tab, verdicts_tab

TABS = {"Queue": queue_tab, "Verdicts": verdicts_tab, "Agreement": agreement_tab}

st.write("Is this prediction sensible? Give a verdict, and the next analyst sees it beside it.")
asked = review_filters()
for tab, show in zip(
    st.tabs(list(TABS), key="review_tab", on_change="rerun"), TABS.values(), strict=True
):
    if tab.open:
        with tab:
            show(asked)
