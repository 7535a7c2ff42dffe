import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS, food_of_product, is_specific, resolve_food
from core.vocabulary.shelves import SHELVES
from core.vocabulary.tables import entries, read_table

BAKERY = "cereals and bakery products"
DIETETIC = "dietetic foods, food supplements and fortified foods"
FISH = "fish and fish products"
FRUIT = "fruits and vegetables"
MILK = "milk and milk products"
MIXED = "other food product / mixed"
NUTS = "nuts, nut products and seeds"
OILS = "fats and oils"
SAUCES = "soups, broths, sauces and condiments"
SPICES = "herbs and spices"


@pytest.mark.parametrize(
    ("product", "category", "food"),
    [
        ("frozen swordfish steaks", FISH, "swordfish"),
        ("penaeus monodon", None, "shrimp"),
        ("tuna in olive oil", FISH, "tuna"),
        ("tuna in olive oil", None, "tuna"),
        ("Fish (Red snapper)", "Fish and products thereof", "snapper"),
        ("milk chocolate biscuits", BAKERY, "biscuit"),
        ("biscuits coated with chocolate", None, "biscuit"),
        ("salt and vinegar crisps", None, "crisps"),
        ("chilli sauce", SAUCES, "chilli-sauce"),
        ("plum sauce", SPICES, "sauce"),
        ("chilli powder", SPICES, "chilli"),
        ("fresh chillies", FRUIT, "chilli-pepper"),
        ("pepper", SPICES, "black-pepper"),
        ("pepper", FRUIT, "sweet-pepper"),
        ("ground mustard", SPICES, "mustard-seed"),
        ("mustard", SAUCES, "mustard"),
        ("palm oil", OILS, "palm-oil"),
        ("non-refined soybean oil", OILS, "soya-oil"),
        ("olej słonecznikowy", OILS, "sunflower-oil"),
        ("herbal capsules", DIETETIC, "food-supplement"),
        ("turmeric in capsules", SPICES, "food-supplement"),
        ("ginger extract", DIETETIC, "food-supplement"),
        ("ginger extract", SPICES, "ginger"),
        ("coffee capsules", None, "coffee"),
        ("rice porridge for babies", BAKERY, "baby-food"),
        ("gorgonzola cheese", MILK, "blue-cheese"),
        ("raw milk cheese", MILK, "cheese"),
        ("Milk (powder)", MILK, "milk-powder"),
        ("milk sweets", "confectionery", "sweets"),
        ("sweet almonds", None, "almond"),
        ("strawberry flavoured bars", "confectionery", "other-confectionery"),
        ("tea, no added sugar", "non-alcoholic beverages", "tea"),
        ("Getrocknete Feigen // dried figs", FRUIT, "fig"),
        ("glass jars containing pesto", MIXED, "pesto"),
        ("basmati rice", NUTS, "basmati-rice"),
        ("lumpfish eggs", FISH, "fish-roe"),
        ("meckerel", FISH, "mackerel"),
        ("currypowder", SPICES, "curry-powder"),
        ("unnamed fillets in sunflower oil", FISH, "other-fish"),
        ("assorted nuts", None, "other-nuts-and-seeds"),
        ("", FRUIT, "other-fruit-and-vegetables"),
    ],
)
def test_a_product_is_its_head(product, category, food):
    assert food_of_product(product, category).id == food


@pytest.mark.parametrize(
    ("product", "category"),
    [("coffee cups", "food contact materials"), ("maize", "feed materials"), ("bicycle", None)],
)
def test_what_is_not_food_has_none(product, category):
    assert food_of_product(product, category) is None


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


def test_a_food_is_found_under_its_own_name():
    for food in filter(is_specific, FOODS):
        assert food_of_product(f"Frozen {food.name.upper()}, 500 g", food.category) is food


@settings(derandomize=True, deadline=None)
@given(st.text(), st.sampled_from(CATEGORIES))
def test_any_text_in_a_food_category_has_a_food(text, category):
    assert food_of_product(text, category) in FOODS
