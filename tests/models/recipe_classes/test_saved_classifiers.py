from pathlib import Path

import pytest

from core.analysis.recipes.classes import classify_recipe
from core.models.recipe_classes.model import RecipeClassifier
from core.sources.recipes import Recipe

SAVED = Path(__file__).with_name("saved_by_0.2.0")
SALAD = Recipe(
    "Salad", ("1 lettuce", "2 tomatoes", "1 cucumber", "1 onion", "2 tbsp olive oil"), ""
)


@pytest.mark.parametrize(("method", "given_by_0_2_0"), [("linear", 0.78111), ("gcn", 0.84696)])
def test_a_classifier_saved_by_0_2_0_gives_the_same_answer(models, method, given_by_0_2_0):
    own = RecipeClassifier.from_bytes((SAVED / f"{method}.safetensors").read_bytes(), "saved")
    answer = classify_recipe(models, SALAD, own)
    assert (own.method, own.classes, answer.label) == (method, ("Vegan", "Meat"), "Vegan")
    assert answer.probability == pytest.approx(given_by_0_2_0, abs=1e-5)
