"""Recipes: classify them, or find duplicates."""

from dashboard.recipes import classify, duplicates
from dashboard.widgets.tabs import choose_view

VIEWS = {"Classify": classify.show, "Duplicates": duplicates.show}

job = choose_view("Job", list(VIEWS), key="job")
VIEWS[job]()
