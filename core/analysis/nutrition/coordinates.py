"""Find coordinates that were probably mistyped. A point is a longitude and a latitude."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import shapely

from core.arrays import Floats
from core.sources.menus.boundaries import Boundary

Point = tuple[float, float]

_NEARBY = 0.5  # degrees, about 50 km: no point this close to the others is distant
_SPREADS = 10  # a distant point is this many times as far out as the median point
_MOST_DISTANT = 0.2  # of the points; more than this are a second town, and no mistake


def swapped_points(points: Sequence[Point], boundaries: Sequence[Boundary] = ()) -> set[Point]:
    """Return the points that lie in the areas, or among the others, only if exchanged."""
    if not points:
        return set()
    given = np.array(points)
    if boundaries:
        tree = shapely.STRtree([polygon for each in boundaries for polygon in each.polygons])
        inside, if_swapped = (
            set(tree.query(np.asarray(shapely.points(x)), predicate="intersects")[0].tolist())
            for x in (given, given[:, ::-1])
        )
        return {points[at] for at in if_swapped - inside}
    centre = np.median(given, axis=0)
    distances, exchanged = _distances(given, centre), _distances(given[:, ::-1], centre)
    is_swapped = (distances > _NEARBY) & (exchanged < distances / 5)
    if len(points) == 2 and np.ptp(given, axis=0).max() > 2 * _NEARBY:
        # The median says nothing here, and neither does the file of which one is wrong.
        is_swapped[:] = _distances(given[:1, ::-1], given[1])[0] < _NEARBY
    else:
        is_swapped &= distances > 5 * np.median(distances)
    return set(compress(points, is_swapped))


def distant_points(points: Sequence[Point]) -> set[Point]:
    """Return the few points that lie far outside the rest, as one with a lost minus sign does."""
    if len(points) < 3:
        return set()
    distances = _distances(np.array(points), np.median(points, axis=0))
    is_distant = distances > _NEARBY + _SPREADS * np.median(distances)
    if is_distant.sum() > max(_MOST_DISTANT * len(points), 1):
        return set()
    return set(compress(points, is_distant))


def _distances(points: Floats, centre: Floats) -> Floats:
    """Return each point's larger difference from the centre, in degrees."""
    return np.abs(points - centre).max(axis=1)
