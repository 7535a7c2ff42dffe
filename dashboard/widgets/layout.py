"""Layout that spares the browser work."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator


def steady_slot() -> DeltaGenerator:
    """Return a container for elements that only some answers have. Empty, it takes no room.

    A browser knows an element by its position, so one more notice outside such a container makes
    it build every chart, input and table below again.
    """
    return st.container()
