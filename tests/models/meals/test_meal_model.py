import numpy as np
import pandas as pd
import pytest

from core.models.meals.meal_foods import MealSurvey, build_catalogue, food_group
from core.models.meals.model import SIGNALS, MealModel, scaled_scores
from core.models.meals.train import ExpertJudgements, fit_weights
from core.sources.nutrients.food_tables import AMOUNTS

NAMES = ["Fish, cod", "Fish, haddock", "Fish, pollock", "Apples, raw", "Pears, raw", "Plums, raw"]


@pytest.fixture(scope="module")
def judged(encoder):
    meals = [(name, "peas" if "Fish" in name else "tea") for name in NAMES] * 5
    rows = [(number, food) for number, meal in enumerate(meals) for food in meal]
    survey = MealSurvey.of(pd.DataFrame(rows, columns=["meal_id", "food_description"]))
    table = pd.DataFrame(np.random.default_rng(0).random((6, len(AMOUNTS))), columns=AMOUNTS)
    table = table.assign(name=NAMES, group=["Fish"] * 3 + ["Apples"] * 3, vague=False)
    accepted = np.zeros((3, 6), dtype=bool)
    accepted[[0, 0, 1, 2], [1, 2, 0, 4]] = True
    tested = np.array([False, True, False])
    return ExpertJudgements(
        build_catalogue(table, survey, encoder), np.array([0, 1, 3]), accepted, tested
    )


def test_no_tested_pair_is_trained_on_either_way_round(judged):
    assert np.argwhere(judged.accepted & judged.training_pairs).tolist() == [[0, 2], [2, 4]]
    assert judged.substitute_groups.vectors == pytest.approx(
        judged.foods.text_embeddings[[0, 2, 3, 4]]
    )


def test_a_query_does_not_see_its_own_circle(judged):
    assert judged.signals(np.array([0]))[0, 2, SIGNALS.index("circles")] < 0.01


def test_a_saved_model_ranks_the_accepted_substitutes_first(judged, tmp_path):
    model = MealModel(
        judged.foods, judged.substitute_groups, fit_weights(judged), np.eye(2), np.zeros(6)
    )
    model.save(tmp_path)
    loaded = MealModel.load(tmp_path)
    scores = scaled_scores(loaded.signals(1), loaded.weights)
    assert scores == pytest.approx(scaled_scores(model.signals(1), model.weights), abs=0.02)
    assert scores[[0, 2]].min() > scores[3:].max()


@pytest.mark.parametrize(
    ("usda", "name", "group"),
    [
        ("Chicken fillet sandwiches", "", "Sandwiches"),
        ("Vegetables on a sandwich", "", "Vegetables"),
        ("Potato chips", "", "Snacks"),
        ("Citrus juice", "", "Drinks"),
        ("Dairy and Egg Products", "Egg, raw", "Eggs"),
        ("Dairy and Egg Products", "Eggnog", "Milk and yoghurt"),
        ("Fats and Oils", "Salad dressing", "Sauces and dips"),
        ("", "", "Other"),
    ],
)
def test_groups(usda, name, group):
    assert food_group(usda, name) == group
