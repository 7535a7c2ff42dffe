import json

import pytest


def drawn(app):
    (component,) = app.get("bidi_component")
    return json.loads(component.proto.json)


def lit_rows(data):
    return [row for layer in data["layers"] if not layer["faint"] for row in layer["rows"]]


def test_a_query_and_its_neighbours_are_named_on_the_map(open_page):
    data = drawn(open_page("map", substance="chlorpyrifos", layout="t-SNE"))
    own = data["names"].index("chlorpyrifos")
    assert data["query"] == {"name": "chlorpyrifos", "x": data["x"][own], "y": data["y"][own]}
    assert "chlorpyrifos-methyl" in [data["names"][row] for row in data["named"]]
    assert sorted(lit_rows(data)) == list(range(len(data["names"])))


def test_filters_are_restored_from_the_address(open_page, models):
    data = drawn(open_page("map", contains="milk", **{"of-kind": "dairy"}))
    assert lit_rows(data)
    for row in lit_rows(data):
        assert "milk" in data["names"][row].lower()
        assert models.atlas.kinds[row] == "dairy"


def test_a_substance_with_no_record_is_given_no_ingredient_kind(open_page):
    data = drawn(open_page("map", **{"of-kind": "additive"}))
    assert lit_rows(data)
    assert all(data["declared"][row] or data["reported"][row] for row in lit_rows(data))


def test_a_foods_likeliest_hazards_are_drawn_largest_and_named(open_page, analyst):
    data = drawn(open_page("map", colour="A food's hazards", **{"hazards-of": "pistachio"}))
    likeliest = data["names"].index(analyst.food("pistachio").hazards[0].substance.name)
    assert data["named"][0] == likeliest
    assert likeliest in max(data["layers"], key=lambda layer: layer["radius"])["rows"]


def test_nonsense_for_a_food_colours_nothing_as_predicted(open_page):
    app = open_page("map", colour="A food's hazards", **{"hazards-of": "qwrtzp xkcdvb"})
    assert app.info
    assert not drawn(app)["notes"]


@pytest.mark.parametrize("layout", ["UMAP", "t-SNE"])
def test_the_page_says_how_well_its_layout_keeps_neighbours(open_page, models, layout):
    saved = json.loads((models.folder / "evaluation" / "projections.json").read_text())
    (row,) = (row for row in saved["tables"][0]["rows"] if row["name"] == layout)
    kept = 10 * row["scores"]["Among the nearest 10"]["value"]
    assert f"keeps {kept:.1f} among" in open_page("map", layout=layout).main.caption[-1].value
