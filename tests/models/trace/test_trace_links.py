import numpy as np
import pytest

from core.models.records.label_corpus import LabelCorpus
from core.models.trace.train import count_links, food_of_ingredient
from core.vocabulary.foods import resolve_food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substance


@pytest.mark.parametrize(
    ("ingredient", "food"),
    [
        ("toasted sesame seeds", "sesame"),
        ("sesame oil", "sesame oil"),
        ("coconut milk", "coconut milk"),
        ("coconut milk powder", "coconut milk"),
        ("cultured pasteurised part-skim milk", "milk"),
        ("peanut butter", "peanut butter"),
        ("whole grain rolled oats", "oats"),
        ("black pepper powder", "black pepper"),
        ("dried sweet potato", "sweet potato"),
        ("mustard powder", "mustard seed"),
        ("parmesan cheese", "cheese"),
        ("apple cider vinegar", "vinegar"),
        ("cocoa butter", "cocoa butter"),
        ("milk thistle", None),
        ("cream of tartar", None),
        ("strawberry flavour", None),
        ("natural butter flavour", None),
        ("imitation cheese", None),
        ("lemon oil", None),
        ("cake flour", None),
        ("corn syrup", None),
        ("water", None),
        ("pepper", None),
    ],
)
def test_food_of_ingredient(ingredient, food):
    found = food_of_ingredient(Substance("id", ingredient))
    assert (found and found.name) == food


def test_an_additive_is_linked_by_an_exact_name_alone():
    assert food_of_ingredient(Substance("id", "beetroot red", e_number="E162")) is None
    gum = Substance("id", "carubin", ("locust bean gum",), "E410")
    assert food_of_ingredient(gum).name == "locust bean gum"


def test_a_product_with_two_forms_of_a_food_counts_once():
    sesame, zeros = resolve_food("sesame"), np.zeros(3, int)
    corpus = LabelCorpus(
        np.array([0, 2, 4, 5]), np.array([0, 1, 1, 2, 2]), np.array([0, 1, 1]), zeros, zeros, 5, 5
    )
    products = count_links([sesame, sesame, None], corpus).products
    assert products[FOOD_POSITION[sesame.id], :2].tolist() == [1, 1]
    assert products.sum() == 2
