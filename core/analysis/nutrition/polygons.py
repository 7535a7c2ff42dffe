"""Which points lie within outlines."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Bools, Floats

_EDGES_AT_ONCE = 128


def contains(rings: Sequence[Floats], points: Floats) -> Bools:
    """By the even-odd rule. Rings are closed. `points` are in order of y, so an edge meets few."""
    starts, ends = np.vstack([ring[:-1] for ring in rings]), np.vstack([ring[1:] for ring in rings])
    first, last = np.searchsorted(points[:, 1], np.sort([starts[:, 1], ends[:, 1]], axis=0))
    crossings = np.zeros(len(points), dtype=int)
    met = np.flatnonzero(last > first)
    for edges in np.array_split(met, len(met) // _EDGES_AT_ONCE + 1):
        counts = last[edges] - first[edges]
        edge = np.repeat(edges, counts)
        point = np.arange(len(edge)) + np.repeat(last[edges] - counts.cumsum(), counts)
        along, offset = ends[edge] - starts[edge], points[point] - starts[edge]
        np.add.at(crossings, point[offset[:, 0] < offset[:, 1] * along[:, 0] / along[:, 1]], 1)
    return crossings % 2 == 1
