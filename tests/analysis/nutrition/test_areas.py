import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.nutrition.areas import ScoredOutlet, area_scores
from core.analysis.nutrition.coordinates import distant_points, swapped_points
from core.sources.menus.boundaries import Boundary
from core.sources.menus.outlets import Outlet


def diamond(radius, x=0):
    return radius * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]], dtype=float) + [x, 0]


def outlet(score, area="", point=None):
    return ScoredOutlet(Outlet("any", area, point), score, True)


def scores(outlets, boundaries):
    return area_scores(outlets, boundaries)[0]


def summary(areas):
    return [(each.name, each.rnd and round(each.rnd, 6), each.outlets) for each in areas]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), max_size=30))
def test_a_hole_is_outside(points):
    ring = Boundary({}, (shapely.Polygon(diamond(4.5), [diamond(1.5)]),))
    areas = scores([outlet(1, "", point) for point in points], [ring])
    assert sum(x.outlets for x in areas) == sum(1.5 < abs(x) + abs(y) < 4.5 for x, y in points)


def test_outlines_take_outlets_by_coordinates_and_then_by_name():
    boundaries = [
        Boundary({"name": name, "zip": code}, (shapely.Polygon(diamond(1, x)),))
        for name, code, x in (("West", "01", 0), ("Mid", "02", 5), ("East", "03", 10))
    ]
    scored = [outlet(0.2, "2", (0, 0)), outlet(0.4, "1"), outlet(0.9, "2"), outlet(5, "", (3, 3))]
    found = scores(scored, boundaries)
    assert summary(found) == [("02", 0.9, 1), ("01", 0.3, 2), ("03", None, 0)]
    assert scores([outlet(1, "", (5, 0))], boundaries)[0].name == "Mid"


def test_named_areas_lie_where_their_outlets_do():
    scored = [outlet(0.2, "Soho", (1, 50)), outlet(0.4, "SOHO", (3, 52)), outlet(0.1, "Bow")]
    soho, bow = found = scores(scored, [])
    assert summary(found) == [("Soho", 0.3, 2), ("Bow", 0.1, 1)]
    assert (soho.centre, bow.centre) == ((2, 51), None)


def test_bare_coordinates_fall_into_squares():
    points = [(-0.1, 51.5), (-0.1001, 51.5001), (-2.2, 53.5)]
    near, far = scores([outlet(s, "", p) for s, p in zip((1, 2, 0), points, strict=True)], [])
    assert (near.rnd, near.outlets, far.outlets) == (pytest.approx(1.5), 2, 1)
    assert shapely.contains_xy(shapely.Polygon(*near.rings), points).tolist() == [True, True, False]
    assert near.name[:3] != far.name[:3]


TOWN = [(-0.10, 51.50), (-0.13, 51.52), (-0.07, 51.49), (-0.15, 51.48), (-0.09, 51.53)]


@pytest.mark.parametrize(
    "names", [["London"] * 5, ["London"] * 4 + [""], ["London", "", "", "", ""], [""] * 5]
)
def test_one_city_for_all_does_not_hide_the_coordinates(names):
    outlets = [outlet(1, name, point) for name, point in zip(names, TOWN, strict=True)]
    areas, outside = area_scores([*outlets, outlet(1, "London")], [])
    assert len({area.name.partition(":")[0] for area in areas}) == len(areas) > 2
    assert outside == [Outlet("any", "London", None)]


def test_a_distant_outlet_does_not_set_the_size_of_the_squares():
    def squares(points):
        return {area.name for area in scores([outlet(1, "", point) for point in points], [])}

    (added,) = squares([*TOWN, (-0.1, -51.5)]) - squares(TOWN)
    assert added.startswith("Distant: 2 km square")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(-170, 170), st.floats(-80, 80)), min_size=1, max_size=12))
def test_each_outlet_lies_in_its_own_square(points):
    areas = scores([outlet(1, "", point) for point in points], [])
    assert sum(area.outlets for area in areas) == len(points)
    for area in areas:
        square = shapely.Polygon(*area.rings).buffer(1e-6)
        assert all(shapely.contains_xy(square, *each.point) for each in area.members)


@pytest.mark.parametrize(
    ("points", "swapped"),
    [
        ([*TOWN, (51.5, -0.1), (-74.0, 40.7)], {(51.5, -0.1)}),
        ([(31.24, 30.04), (31.20, 30.06), (31.26, 30.01), (30.05, 31.22)], {(30.05, 31.22)}),
        ([(-0.1, 51.5), (51.52, -0.12)], {(-0.1, 51.5), (51.52, -0.12)}),
        ([(-0.1, 51.5), (-2.2, 53.5)], set()),
        ([(31.0, 31.1), (31.1, 31.0), (31.05, 31.05)], set()),
    ],
)
def test_swapped_coordinates_are_told_from_a_distant_outlet(points, swapped):
    assert swapped_points(points) == swapped


def test_outlines_show_that_every_pair_is_swapped():
    outline = Boundary({}, (shapely.Polygon(diamond(1, 10)),))
    assert swapped_points([(0, 10), (0.1, 10.2), (5, 5)], [outline]) == {(0, 10), (0.1, 10.2)}


def test_a_second_town_is_no_mistake():
    assert distant_points([*TOWN, (-74.0, 40.7)]) == {(-74.0, 40.7)}
    assert not distant_points([*TOWN, (-74.0, 40.7), (-74.1, 40.7), (-74.0, 40.8)])
