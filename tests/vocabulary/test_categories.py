import pytest

from core.vocabulary.categories import CATEGORIES, current_category, current_hazard_category


@pytest.mark.parametrize(
    ("name", "current"),
    [
        ("Fish and products thereof", "fish and fish products"),
        ("natural mineral water", "natural mineral waters"),
        (
            "Dietetic foods, food supplements, fortified foods",
            "dietetic foods, food supplements and fortified foods",
        ),
        (
            "farmed crustaceans and products thereof - (obsolete)",
            "crustaceans and products thereof",
        ),
        ("animal nutrition - (obsolete)", "feed materials"),
        ("Food contact materials", "food contact materials"),
        ("bicycles", None),
        ("", None),
    ],
)
def test_current_category(name, current):
    assert current_category(name) == current


def test_categories_are_food_only():
    assert "herbs and spices" in CATEGORIES
    assert not {"pet food", "feed materials", "food contact materials"} & set(CATEGORIES)


@pytest.mark.parametrize(
    ("name", "current"),
    [(" Mycotoxins ", "mycotoxins"), ("metals", "heavy metals"), ("n/a", None), ("", None)],
)
def test_current_hazard_category(name, current):
    assert current_hazard_category(name) == current
