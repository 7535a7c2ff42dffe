import numpy as np
import pytest

from core.models.label.lists import IngredientLists
from core.models.substitutes.annotations import read_annotations
from core.models.substitutes.evaluate.substitutes import TEST
from core.models.substitutes.model import SubstituteModel
from core.models.substitutes.origins import read_origin
from core.models.substitutes.train.eu_additives import eu_additives
from core.models.substitutes.train.step import DEVELOPMENT, frequent_pairs, list_places
from core.models.substitutes.word_tables import ENumber, TagTable
from core.vocabulary.names import name_words


@pytest.fixture
def profile(models):
    profiles, substances = models.model(SubstituteModel.load).profiles, models.substances
    return lambda name: profiles[substances.position(substances.resolve(name).id)]


def test_no_test_ingredient_is_a_development_ingredient(models):
    test, development = (
        {each.position for each in read_annotations(path, models.substances)} - {None}
        for path in (TEST, DEVELOPMENT)
    )
    assert len(test) > 55
    assert not test & development


@pytest.mark.parametrize(
    ("number", "tags"),
    [
        ("E160aii", {"yellow"}),
        ("E160d", {"red"}),
        ("E450i", {"raising", "phosphate"}),
        ("E450iii", {"phosphate"}),
        ("E1600", set()),
    ],
)
def test_ranges_of_e_numbers(number, tags):
    rows = [["yellow", "E160-E160c"], ["red", "E160d"], ["raising", "E450i"], ["phosphate", "E450"]]
    assert TagTable(rows).of_number(ENumber.parse(number)) == tags


@pytest.mark.parametrize(
    ("name", "number", "allergens", "complete", "animal"),
    [
        ("sunflower lecithin", None, (), True, False),
        ("soy lecithin", None, ("soy",), True, False),
        ("lecithin", "E322", (), False, None),
        ("modified corn starch", None, (), True, False),
        ("modified starch", None, (), False, False),
        ("wheat starch", None, ("gluten",), True, False),
        ("cocoa butter", None, (), True, False),
        ("peanut butter", None, ("peanuts",), True, False),
        ("garlic butter", None, ("milk",), True, True),
        ("almond milk", None, ("nuts",), False, None),
        ("cream of tartar", "E336i", (), True, False),
        ("sodium caseinate", None, ("milk",), False, True),
        ("gelatin", "E428", (), False, True),
        ("fish gelatin", None, ("fish",), True, True),
        ("carmine", "E120", (), True, True),
        ("mono- and diglycerides", "E471", (), False, None),
        ("sodium metabisulphite", "E223", ("sulphites",), True, False),
        ("dried apples", None, (), False, False),
        ("tomato sauce", None, (), False, None),
        ("hydrolysed protein", None, (), False, None),
        ("dried powder", None, (), False, None),
    ],
)
def test_origins(name, number, allergens, complete, animal):
    origin = read_origin(tuple(name_words(name)), ENumber.parse(number))
    assert (origin.allergens, origin.allergens_known, origin.animal) == (
        allergens,
        complete,
        animal,
    )


@pytest.mark.parametrize(
    ("number", "status"),
    [
        ("E171", "withdrawn"),
        ("E203", "withdrawn"),
        ("E211", "authorised"),
        ("E201", "unknown"),
        ("E443", "unknown"),
        ("E160aii", "authorised"),
        ("E160f", "unknown"),
        (None, "unknown"),
    ],
)
def test_eu_status_follows_later_law_and_no_wide_range(number, status):
    additives = eu_additives(["E 171", "E 200-213", "E 338 - 452", "E 160a", "Group I"])
    assert additives.status(number).status == status


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("egg", "egg yolks", True),
        ("gelatin", "beef gelatin", True),
        ("sodium benzoate", "benzoic acid", True),
        ("beef fat", "beef tallow", True),
        ("carmine", "indigo carmine", False),
        ("butter", "cocoa butter", False),
        ("sodium nitrite", "sodium nitrate", False),
        ("soy lecithin", "sunflower lecithin", False),
        ("salt", "potassium chloride", False),
    ],
)
def test_names_of_one_thing(profile, first, second, same):
    assert profile(first).same_thing(profile(second)) == same
    assert profile(second).same_thing(profile(first)) == same


def test_classes_are_scraps(profile):
    assert all(profile(name).scrap for name in ("colour", "vegetable gums", "artificial flavour"))
    assert not any(profile(name).scrap for name in ("sugar", "butter", "gum arabic"))


def test_counts_of_places_and_pairs():
    lists = IngredientLists.of([[0, 1]] * 20 + [[2, 0]] * 60 + [[0]] * 120)
    assert list_places(lists, 3)[:, :2].tolist() == [[70, 30], [0, 100], [100, 0]]
    pairs, together = frequent_pairs(lists, np.ones((3, 1)), np.ones((3, 1)))
    found = dict(zip(map(tuple, pairs.T.tolist()), together.tolist(), strict=True))
    assert found == {(1, 0): 100, (2, 0): 100, (0, 2): 30}
