import pytest

from core.analysis.nutrition.chains import NearName, match_outlets, near_names
from core.analysis.nutrition.menus import MenuAnswer, Restaurant, with_areas
from core.errors import InputError
from core.sources.menus import read_locations

CHAINS = ["Dunkin' Donuts", "Subway", "Olive Garden", "Little Caesars", "Deli #1", "Café Nero Ltd"]


@pytest.mark.parametrize(
    ("outlet", "matched", "suggested"),
    [
        ("DUNKIN DONUTS", "Dunkin' Donuts", None),
        ("SUBWAY #1234", "Subway", None),
        ("Subway (Store 12)", "Subway", None),
        ("The Olive Garden, Inc.", "Olive Garden", None),
        ("CAFE NERO", "Café Nero Ltd", None),
        ("deli 1", "Deli #1", None),
        ("Deli #2", None, "Deli #1"),
        ("DUNKIN'", None, "Dunkin' Donuts"),
        ("DUNKIN', BASKIN ROBBINS", None, "Dunkin' Donuts"),
        ("SUBWAY INN", None, "Subway"),
        ("LITTLE CEASARS", None, "Little Caesars"),
        ("Little Italy", None, None),
        ("Sub", None, None),
    ],
)
def test_only_the_same_name_matches_by_itself(outlet, matched, suggested):
    assert match_outlets([outlet], CHAINS, {}).get(outlet) == matched
    if not matched:
        assert [x.restaurant for x in near_names([outlet], CHAINS)] == [suggested] * bool(suggested)


def test_one_confirmation_serves_every_store_of_that_name():
    outlets = ["DUNKIN'", "Dunkin #7", "SUBWAY INN"]
    assert near_names(outlets, CHAINS)[0] == NearName("DUNKIN'", "Dunkin' Donuts", 2)
    assert list(match_outlets(outlets, CHAINS, {"dunkin": "dunkin donuts"})) == outlets[:2]


@pytest.mark.parametrize("same", [{"Dunking": "Subway"}, {"DUNKIN'": "Dunking"}])
def test_a_mistyped_confirmation_is_refused(same):
    with pytest.raises(InputError, match="named “Dunking”"):
        match_outlets(["DUNKIN'"], CHAINS, same)


def test_every_outlet_is_in_an_area_or_in_a_note():
    menus = MenuAnswer((), tuple(Restaurant(x, 0.5, (0, 1), 1, 0, 0) for x in ("Al", "Bo", "Cy")))
    rows = ["Al,51.50,-0.10", "Al,51.52,-0.12", "Al,51.48,-0.08", "Bo,-0.11,51.51", "Di,51.5,-0.1"]
    places = read_locations("\n".join(["name,lat,lon", *rows, "Al,-122.4,37.8"]), "places.csv")
    answer = with_areas(menus, places)
    assert sum(area.outlets for area in answer.areas) == 3
    assert answer.notes == (
        "Row 7: the latitude and longitude, “-122.4” and “37.8”, seem to be swapped.",
        "Left out of the areas, with no scored menu of that name: 1 outlet (“Di”).",
        "In no area, since no outlet has the same name: “Cy”.",
        "Coordinates that seem to be swapped are not used: 1 outlet (“Bo”).",
    )
