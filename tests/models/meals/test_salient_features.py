import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.meals.salient_features import described, family, salient_features


@pytest.mark.parametrize(
    ("entry", "entities"),
    [
        ("Joe's Diner - premium chicken Wrap (grilled), 1 burger (200g)", "chicken|grilled|wrap"),
        ("Ham and cheese omelette", "cheese|ham|omelet"),
        ("Peanut butter", "peanut butter"),
        ("Cheese, cream", "cream cheese"),
        ("SWEET POTATOES", "sweet potato"),
        ("Noodles, no sauce", "noodle"),
        ("Beef and vegetables excluding carrots, broccoli; gravy", "beef|gravy|vegetable"),
        ("Salmon - smoked", "salmon|smoked"),
        ("Yoghurt, 2% fat, strawberry", "strawberry|yogurt"),
        ("zorblax", ""),
    ],
)
def test_features(entry, entities):
    assert "|".join(sorted(each.entity for each in salient_features(entry))) == entities


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Chicken breast, grilled", "roast chicken with gravy", True),
        ("Fish, cod, fried", "cod", True),
        ("aubergines", "Eggplant, raw", True),
        ("Pizza, cheese", "pizza with pepperoni", True),
        ("Zorblax, raw", "zorblaxes", True),
        ("Fish, cod", "Fish, haddock", False),
        ("Milk, chocolate", "milk chocolate", False),
        ("Soup, tomato", "tomato", False),
        ("Soup, tomato", "Soup, lentil", False),
    ],
)
def test_families(one, other, same):
    assert (family(one) == family(other)) is same


def test_brand_and_serving_are_dropped():
    assert described("Acme - Lentil Soup, 1.5 cups") == "Lentil Soup"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["cod", "Rice", "fried", ",", " - ", "no", "2", "(", "é", "with"])))
def test_letter_case_never_matters(parts):
    entry = " ".join(parts)
    assert family(entry.upper()) == family(entry.lower())
    assert salient_features(entry.upper()) == salient_features(entry.lower())
