"""A recipe is classed by its ingredients."""

import numpy as np
import pytest

from core.analysis.recipes.classes import caution_for, classify_recipe
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_words import TfidfVocabulary
from core.sources.recipes import Recipe, recipe_of_text

BASE = ("1 onion", "2 tomatoes", "1 tsp cumin", "2 tbsp olive oil")


def dish(*lines, title="Supper", method="Cook everything until tender."):
    return Recipe(title, (*lines, *BASE), method)


def always(name):
    """A user's classifier that puts every recipe with an onion into this class."""
    lexicon, empty = TfidfVocabulary(("onion",), np.ones(1)), np.zeros((1, 0))
    votes = np.array([[3.0, 0.0]])
    return RecipeClassifier((name, "Other"), lexicon, votes, np.zeros(2), empty, np.zeros((0, 2)))


@pytest.mark.parametrize(
    "ending",
    [
        "Serve with roast chicken.",
        "Serve hot, e.g. with chicken cooked in butter.",
        "Serve it under a beef stew.",
        "Lovely with roast pork or goose.",
        "Spoon over grilled steak.",
        "Use to marinate lamb.",
        "Serving suggestion: grilled salmon.",
        "Tip: this suits grilled fish.",
        "It tastes just like chicken.",
        "Turn with a fish slice, and check with a meat thermometer.",
    ],
)
def test_a_suggestion_remark_or_tool_is_no_ingredient(models, ending):
    answer = classify_recipe(models, dish("200 g bread", method=f"Mix and bake. {ending}"))
    assert (answer.label, answer.animals) == ("vegetarian", ())


@pytest.mark.parametrize(
    "step",
    [
        "Serve topped with crisp bacon.",
        "Serve with the prawns stirred through.",
        "For best results fry it with bacon.",
        "Fry the onion in a good glug of oil with the chicken.",
        "Brown on each side with the chorizo.",
        "The ham is added last.",
    ],
)
def test_a_step_that_cooks_an_unlisted_animal_is_a_doubt(models, step):
    assert classify_recipe(models, dish("200 g rice", method=step)).status == "uncertain"


@pytest.mark.parametrize(
    "line",
    [
        "4 veggie hot dogs",
        "50 g vegetable suet",
        "2 tofu steaks",
        "4 slices tempeh bacon",
        "200 g Quorn chicken pieces",
        "8 cauliflower wings",
        "1 cauliflower, cut into steaks",
        "4 sausages (vegan)",
        "1 stock cube, vegetable",
        "1 tsp poultry seasoning",
        "2 leeks, chop finely",
        "grated rind and juice of 1 lemon",
    ],
)
def test_an_imitation_or_another_sense_is_not_the_animal(models, line):
    answer = classify_recipe(models, dish(line))
    assert (answer.label, answer.animals) == ("vegetarian", ())
    assert "vegan" not in answer.unknown


@pytest.mark.parametrize(
    "line",
    [
        "2 butterfish",
        "1 ptarmigan",
        "1 lb moose",
        "200 g goat",
        "4 chops",
        "200 g bacon free from nitrates",
        "no more than 200 g bacon",
        "4 non-vegetarian sausages",
        "100 g imitation crab",
        "200 g black bean chicken",
        "2 tomatoes, 200 g beef",
        "100 g taramasalata",
    ],
)
def test_a_rare_or_disguised_animal_is_found(models, line):
    answer = classify_recipe(models, dish(line))
    assert answer.label != "vegetarian"
    assert answer.animals[0].line == line


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("400 g fresh zorblax, diced", "zorblax"),
        ("1 tin zorblax in olive oil", "zorblax"),
        ("1 lb ground round", "round"),
        ("2 tbsp zorblax flakes", "zorblax"),
        ("1 tsp dried zorblax powder", "zorblax"),
        ("3 tbsp zorblax sauce", "zorblax"),
    ],
)
def test_an_unknown_main_ingredient_is_uncertain(models, line, word):
    answer = classify_recipe(models, dish(line))
    assert (answer.status, answer.probability) == ("uncertain", None)
    assert f"“{word}”" in answer.reason


@pytest.mark.parametrize(
    ("text", "vegetarian"),
    [
        ("Fry an onion in butter, add breadcrumbs and sage. Serve with roast chicken.", True),
        ("Marinate the tofu steaks in soy sauce, and grill the steaks on each side.", True),
        ("Ingredients: 4 veggie hot dogs, 4 buns, mustard. Method: Boil the hot dogs.", True),
        ("Fry 4 chops in oil with garlic, rosemary and salt until brown.", False),
        ("Serve the salmon with potatoes, dill, butter and lemon juice.", False),
    ],
)
def test_running_text(models, text, vegetarian):
    answer = classify_recipe(models, recipe_of_text(text))
    assert answer.status != "abstained"
    assert (answer.label == "vegetarian") == vegetarian


def test_only_foods_explain_an_answer(models):
    answer = classify_recipe(models, dish("2 cups red lentils", method="Stir with a spatula."))
    assert answer.words[0].word == "lentils"
    assert {each.word for each in answer.words}.isdisjoint({"tbsp", "tsp", "cups", "spatula"})


@pytest.mark.parametrize("line", ["2 eggs", "100 g feta", "50 g butter", "1 tbsp honey", "aioli"])
def test_a_users_vegan_class_is_checked(models, line):
    answer = classify_recipe(models, dish(line), always("Vegan mains"))
    assert (answer.status, answer.probability) == ("uncertain", None)
    assert f"“{line.split()[-1]}”" in answer.reason
    assert classify_recipe(models, dish(line), always("Vegetarian")).label == "Vegetarian"


@pytest.mark.parametrize("line", ["oat milk", "peanut butter", "1 cup water, room temperature"])
def test_a_plant_passes_a_users_vegan_class(models, line):
    assert classify_recipe(models, dish(line), always("Vegan")).label == "Vegan"


@pytest.mark.parametrize("name", ["Non-vegan", "Italian"])
def test_a_class_that_promises_no_diet_is_not_checked(models, name):
    assert classify_recipe(models, dish("2 eggs", "ham"), always(name)).label == name
    assert (bool(caution_for(always(name))), bool(caution_for(always("Vegan")))) == (False, True)
