import pandas as pd
import pytest

from core.models.substance_vocabulary.label_names import ingredient_names

COMMON = "Organic sugar, salt, enzymes, citric acid, high fructose corn syrup, corn oil, butter"
NAMES = {
    "sugar",
    "salt",
    "enzymes",
    "citric acid",
    "high fructose corn syrup",
    "corn oil",
    "butter",
}


def names_with(statement, brands, common=COMMON):
    rows = [(f"brand {number}", common) for number in range(400)]
    rows += [(brand, statement) for brand in brands]
    return ingredient_names(pd.DataFrame(rows, columns=["brand", "statement"]))


def test_a_product_counts_once():
    names = names_with("quinoa, sugar (sugar, quinoa)", "aabc")
    assert (names["quinoa"], names["sugar"]) == (4, 404)


def test_one_brand_is_not_enough():
    assert set(names_with("quinoa", ["Acme", "ACME, Inc.", "The Acme Co."] * 20)) == NAMES


@pytest.mark.parametrize(
    "statement",
    [
        "citirc acid",
        "citric ac",
        "citricacid",
        "com oil",
        "salt enzymes",
        "high fructose, corn syrup",
        "citric",
        "partially hydrogenated",
        "CRUST: sugar, contains 2% or less of: salt (to taste). May contain peanuts.",
        "sunflower and corn oil",
    ],
)
def test_slips_and_wording_give_no_names(statement):
    assert set(names_with(statement, "abc")) == NAMES


@pytest.mark.parametrize("name", ["malic acid", "rye", "sea salt", "allura red", "coconut oil"])
def test_rare_names_stay(name):
    assert set(names_with(name, "abc")) == NAMES | {name}


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("sodium nitrite", "sodium nitrate"),
        ("dehydrated potato", "rehydrated potato"),
        ("ammonium phosphate", "diammonium phosphate"),
        ("cellulose", "cellulase"),
        ("mustard", "custard"),
    ],
)
def test_a_near_name_for_another_thing_stays(common, rare):
    assert set(names_with(rare, "abc", common)) == {common, rare}
