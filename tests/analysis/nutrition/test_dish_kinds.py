import pytest

from core.analysis.nutrition.dishes import score_dish


@pytest.fixture
def score(models, encoder):
    return lambda name: score_dish(name, models, encoder)


@pytest.mark.parametrize(
    "name", ["Full English breakfast", "full Scottish breakfast", "pork pie", "lamb korma"]
)
def test_rich_dishes_from_outside_the_us_score_low(score, name):
    assert score(name).rrr_macro < score("lentil soup").rrr_macro / 2


@pytest.mark.parametrize(
    ("dish", "thing"),
    [
        ("chicken soup", "chicken coop"),
        ("fish pie", "fish hook"),
        ("rice pudding", "rice paddy"),
        ("ice cream", "ice cream van"),
        ("turkey sandwich", "turkey baster"),
    ],
)
def test_a_thing_named_after_a_food_has_no_score(score, dish, thing):
    assert (score(dish).status, score(thing).status) == ("inferred", "abstained")


@pytest.mark.parametrize("name", ["cheese board", "sushi boat", "steak Diane", "bowl of soup"])
def test_a_dish_named_after_a_thing_has_a_score(score, name):
    assert score(name).status == "inferred"
