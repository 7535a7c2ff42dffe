"""The map of substances, and where a new one falls on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely

from core.analysis.substance.answer import is_far
from core.analysis.substance.evidence import likeness
from core.analysis.substance.identify import Subject
from core.arrays import Bools, largest
from core.models.checkpoints import Checkpoints
from core.vocabulary.shelves import SHELVES

NEAREST = 8
STATUSES = ("no record", "declared only", "reported only", "declared and reported")
UNDECLARED = "not on labels"


@dataclass(frozen=True, slots=True)
class Placement:
    x: float
    y: float
    nearest: tuple[int, ...]  # rows of the map
    far: bool


def map_points(models: Checkpoints, layout: str) -> pd.DataFrame:
    """One row a substance, in the vocabulary's order."""
    records = models.records
    aisles, aisle_of_shelf = np.unique([shelf.aisle for shelf in SHELVES], return_inverse=True)
    by_aisle = records.declared @ np.eye(len(aisles), dtype=np.float32)[aisle_of_shelf]
    declared, reported = records.products > 0, records.incidents > 0
    return pd.DataFrame(
        {
            "substance": [substance.name for substance in models.substances],
            "x": models.atlas.layouts[layout][:, 0],
            "y": models.atlas.layouts[layout][:, 1],
            "kind": models.atlas.kinds,
            "aisle": np.where(declared, aisles[by_aisle.argmax(axis=1)], UNDECLARED),
            "status": np.array(STATUSES)[declared + 2 * reported],
            "declared": records.products,
            "reported": records.incidents,
        }
    )


def enclosed(points: pd.DataFrame, corners: Sequence[Sequence[float]]) -> Bools:
    """Which points are inside a lasso with these corners."""
    if len(corners) < 3:
        return np.zeros(len(points), dtype=bool)
    return shapely.contains_xy(shapely.Polygon(corners), points["x"], points["y"])


def place_on_map(subject: Subject, models: Checkpoints, layout: str) -> Placement | None:
    """A known substance's own point, or a point among a new one's neighbours. Nothing moves."""
    if subject.vector is None:
        return None
    points = models.atlas.layouts[layout]
    similarity = likeness(subject, models)
    nearest = [at for at in largest(similarity, NEAREST + 1).tolist() if at != subject.position]
    nearest = nearest[:NEAREST]
    if subject.position is not None:
        x, y = points[subject.position]
    else:
        # Neighbours can lie in two clusters, and their mean in the gap between, so start from the
        # most central of them and move only a little.
        around, weights = points[nearest], np.exp(10 * similarity[nearest])
        distances = np.linalg.norm(around[:, None] - around, axis=-1)
        x, y = around[np.argsort(distances[np.argmin(distances @ weights)])[:3]].mean(axis=0)
    far = is_far(subject, subject.similarity(models))
    return Placement(float(x), float(y), tuple(nearest), far)
