import hashlib

import pytest

from core.models.food_catalogue.model import FoodCatalogue
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.food_forms import FORMS, forms_named
from core.vocabulary.foods import (
    FOOD_BY_ID,
    FOOD_COVERING,
    FOODS,
    broader_ids,
    is_specific,
    resolve_food,
)
from core.vocabulary.shelves import SHELVES
from core.vocabulary.tables import entries, read_table


@pytest.mark.parametrize(
    ("name", "food"),
    [("Groundnuts", "peanut"), ("frozen prawns", "shrimp"), ("Xiphias gladius", "swordfish")],
)
def test_synonyms_resolve(name, food):
    assert resolve_food(name).id == food


@pytest.mark.parametrize("name", ["pepper", "swordfsh", "tuna pizza", "fish", "frozen", ""])
def test_a_typed_name_is_never_guessed(name):
    assert resolve_food(name) is None


def test_every_name_means_one_food():
    for food, row in zip(FOODS, read_table("foods.csv"), strict=True):
        for name in [food.id, food.name, *entries(row["names"])]:
            assert resolve_food(name) is food, name


def test_the_table_fits_the_shelves_and_categories():
    assert {food.shelf for food in FOODS} <= {shelf.name for shelf in SHELVES}
    assert {food.category for food in FOODS} == set(CATEGORIES)
    assert sorted(food.category for food in FOODS if not is_specific(food)) == sorted(CATEGORIES)


def test_the_food_ids_that_workspaces_have_stored_are_all_kept():
    ids = " ".join(food.id for food in FOODS[:534])
    assert hashlib.sha256(ids.encode()).hexdigest().startswith("0a3107cfbd66")


def test_every_food_stands_on_foodex2(models):
    catalogue = models.model(FoodCatalogue.load)
    assert {food.term for food in FOODS} | FOOD_COVERING.keys() <= catalogue.terms.keys()
    for food in FOODS:
        assert set(broader_ids(food.id)) <= FOOD_BY_ID.keys() - {food.id}
        assert set(food.forms) <= set(FORMS)
    flour = catalogue.terms[FOOD_BY_ID["rye-flour"].term]
    assert (flour.name, flour.forms, catalogue.food(flour.raw[0]).id) == (
        "Rye flour",
        ("flour",),
        "rye",
    )
    assert catalogue.terms[flour.raw[0]].pesticide_code == "0500070"


def test_a_word_of_form_depends_on_the_category():
    assert forms_named(["ground"], FOOD_BY_ID["cumin"].category) == ("powder",)
    assert forms_named(["ground"], FOOD_BY_ID["beef"].category) == ("minced",)
