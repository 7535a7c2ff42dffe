import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.nutrition.areas import area_scores, swapped_outlets
from core.sources.menus import Outlet
from core.sources.menus.boundaries import Boundary


def diamond(radius, x=0):
    return radius * np.array([[1, 0], [0, 1], [-1, 0], [0, -1], [1, 0]], dtype=float) + [x, 0]


def outlet(score, area="", point=None):
    return Outlet("any", area, point), score, True


def summary(areas):
    return [(each.name, each.rnd and round(each.rnd, 6), each.outlets) for each in areas]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(-6, 6)), max_size=30))
def test_a_hole_is_outside(points):
    ring = Boundary({}, (shapely.Polygon(diamond(4.5), [diamond(1.5)]),))
    areas = area_scores([outlet(1, "", point) for point in points], [ring])
    assert sum(x.outlets for x in areas) == sum(1.5 < abs(x) + abs(y) < 4.5 for x, y in points)


def test_outlines_take_outlets_by_coordinates_and_then_by_name():
    boundaries = [
        Boundary({"name": name, "zip": code}, (shapely.Polygon(diamond(1, x)),))
        for name, code, x in (("West", "01", 0), ("Mid", "02", 5), ("East", "03", 10))
    ]
    scored = [outlet(0.2, "2", (0, 0)), outlet(0.4, "1"), outlet(0.9, "2"), outlet(5, "", (3, 3))]
    found = area_scores(scored, boundaries)
    assert summary(found) == [("02", 0.9, 1), ("01", 0.3, 2), ("03", None, 0)]
    assert area_scores([outlet(1, "", (5, 0))], boundaries)[0].name == "Mid"


def test_named_areas_lie_where_their_outlets_do():
    scored = [outlet(0.2, "Soho", (1, 50)), outlet(0.4, "SOHO", (3, 52)), outlet(0.1, "Bow")]
    soho, bow = found = area_scores(scored, [])
    assert summary(found) == [("Soho", 0.3, 2), ("Bow", 0.1, 1)]
    assert (soho.centre, bow.centre) == ((2, 51), None)


def test_bare_coordinates_fall_into_squares():
    points = [(-0.1, 51.5), (-0.1001, 51.5001), (-2.2, 53.5)]
    near, far = area_scores([outlet(s, "", p) for s, p in zip((1, 2, 0), points, strict=True)], [])
    assert (near.rnd, near.outlets, far.outlets) == (pytest.approx(1.5), 2, 1)
    assert shapely.contains_xy(shapely.Polygon(*near.rings), points).tolist() == [True, True, False]
    assert near.name[:3] != far.name[:3]


def test_one_city_for_all_does_not_hide_the_coordinates():
    points = [(-0.1, 51.5), (-0.3, 51.6), (0.1, 51.4), (0.0, 51.5)]
    assert len(area_scores([outlet(1, "London", point) for point in points], [])) > 1


def test_swapped_coordinates_are_told_from_a_distant_outlet():
    points = [(-0.1, 51.5), (-0.3, 51.6), (0.1, 51.4), (51.5, -0.1), (-74.0, 40.7)]
    found = swapped_outlets([Outlet("any", "", point) for point in points])
    assert [each.point for each in found] == [(51.5, -0.1)]
