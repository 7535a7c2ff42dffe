import json

import pytest

from core.errors import InputError
from core.sources.menus import MAX_ITEMS, read_locations, read_menus
from core.sources.menus.boundaries import read_boundaries
from core.sources.menus.outlets import Outlet


def item(heading, cell, other="1"):
    return read_menus(f"name;{heading};iron\nsoup;{cell};{other}\n", "m.csv").items[0]


@pytest.mark.parametrize(
    ("heading", "cell", "field", "amount"),
    [
        ("sodium_mg", "480", "sodium_mg", 480),
        ("Sodium", "1,200", "sodium_mg", 1200),
        ("Sodium", "1.2E+03", "sodium_mg", 1200),
        ("Sodium", "1 200", "sodium_mg", 1200),
        ("Sodium", "1,200.5", "sodium_mg", 1200.5),
        ("Sodium", "1.200,5", "sodium_mg", 1200.5),
        ("Sodium (g)", "0.48", "sodium_mg", 480),
        ("Sodium g", "0,480", "sodium_mg", 480),
        ("Sodium", "0.5 g", "sodium_mg", 500),
        ("Salt (g)", "2.5", "sodium_mg", 1000),
        ("Energy (kJ)", "418.4", "energy_kcal", 100),
        ("kJ", "418.4", "energy_kcal", 100),
        ("Calories", "250 kcal", "energy_kcal", 250),
        ("Cholesterol (mg/100 g)", "30", "cholesterol_mg", 30),
        ("Cholesterol (mg per 100g)", "30", "cholesterol_mg", 30),
        ("Vitamin A (µg)", "90", "vitamin_a_ug", 90),
        ("Vitamin A (mg)", "0.09", "vitamin_a_ug", 90),
        ("Dietary Fibre", "<1", "fiber_g", 0.5),
        ("of which sugars", "trace", "sugars_g", 0),
        ("PROTEIN", "12,5g", "protein_g", 12.5),
        ("protein", "n/a", "protein_g", None),
        ("Vitamin C (% DV)", "20", "vitamin_c_mg", None),
        ("Vitamin A (IU)", "500", "vitamin_a_ug", None),
    ],
)
def test_amounts(heading, cell, field, amount):
    found = item(heading, cell)
    assert not found.fault
    assert found.amounts.get(field) == pytest.approx(amount)


@pytest.mark.parametrize(("other", "amount"), [("2,5", 1200), ("2.5", 1.2)])
def test_other_numbers_settle_the_decimal_mark(other, amount):
    assert item("sodium", "1.200", other).amounts["sodium_mg"] == amount


@pytest.mark.parametrize("cell", ["-3", "lots", "1.2.3", "5 kcal", "inf", "1e400", "3-5"])
def test_a_bad_amount_is_named(cell):
    assert f"“{cell}” under “protein”" in item("protein", cell).fault


def test_impossible_nutrients_spoil_only_their_row():
    bad, good = read_menus("name,kcal,protein\nsoup,100,90\nstew,400,30", "m.csv").items
    assert "360 kcal" in bad.fault
    assert (good.fault, good.row) == ("", 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("price,size\n1,2", "no column headed “dish”"),
        ("name,protein", "no rows"),
        ("name,protein (per 100 g),fibre (per serving)\na,1,1", "use one for all"),
        pytest.param("name\n" + "pie\n" * (MAX_ITEMS + 1), "50,000 rows", id="too long"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_menus(text, "m.csv")


def test_a_menu_names_its_place_once_and_a_list_of_outlets_each_time():
    text = "Name;Dish;ZIP;Lat;Lon\nAl's;pie;02134;42,35;-71,13\nAl's;tea;02134;42,35;-71,13\n"
    outlet = Outlet("Al's", "02134", (-71.13, 42.35))
    assert read_menus(text, "m.csv").locations.outlets == (outlet,)
    assert read_locations(text, "m.csv").outlets == (outlet, outlet)


def test_a_place_spelt_two_ways_is_one_outlet():
    text = "restaurant,name,area\nCafé Un,Soup,North\nCAFE UN,Pie,north.\nCafé Un,Tea,South\n"
    outlets = read_menus(text, "m.csv").locations.outlets
    assert outlets == (Outlet("Café Un", "North", None), Outlet("Café Un", "South", None))


def test_coordinates_on_one_row_make_one_outlet_and_a_total_is_no_dish():
    menus = read_menus("restaurant,dish,area,lat,lon\nA,pie,N,1,2\nA,tea,N,,\n,Total:", "m.csv")
    assert menus.locations.outlets == (Outlet("A", "N", (2, 1)),)
    assert [each.name for each in menus.items] == ["pie", "tea"]
    totalled = read_menus("restaurant,dish,kcal\nA,pie,300\nTotal,,300", "m.csv")
    assert [each.name for each in totalled.items] == ["pie"]
    assert "Row 3: a total or average, which was not read." in totalled.account.notes


def test_the_amount_of_food_may_head_a_group_of_nutrients():
    text = (
        "Dish,Per 100g,,Per portion,\n"
        ",Energy (kcal),Protein (g),Energy (kcal),Protein (g)\n"
        "Soup,80,4,240,12"
    )
    assert read_menus(text, "m.csv").items[0].amounts == {"energy_kcal": 240, "protein_g": 12}


def test_bad_coordinates():
    found = read_locations("restaurant,lat,lon,area\nA,95,0,North\nB,0,0,\nC,52,,", "l.csv")
    assert found.outlets == (Outlet("A", "North", None),)
    assert [fault[:6] for fault in found.faults] == ["Row 2:", "Row 4:"]


def collection(kind, coordinates):
    feature = {"properties": None, "geometry": {"type": kind, "coordinates": coordinates}}
    return json.dumps({"type": "FeatureCollection", "features": [feature]}).encode()


def test_rings_are_closed_and_lose_their_height():
    (area,) = read_boundaries(collection("MultiPolygon", [[[[0, 0, 9], [1, 0, 9], [0, 1, 9]]]]), "")
    assert area.rings[0].tolist() == [[0, 0], [1, 0], [0, 1], [0, 0]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"name,area", "not a readable"),
        (b"[1]", "not a readable"),
        (collection("Polygon", [[[0], [1], [2]]]), "not a readable"),
        (collection("Point", [0, 0]), "no polygons"),
        (collection("Polygon", [[[5e5, 0], [6e5, 0], [5e5, 1e5]]]), "WGS 84"),
    ],
)
def test_bad_outlines(data, message):
    with pytest.raises(InputError, match=message):
        read_boundaries(data, "a.geojson")
