import csv
import io
import json
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from core.errors import InputError
from core.sources.recipes import Recipe, read_recipes, recipe_of_text
from core.sources.recipes.tagged import read_tagged_recipes

TOAST = Recipe("Toast & jam", ("1 slice bread, thick", "jam"), "Toast it.\nSpread.", "Ann", "t.jpg")
NODE = {
    "@type": "Recipe",
    "name": "Toast & jam",
    "recipeIngredient": ["1 slice bread, thick", "jam"],
    "recipeInstructions": ["Toast it.", "Spread."],
    "author": "Ann",
    "image": "t.jpg",
}
ROW = ["Toast & jam", "1 slice bread, thick\njam", "Toast it.\nSpread.", "Ann", "t.jpg"]
STEPS = [{"@type": "HowToStep", "name": "A", "text": text} for text in ("Toast it.", "Spread.")]


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def only(data):
    file = read_recipes(data, "f")
    assert file.rejected == ()
    (recipe,) = file.recipes
    return replace(recipe, source="", row=0)


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"@type": ["Recipe", "NewsArticle"]},
        {"@type": "https://schema.org/Recipe"},
        {"name": "Toast &amp;amp; jam"},
        {"name": {"@value": "Toast &#38; jam", "@language": "en"}},
        {"author": {"@type": "Person", "name": "Ann", "description": "A cook"}},
        {"author": [{"name": "Ann"}]},
        {"image": ["t.jpg", "t-wide.jpg"]},
        {"image": [{"@type": "ImageObject", "url": "t.jpg"}]},
        {"recipeInstructions": STEPS},
        {"recipeInstructions": [STEPS]},
        {"recipeInstructions": [{"name": "Toast it."}, {"description": "Spread."}]},
        {"recipeInstructions": [{"@type": "HowToSection", "name": "S", "itemListElement": STEPS}]},
        {"recipeInstructions": [{"text": "For the toast", "itemListElement": STEPS}]},
        {"recipeInstructions": {"itemListElement": [{"item": step} for step in STEPS]}},
        {"recipeInstructions": "<ol><li>Toast <b>it</b>.</li><li>Spread.</li></ol>"},
        {"recipeInstructions": "Toast&nbsp;it.&lt;br /&gt;Spread."},
        {"recipeIngredient": None, "ingredients": NODE["recipeIngredient"]},
        {"recipeIngredient": [{"value": 1, "unitText": "slice", "name": "bread, thick"}, "jam"]},
    ],
)
def test_schema_org_properties(change):
    assert only(json.dumps(NODE | change)) == TOAST


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([NODE], indent=2),
        json.dumps(NODE, indent=0),
        json.dumps([NODE], indent=0),
        json.dumps({"recipes": [NODE]}),
        json.dumps({"@context": {"recipeIngredient": "s:recipeIngredient"}, "@graph": [NODE]}),
        json.dumps({"@type": "WebPage", "mainEntity": NODE}),
        json.dumps({"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": NODE}]}),
        json.dumps(
            {
                "@graph": [
                    NODE | {"author": {"@id": "#ann"}, "image": {"@id": "#photo"}},
                    {"@type": "Person", "@id": "#ann", "name": "Ann"},
                    {"@type": "ImageObject", "@id": "#photo", "contentUrl": "t.jpg"},
                ]
            }
        ),
        f'<!DOCTYPE html><script>var a</script><script type="application/ld+json">\n'
        f"{json.dumps(NODE)}</script><p>Toast</p>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_schema_org_documents(text, encoding):
    assert only(text.encode(encoding)) == TOAST


def test_a_damaged_line_of_json_costs_only_itself():
    lines = [json.dumps(NODE), '{"name": "cut', json.dumps({"@type": "Recipe"}), json.dumps(NODE)]
    file = read_recipes("\n".join(lines), "f")
    assert [recipe.row for recipe in file.recipes] == [1, 4]
    assert [each.reason for each in file.rejected] == [
        "f is not valid JSON at line 2.",
        "Recipe 3 has neither ingredients nor instructions.",
    ]


def test_references_in_a_circle_end():
    circle = {"@id": "#a", "@type": "Person", "name": [{"@id": "#a"}, "Ann"]}
    assert only(json.dumps([NODE | {"author": {"@id": "#a"}}, circle])) == TOAST


def test_a_file_named_as_json_is_read_as_json():
    with pytest.raises(InputError, match="not valid JSON at line 1"):
        read_recipes(f"// ours\n{json.dumps(NODE)}", "f.json")


def test_plain_json_records_are_all_accounted_for():
    records = [{"title": "A", "ingredients": ["jam"]}, {"title": "B"}, {"instructions": "Boil."}]
    file = read_recipes(json.dumps(records), "f")
    assert ([each.row for each in file.recipes], file.rejected[0].row) == ([1, 3], 2)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "header",
    [
        ["title", "ingredients", "instructions", "author", "photo"],
        ["Recipe Name", "Ingredient list", "METHOD", "Chef", "Image"],
        ["Recipe", "Ingredients", "Directions", "Author", "Image URL"],
    ],
)
def test_tables(header, separator):
    assert only(table(["Our recipes"], [], header, ROW, separator=separator)) == TOAST


def test_a_workbook():
    book, data = Workbook(), io.BytesIO()
    book.active.append(["title", "ingredients", "steps", "author", "photo"])
    book.active.append(ROW)
    book.save(data)
    assert only(data.getvalue()) == TOAST


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("1,5 kg flour, salt (fine, dry), egg", ("1,5 kg flour", "salt (fine, dry)", "egg")),
        ("1 onion, chopped; salt", ("1 onion, chopped", "salt")),
        ("1 onion, chopped | salt", ("1 onion, chopped", "salt")),
        ("- salt\r\n\r\n• egg", ("salt", "egg")),
        ("['1 onion, chopped', \"goat's milk\"]", ("1 onion, chopped", "goat's milk")),
        ('["cr\\u00e8me", "9\\" tin"]', ("crème", '9" tin')),
        ('c("salt", "egg")', ("salt", "egg")),
        ("['1 onion, chopped']", ("1 onion, chopped",)),
        ("salt &amp; pepper, <5 g yeast", ("salt & pepper", "<5 g yeast")),
    ],
)
def test_ingredient_cells(cell, expected):
    assert only(table(["title", "ingredients"], ["A", cell])).ingredients == expected


def test_labels():
    data = table(["category", "recipe", "cuisine", "author"], ["soup", "Boil it.", "Thai", "Ann"])
    assert only(data) == Recipe("", (), "Boil it.", "Ann", label="soup")
    assert read_recipes(data, "f", "Cuisine").recipes[0].label == "Thai"
    assert read_recipes(data, "f", "author").recipes[0].label == "Ann"
    node = json.dumps(NODE | {"recipeCategory": "Snack", "recipeCuisine": ["British"]})
    assert only(node).label == "Snack"
    assert read_recipes(node, "f", "recipeCuisine").recipes[0].label == "British"
    with pytest.raises(InputError, match="no column headed “course”"):
        read_recipes(data, "f", "course")


def test_bad_rows_are_named_and_the_rest_are_read():
    rows = [["A", ""], ["B", "salt", "egg"], ["C", "x" * 50_001], ["D", "salt"]]
    file = read_recipes(table(["title", "ingredients"], *rows), "f")
    assert [(each.title, each.source, each.row) for each in file.recipes] == [("D", "f", 5)]
    assert [each.row for each in file.rejected] == [2, 3, 4]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"name,price\nA,1", "no column headed"),
        (b"title,ingredients\n", "holds no recipes"),
        (b'{"@type": "Person"}', "holds no recipes"),
        (b'[\n{"name": }]', "not valid JSON at line 2"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG\x00\x00\x01", "not a text file"),
        (b"ingredients\na\nb\nc\nd", "limit of 3"),
        (json.dumps([NODE] * 4).encode(), "limit of 3"),
    ],
    ids=range(9),
)
def test_unusable_files(data, message, monkeypatch):
    monkeypatch.setattr("core.sources.recipes.MAX_RECIPES", 3)
    with pytest.raises(InputError, match=message):
        read_recipes(data, "f")


KEYS = st.sampled_from([*NODE, "@id", "@graph", "text", "url", "itemListElement"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["Recipe", "#a", "jam", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_an_odd_recipe_never_costs_its_neighbour(change):
    assert read_recipes(json.dumps([NODE | change, NODE]), "f").recipes[-1].text == TOAST.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tea\nIngredients:\n- tea\n- milk\nMethod\nBrew.", ("Tea", ("tea", "milk"), "Brew.")),
        ("# Tea\r\n## Ingredients\r\ntea\r\n**Steps**\r\nBrew.", ("Tea", ("tea",), "Brew.")),
        ("Ingredients: tea, milk\nDirections: Brew.", ("", ("tea", "milk"), "Brew.")),
        ("Tea. Ingredients: tea, milk. Method: Brew.", ("Tea.", ("tea", "milk."), "Brew.")),
        ("Tea\nBrew it.\nPour.", ("Tea", (), "Brew it.\nPour.")),
        ("Brew the tea.", ("", (), "Brew the tea.")),
        (json.dumps(NODE), (TOAST.title, TOAST.ingredients, TOAST.instructions)),
    ],
)
def test_pasted_text(text, expected):
    recipe = recipe_of_text(text)
    assert (recipe.title, recipe.ingredients, recipe.instructions) == expected


def test_tagged_recipes(tmp_path):
    with pytest.raises(InputError, match="missing or damaged"):
        read_tagged_recipes(tmp_path)
    row = {"id": 7, "source": "site", "title": "Tea", "author": None, "ingredients": ["tea"]}
    (tmp_path / "recipes").mkdir()
    rows = pa.Table.from_pylist([row | {"instructions": "Brew.", "tags": ["Vegan"]}])
    pq.write_table(rows, tmp_path / "recipes" / "tagged_recipes.parquet")
    (read,) = read_tagged_recipes(tmp_path)
    assert (read.recipe, read.tags) == (
        Recipe("Tea", ("tea",), "Brew.", "", "", "", "site", 7),
        {"vegan"},
    )


def test_a_row_for_each_ingredient_makes_one_recipe():
    text = "Recipe,Ingredient,Grams\nSoup,tomatoes,500\nSoup,chicken stock,900\nSalad,lettuce,80"
    read = [(x.title, x.ingredients) for x in read_recipes(text, "r.csv").recipes]
    assert read == [("Soup", ("tomatoes", "chicken stock")), ("Salad", ("lettuce",))]
    with pytest.raises(InputError, match="Are they one recipe"):
        read_recipes(text.replace("Soup,chicken", ",chicken"), "r.csv")
    namesakes = 'Title,Ingredients\nSoup,"leek, potato"\nSoup,"beef, barley"'
    assert len(read_recipes(namesakes, "r.csv").recipes) == 2
