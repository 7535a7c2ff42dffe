"""The end of a page that has no question yet."""

from typing import NoReturn

import streamlit as st

from dashboard.widgets.charts import Bar, show_bars


def wait_for_question() -> NoReturn:
    """Stop the page, after drawing a chart, a table and a download button out of sight.

    A browser loads the code of each kind of element when it first meets one, and this moves that
    work from the first click to the time in which the user reads the page.
    """
    with st.container(key="unseen"):  # see frame.py
        show_bars([Bar("-", "Predicted", 1, "-")], "-", alt="Placeholder")
        st.table({"-": ["-"]})
        st.download_button("-", "")
    st.stop()
