"""Recipes: classify them, or find duplicates."""

import streamlit as st

from dashboard import recipe_classify_view, recipe_duplicates_view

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
