"""The Python API, and the import paths that earlier manuals gave."""

import subprocess
import sys
from importlib import import_module

import pytest

import core

DOCUMENTED_IN_0_2 = {
    "analysis.analyst": "Analyst",
    "analysis.food": "answer_food answer_foods",
    "analysis.history": "history",
    "analysis.meals.diary": "diary_substitutes fit_diary",
    "analysis.meals.whole_foods": "whole_food_substitutes",
    "analysis.nutrition.dishes": "score_dish",
    "analysis.nutrition.menus": "score_menus",
    "analysis.observations.outlook": "outlook sampling_plan",
    "analysis.recipes.classes": "classify_recipe",
    "analysis.recipes.duplicates": "compare_recipes find_duplicates",
    "analysis.recipes.training": "train_recipe_model",
    "analysis.review": "judge",
    "analysis.reviews.queue": "queue",
    "analysis.screening": "record screen",
    "errors": "FoodriskError",
    "sources.materials": "read_materials",
    "sources.menus": "read_menus",
    "sources.photos": "folder_photos",
    "sources.recipes": "Recipe recipe_of_text",
    "vocabulary.query": "Query",
    "workspace.entries": "Details",
    "workspace.history": "Filter",
}


@pytest.mark.parametrize(("module", "names"), DOCUMENTED_IN_0_2.items())
def test_a_documented_path_is_still_the_home_of_its_names(module, names):
    for name in names.split():
        assert getattr(core, name) is getattr(import_module(f"core.{module}"), name)
        assert getattr(core, name).__module__ == f"core.{module}"


def test_the_whole_api_loads_without_the_extras_and_only_when_used():
    script = """
import sys, core
assert "numpy" not in sys.modules
[getattr(core, name) for name in core.__all__]
heavy = {"torch", "transformers", "sklearn", "streamlit"} & set(sys.modules)
assert not heavy, heavy
"""
    subprocess.run([sys.executable, "-c", script], check=True)
