"""The mean of restaurants' medians in each area (MINT, section IV-C), and where to draw it."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import fmean
from typing import NamedTuple

import numpy as np
import shapely

from core.arrays import Floats
from core.sources.menus import Outlet
from core.sources.menus.boundaries import Boundary
from core.sources.tables.cells import column_letter
from core.vocabulary.tables import words

KM_PER_DEGREE = 111.2
SQUARE_SIZES = (0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # km
SQUARES_ACROSS = 16
STRAY_DEGREES = 5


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
    rings: tuple[Floats, ...]


def area_scores(scored: Sequence[ScoredOutlet], boundaries: Sequence[Boundary]) -> list[Area]:
    """Return each area's mean score, highest first.

    The areas are the `boundaries`, or else those that the outlets name, or else grid squares.
    """
    if not scored:
        return []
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
    return sorted(areas, key=lambda area: 1 if area.rnd is None else -area.rnd)


def swapped_outlets(outlets: Sequence[Outlet]) -> set[Outlet]:
    """Return the outlets that lie among the others only if their coordinates are exchanged."""
    located = [outlet for outlet in outlets if outlet.point]
    if len(located) < 3:
        return set()
    points = np.array([outlet.point for outlet in located])
    centre = np.median(points, axis=0)
    distances, if_swapped = (np.abs(x - centre).max(axis=1) for x in (points, points[:, ::-1]))
    is_swapped = (distances > STRAY_DEGREES + 5 * np.median(distances)) & (
        if_swapped < distances / 5
    )
    return set(compress(located, is_swapped))


def _has_named_areas(outlets: Sequence[Outlet]) -> bool:
    """One name for all, such as their city, tells less than their coordinates do."""
    names, points = {_key(x.area) for x in outlets}, {x.point for x in outlets}
    return any(names) and (len(names) > 1 or None in points or len(points) == 1)


def _area(name: str, inside: Sequence[ScoredOutlet], rings: Sequence[Floats]) -> Area:
    points = [outlet.point for outlet, _, _ in inside if outlet.point]
    centre = None
    if rings:
        outline = max(rings, key=lambda ring: np.ptp(ring, axis=0).prod())
        centre = tuple(((outline.min(axis=0) + outline.max(axis=0)) / 2).tolist())
    elif points:
        centre = tuple(np.median(points, axis=0).tolist())
    rnd = fmean(score for _, score, _ in inside) if inside else None
    return Area(
        name, rnd, len(inside), sum(predicted for _, _, predicted in inside), centre, tuple(rings)
    )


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
    points = np.array([outlet.point for outlet in outlets])
    km = KM_PER_DEGREE * np.array([math.cos(math.radians(np.median(points[:, 1]))) + 1e-6, 1])
    # A stray point must not set the scale.
    extent = (np.ptp(np.quantile(points, [0.02, 0.98], axis=0), axis=0) * km).max()
    across = min(SQUARES_ACROSS, math.sqrt(len(points)))
    size = next((size for size in SQUARE_SIZES if size * across >= extent), SQUARE_SIZES[-1])
    side = size / km
    corners = np.floor(points / side) * side
    # Letters run from west to east, and numbers from north to south.
    steps = np.rint(np.abs(corners - (corners[:, 0].min(), corners[:, 1].max())) / side).astype(int)
    names = [
        f"{column_letter(east)}{south + 1}: {size:g} km square at {y:.3f}, {x:.3f}"
        for (east, south), (x, y) in zip(steps.tolist(), corners + side / 2, strict=True)
    ]
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * side
    return names, {name: [corner + square] for name, corner in zip(names, corners, strict=True)}


def _key(area: str) -> str:
    """A spreadsheet turns the ZIP code 02134 into 2134, or 2134.0."""
    return "".join(words(area.removesuffix(".0"))).lstrip("0") or area
