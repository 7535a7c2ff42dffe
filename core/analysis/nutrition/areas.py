"""The mean of restaurants' medians in each area (MINT, section IV-C), and where to draw it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
import shapely

from core.analysis.nutrition.coordinates import Point, distant_points
from core.arrays import Floats
from core.sources.menus.boundaries import Boundary
from core.sources.menus.outlets import Outlet
from core.sources.tables.cells import column_letter
from core.vocabulary.tables import words

KM_PER_DEGREE = 111.2
SQUARE_SIZES = (0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # km
SQUARES_ACROSS = 16
_UNIT_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) / 2
_MOSTLY = 0.8  # of the outlets; a name that more of them share, such as their city, divides nothing


class ScoredOutlet(NamedTuple):
    outlet: Outlet
    score: float  # its restaurant's median
    predicted: bool  # whether that rests on any prediction


@dataclass(frozen=True, slots=True, eq=False)
class Area:
    name: str
    rnd: float | None  # None if it has no outlet
    outlets: int
    predicted: int  # outlets whose median rests on any prediction
    centre: tuple[float, float] | None  # longitude and latitude
    rings: tuple[Floats, ...]  # its outlines, each of shape (corners, 2)
    members: tuple[Outlet, ...]  # its outlets


def area_scores(
    scored: Sequence[ScoredOutlet], boundaries: Sequence[Boundary]
) -> tuple[list[Area], list[Outlet]]:
    """Return each area's mean score, highest first, and the outlets that are in no area.

    The areas are the `boundaries`, or else those that the outlets name, or else grid squares.
    """
    if not scored:
        return [], []
    outlets = [outlet for outlet, _, _ in scored]
    outlines: dict[str, list[Floats]] = {}
    if boundaries:
        names, outlines = _by_boundary(outlets, boundaries)
    elif _has_named_areas(outlets):
        spellings = {_key(outlet.area): outlet.area for outlet in reversed(outlets)}
        names = [spellings[_key(outlet.area)] for outlet in outlets]
    else:
        names, outlines = _by_square(outlets)
    members: dict[str, list[ScoredOutlet]] = {
        name: [] for name in [*outlines, *filter(None, names)]
    }
    for name, each in zip(names, scored, strict=True):
        if name:
            members[name].append(each)
    areas = (_area(name, inside, outlines.get(name, [])) for name, inside in members.items())
    outside = [outlet for outlet, name in zip(outlets, names, strict=True) if not name]
    return sorted(areas, key=lambda area: 1 if area.rnd is None else -area.rnd), outside


def _has_named_areas(outlets: Sequence[Outlet]) -> bool:
    """Whether the outlets' own area names divide them better than their coordinates would."""
    names = Counter(_key(outlet.area) for outlet in outlets if outlet.area)
    points = [outlet.point for outlet in outlets if outlet.point]
    if not names or len(set(points)) < 2:
        return bool(names)
    if 2 * len(points) < names.total() or 2 * names.total() < len(points):
        return len(points) < names.total()
    return max(names.values()) <= _MOSTLY * names.total()


def _area(name: str, inside: Sequence[ScoredOutlet], rings: Sequence[Floats]) -> Area:
    points = [outlet.point for outlet, _, _ in inside if outlet.point]
    centre = None
    if rings:
        outline = max(rings, key=lambda ring: np.ptp(ring, axis=0).prod())
        centre = tuple(((outline.min(axis=0) + outline.max(axis=0)) / 2).tolist())
    elif points:
        centre = tuple(np.median(points, axis=0).tolist())
    rnd = fmean(score for _, score, _ in inside) if inside else None
    predicted, members = sum(x.predicted for x in inside), tuple(x.outlet for x in inside)
    return Area(name, rnd, len(inside), predicted, centre, tuple(rings), members)


def _by_boundary(
    outlets: Sequence[Outlet], boundaries: Sequence[Boundary]
) -> tuple[list[str], dict[str, list[Floats]]]:
    """Place each outlet by its coordinates or, if these are in no area, by the area it names."""
    naming = _naming_property(boundaries, {_key(outlet.area) for outlet in outlets} - {""})
    outlines: dict[str, list[Floats]] = defaultdict(list)
    located = [at for at, outlet in enumerate(outlets) if outlet.point]
    points = np.array([outlets[at].point for at in located]).reshape(-1, 2)
    tree = shapely.STRtree(np.asarray(shapely.points(points)))
    found: dict[int, str] = {}
    for number, boundary in enumerate(boundaries, start=1):
        name = boundary.properties.get(naming) or f"Area {number}"
        outlines[name] += boundary.rings
        _, inside = tree.query(np.array(boundary.polygons), predicate="intersects")
        found |= {located[at]: name for at in inside}
    by_key = {_key(name): name for name in outlines}
    names = [found.get(at) or by_key.get(_key(each.area), "") for at, each in enumerate(outlets)]
    return names, outlines


def _naming_property(boundaries: Sequence[Boundary], named: set[str]) -> str:
    """Return the GeoJSON property that holds most outlets' area names, or else varies most."""
    values = {(key, _key(text)) for each in boundaries for key, text in each.properties.items()}
    matched = Counter(key for key, text in values if text in named)
    distinct = Counter(key for key, _ in values)
    return max(
        sorted(distinct),
        key=lambda key: (matched[key], "name" in key.lower() and distinct[key] > 1, distinct[key]),
        default="",
    )


def _by_square(outlets: Sequence[Outlet]) -> tuple[list[str], dict[str, list[Floats]]]:
    """Return each outlet's square, or "" if it has no coordinates, and the squares' outlines."""
    located: list[Point] = [outlet.point for outlet in outlets if outlet.point]
    distant = distant_points(located)  # these must not set the scale
    points = np.array([point for point in located if point not in distant])
    km = KM_PER_DEGREE * np.array([math.cos(math.radians(np.median(points[:, 1]))) + 1e-6, 1])
    extent = (np.ptp(np.quantile(points, [0.02, 0.98], axis=0), axis=0) * km).max()
    across = min(SQUARES_ACROSS, math.sqrt(len(points)) + 1)
    size = next((size for size in SQUARE_SIZES if size * across >= extent), SQUARE_SIZES[-1])
    side = size / km
    # Columns are lettered from west to east, and rows numbered from north to south.
    north_west = np.array([points[:, 0].min(), points[:, 1].max()]) + side * (-0.25, 0.25)
    steps = np.floor((np.array(located) - north_west) / side * (1, -1)).astype(int)
    names, outlines = {}, {}
    for point, (east, south) in zip(located, steps.tolist(), strict=True):
        x, y = centre = north_west + side * (east + 0.5, -south - 0.5)
        label = "Distant" if point in distant else f"{column_letter(east)}{south + 1}"
        names[point] = name = f"{label}: {size:g} km square at {y:.3f}, {x:.3f}"
        if name not in outlines:
            outlines[name] = [centre + side * _UNIT_SQUARE]
    return [names[outlet.point] if outlet.point else "" for outlet in outlets], outlines


def _key(area: str) -> str:
    """A spreadsheet turns the ZIP code 02134 into 2134, or 2134.0."""
    return "".join(words(area.removesuffix(".0"))).lstrip("0") or area
