"""How well each layout of the map keeps a substance's nearest neighbours near it."""

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from core.arrays import Floats, Ints
from core.models.atlas.model import Atlas
from core.models.atlas.train import _map_vectors
from core.models.common.metrics import mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role
from core.models.training_context import TrainingContext

SAMPLE = 1000
NEIGHBOURS = 10
NEARBY = 100


def nearest_rows(points: Floats, rows: Ints, count: int) -> Ints:
    """Return the `count` nearest other points of each of `rows`, nearest first (rows, count)."""
    distances = cdist(points[rows], points)
    distances[np.arange(len(rows)), rows] = np.inf
    return np.argsort(distances, axis=1)[:, : min(count, len(points) - 1)]


def share_kept(true: Ints, on_map: Ints) -> Floats:
    """Return, for each row, the share of its `true` neighbours that are among those `on_map`."""
    return (true[:, :, None] == on_map[:, None, :]).any(axis=2).mean(axis=1)


def run(context: TrainingContext) -> Result:
    """Score the trained layouts, and a linear projection, on a seeded sample of substances."""
    vectors = _map_vectors(context)
    rows = np.random.default_rng(0).permutation(len(vectors))[:SAMPLE]
    true = nearest_rows(vectors, rows, NEIGHBOURS)

    def row(name: str, role: Role, points: Floats) -> ResultRow:
        on_map = nearest_rows(points, rows, NEARBY)
        scores = {
            f"Among the nearest {count}": mean_score(share_kept(true, on_map[:, :count]))
            for count in (NEIGHBOURS, NEARBY)
        }
        return ResultRow(name, role, scores)

    linear = PCA(2, svd_solver="full").fit_transform(vectors)
    layouts = Atlas.load(context.folder).layouts
    table = ResultTable(
        "Neighbours kept",
        [
            row("Principal components", "baseline", linear),
            *(row(name, "ours", points) for name, points in layouts.items()),
        ],
        f"{len(rows):,} substances drawn at random, with neighbours among all {len(vectors):,}. "
        "The layouts are the map's own, so nothing is held out. True neighbours are taken in the "
        "vectors that were laid out, which join a substance's text with where it occurs.",
    )
    return Result(
        "The map",
        f"A flat map cannot keep every distance. Of the {NEIGHBOURS} substances most like a given "
        "one, what share is also among its nearest on the map?",
        [table],
    )
