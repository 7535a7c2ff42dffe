import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.models.nutrition.dataset import (
    FOLDS,
    amounts,
    is_consistent,
    is_rounding_artefact,
    names_chain,
    near_copies,
    read_products,
    read_written_dishes,
    split,
)
from core.sources.nutrients.density import NUTRIENTS, rrr_macro
from core.sources.nutrients.food_tables import read_fndds, read_sr28


@pytest.mark.parametrize(
    ("text", "near"),
    [
        ("pizzas, cheese", True),
        ("spicy black bean veggie burger", True),
        ("black bean burger", True),
        ("cheese pizza sauce", False),
        ("bean burger", False),
    ],
)
def test_near_copies(text, near):
    assert near_copies([text], ["cheese pizza", "black bean veggie burger"]).tolist() == [near]


def test_chains_are_found_however_they_are_punctuated():
    texts = pd.Series(["T.G.I. FRIDAY'S skins", "PANERA soup", "chili beans", "Chilis ribs"])
    found = names_chain(texts, ["TGI Friday's", "Panera Bread", "Chili's", ""])
    assert found.tolist() == [True, True, False, True]


def test_labels_that_are_impossible_or_would_leak_are_dropped(tmp_path):
    sound = {"brand_owner": "Acme", "branded_food_category": "", "energy_kcal": 200.0}
    sound |= {"protein_g": 10, "carbohydrate_g": 20, "fat_g": 9, "fiber_g": 1, "sugars_g": 2}
    changes = {
        "sound": {},
        "kilojoules": {"energy_kcal": 837},
        "heavy": {"protein_g": 300},
        "salty": {"sodium_mg": 4e7},
        "sweeter than its carbohydrate": {"sugars_g": 30},
        "branded": {"brand_owner": "Taco Bell Corp."},
        "TACOS": {},
    }
    rows = [sound | {"sodium_mg": 9, "description": name} | each for name, each in changes.items()]
    (tmp_path / "labels").mkdir()
    pd.DataFrame(rows).to_parquet(tmp_path / "labels" / "usda_branded.parquet")
    dishes = {"source": ["menus", "written"], "restaurant": ["Taco Bell", ""]}
    products = read_products(tmp_path, pd.DataFrame(dishes | {"text": ["taco", "sound"]}))
    assert products.index.tolist() == ["sound"]
    assert set(NUTRIENTS) <= set(products)


def test_only_a_menus_rounded_gram_is_an_artefact():
    rows = [("menus", 10, 1), ("menus", 10, 0), ("menus", 200, 30), ("fndds", 10, 1)]
    dishes = pd.DataFrame(rows, columns=["source", "energy_kcal", "protein_g"])
    dishes = dishes.reindex(columns=["source", *NUTRIENTS], fill_value=0)
    dishes["rrr_macro"] = rrr_macro(amounts(dishes))
    assert is_rounding_artefact(dishes).tolist() == [True, False, False, False]


def test_written_dishes_are_complete_and_possible():
    dishes = read_written_dishes()
    dishes = dishes.assign(fat_g=dishes["saturated_fat_g"], carbohydrate_g=np.nan)
    dishes = dishes.reindex(columns=["name", "fat_g", "carbohydrate_g", *NUTRIENTS])
    assert dishes["name"].is_unique
    assert np.isfinite(rrr_macro(amounts(dishes))).all()
    assert is_consistent(dishes).all()


def test_nothing_held_out_is_trained_on_and_validation_is_apart():
    foods = [("fndds", "", f"food{at % 100}, kind{at}") for at in range(600)]
    foods += [("sr28", "", f"chain{letter}, pie") for letter in "abcdefghij"]
    menus = [("menus", f"Chain{letter}", "pie") for letter in "abcdefghij"]
    dishes = pd.DataFrame(foods + menus, columns=["source", "restaurant", "text"])
    dishes["name"] = dishes["text"]
    folds = [split(dishes, fold) for fold in range(FOLDS)]
    held = [each.random | each.grouped | each.chains for each in folds]
    assert all(each.any() for each in (folds[0].random, folds[1].random, folds[2].grouped))
    assert not (held[0] & np.any(held[1:], axis=0)).any()
    heads = dishes["text"].str.split(",").str[0]
    for each, hidden in zip(folds, held, strict=True):
        assert not (each.train & hidden).any()
        unseen = {*heads[each.grouped], *dishes["restaurant"][each.chains].str.lower()}
        assert unseen.isdisjoint(heads[each.train])


@pytest.mark.parametrize("read", [read_fndds, read_sr28])
def test_missing_data_is_named(read, tmp_path):
    with pytest.raises(InputError, match="is missing"):
        read(tmp_path)
