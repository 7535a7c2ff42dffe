import numpy as np
import pandas as pd
import pytest
from scipy.spatial import ConvexHull, Delaunay

from core.analysis.substance.landscape import enclosed


def test_a_notch_in_an_outline_is_outside_it():
    horseshoe = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)]
    points = pd.DataFrame({"x": [0.5, 1.5, 2.5, 1.5, -1, 0.5], "y": [2, 2, 2, 0.5, 1, 1]})
    assert enclosed(points, horseshoe).tolist() == [True, False, True, True, False, True]


@pytest.mark.parametrize("seed", range(10))
def test_a_convex_outline_holds_what_its_triangles_hold(seed):
    random = np.random.default_rng(seed)
    corners, points = random.normal(size=(8, 2)), random.normal(size=(500, 2))
    outline = corners[ConvexHull(corners).vertices].tolist()
    found = enclosed(pd.DataFrame(points, columns=["x", "y"]), outline)
    np.testing.assert_array_equal(found, Delaunay(corners).find_simplex(points) >= 0)
