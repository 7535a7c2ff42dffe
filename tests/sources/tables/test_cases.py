from pathlib import Path

import pytest

from core.sources.batches import read_batch
from core.sources.materials import read_materials
from core.sources.menus import read_menus
from core.sources.recipes import read_recipes
from core.sources.tables import Choices, OpenQuestionsError


def file(name):
    return (Path(__file__).with_name("files") / name).read_bytes(), name


def materials(data, name="m.csv", **choices):
    found = read_materials(data, name, Choices(**choices)).materials
    assert len({each.row for each in found}) == len(found)
    return [(each.name, each.origin, each.supplier) for each in found]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "merged-origin.xlsx",
            [(x, "India", "Acme") for x in ("cumin", "turmeric", "sesame seeds")],
        ),
        ("bare-sheets.xlsx", [(x, "", "") for x in ("cumin", "paprika", "peanuts", "pistachios")]),
        ("two-tables.csv", [("cumin", "India", "Acme"), ("peanuts", "Egypt", "Chad")]),
    ],
)
def test_materials(name, expected):
    assert materials(*file(f"materials-{name}")) == expected


def test_a_repeated_heading_needs_one_choice():
    with pytest.raises(OpenQuestionsError, match="Description"):
        materials(*file("materials-repeated-heading.xlsx"))
    answers = {"material column": "Description (B)"}
    found = materials(*file("materials-repeated-heading.xlsx"), answers=answers)
    assert found == [("Cumin", "TR", "V1")]


@pytest.mark.parametrize(
    "text",
    [
        "Rohstoff;Herkunftsland;Lieferant\ncumin;India;Acme",
        "Matière première;Pays d'origine;Fournisseur\ncumin;India;Acme",
        "Materia prima;País de origen;Proveedor\ncumin;India;Acme",
        "Descrizione;Provenienza;Fornitore\ncumin;India;Acme",
        "Grondstof;Land van herkomst;Leverancier\ncumin;India;Acme\nTotaal;;",
        "Supplier:,Acme\nCountry:,Wales\n\nMaterial,Origin\ncumin,India",
    ],
)
def test_materials_in_other_words(text):
    assert materials(text) == [("cumin", "India", "Acme")]


@pytest.mark.parametrize("heading", ["Material", "Material name", "Description"])
def test_ingredients_beside_a_name_are_its_statement(heading):
    (cake,) = read_materials(f'{heading},Ingredients\ncake mix,"flour, sugar"', "m").materials
    assert (cake.name, cake.ingredients) == ("cake mix", "flour, sugar")


def test_menus():
    items = read_menus(*file("menu-merged.xlsx")).items
    assert [each.restaurant for each in items] == ["Leaf"] * 4 + ["Dough"] * 4
    (soup,) = read_menus(*file("menu-two-energies.csv")).items
    assert soup.amounts["energy_kcal"] == pytest.approx(250, abs=0.1)


@pytest.mark.parametrize("header", ["Store,Item", "Restaurant,Meal,Description", "Lokal,Gericht"])
def test_menu_headings(header):
    (item,) = read_menus(f"{header}\nLeaf,Soup", "m.csv").items
    assert (item.restaurant, item.name) == ("Leaf", "Soup")


def test_nutrients_given_twice_are_taken_for_one_amount_of_food():
    text = "dish,Protein per 100 g,Protein per serving,Fibre (per serving)\nsoup,5,15,6"
    assert read_menus(text, "m.csv").items[0].amounts == {"protein_g": 15, "fiber_g": 6}


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("numbered-columns.csv", 2, "chicken stock"),
        ("cdata.html", 3, "1 l vegetable stock"),
        ("nested.json", 4, "3 rashers bacon"),
    ],
)
def test_recipes(name, count, last):
    (recipe,) = read_recipes(*file(f"recipe-{name}")).recipes
    assert (len(recipe.ingredients), recipe.ingredients[-1]) == (count, last)


@pytest.mark.parametrize(
    ("name", "substance"), [("zeros.csv", "melamine"), ("date.xlsx", "acrylamide")]
)
def test_cas_numbers(models, name, substance):
    (row,) = read_batch(*file(f"cas-{name}"), {"name": ()}).rows
    assert models.substances.resolve(row.cells["name"]).name == substance
