"""Recipes: classify them, or find duplicates."""

import streamlit as st

from dashboard.recipes import classify as recipe_classify_view
from dashboard.recipes import duplicates as recipe_duplicates_view

VIEWS = {"Classify": recipe_classify_view.show, "Duplicates": recipe_duplicates_view.show}

job = st.segmented_control(
    "Job",
    list(VIEWS),
    default="Classify",
    required=True,
    key="job",
    bind="query-params",
    label_visibility="collapsed",
)
VIEWS[job]()
