import pytest

from core.vocabulary.shelves import SHELVES, resolve_shelf, shelf_of_category
from core.vocabulary.tables import entries, read_table


@pytest.mark.parametrize(
    ("category", "shelf"),
    [
        ("Candy", "candy"),
        ("Confectionery Products", "candy"),
        ("Biscuits/Cookies", "cookies & biscuits"),
        ("Fruit  Prepared/Processed", "canned fruit"),
        ("FRUIT \u2013 PREPARED / PROCESSED", "canned fruit"),
        ("Herbs And Spices", "herbs & spices"),
        ("ice-cream & frozen yogurt ", "ice cream & frozen yogurt"),
        ("Herbal Supplements", "supplements"),
    ],
)
def test_spellings_merge(category, shelf):
    assert shelf_of_category(category).name == shelf


@pytest.mark.parametrize("category", ["", "Gardening", "Oral Hygiene Products", "Frozen Foods"])
def test_what_is_not_food_or_says_nothing_has_no_shelf(category):
    assert shelf_of_category(category) is None


def test_no_spelling_is_claimed_by_two_shelves():
    for shelf, row in zip(SHELVES, read_table("shelves.csv"), strict=True):
        for category in [shelf.name, *entries(row["usda_categories"])]:
            assert shelf_of_category(category) is shelf
        for name in [shelf.name, *entries(row["synonyms"])]:
            assert resolve_shelf(name) is shelf


def test_a_typed_name_is_the_same_thing_or_nothing():
    assert resolve_shelf(" Sweets").name == "candy"
    assert resolve_shelf("cookie and biscuit").name == "cookies & biscuits"
    assert resolve_shelf("candle") is None
    assert resolve_shelf("Tofu") is None  # merged into a shelf, but not its name
