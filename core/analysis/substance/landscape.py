"""The map of substances, and where a new one falls on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from core.analysis.substance.answer import is_far
from core.analysis.substance.evidence import likeness
from core.analysis.substance.identify import Subject
from core.arrays import Floats, largest
from core.models.checkpoints import Checkpoints
from core.vocabulary.shelves import SHELVES

if TYPE_CHECKING:
    from core.analysis.food.answer import HazardShare

NEAREST = 8
NO_RECORD = "no record"
STATUSES = (NO_RECORD, "declared only", "reported only", "declared and reported")
UNDECLARED = "not on labels"


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a query lies on the map, and the substances that are most like it."""

    x: float
    y: float
    nearest: tuple[int, ...]  # rows of the map
    far: bool


def map_points(models: Checkpoints, layout: str) -> pd.DataFrame:
    """Return each substance's coordinates, kind, aisle and counts, in the vocabulary's order."""
    records = models.records
    aisles, aisle_of_shelf = np.unique([shelf.aisle for shelf in SHELVES], return_inverse=True)
    by_aisle = records.declared @ np.eye(len(aisles), dtype=np.float32)[aisle_of_shelf]
    declared, reported = records.products > 0, records.incidents > 0
    return pd.DataFrame(
        {
            "substance": [substance.name for substance in models.substances],
            "x": models.atlas.layouts[layout][:, 0],
            "y": models.atlas.layouts[layout][:, 1],
            # Kinds are learned from labels, and would call a pesticide with no record an additive.
            "kind": np.where(declared | reported, models.atlas.kinds, NO_RECORD),
            "aisle": np.where(declared, aisles[by_aisle.argmax(axis=1)], UNDECLARED),
            "status": np.array(STATUSES)[declared + 2 * reported],
            "declared": records.products,
            "reported": records.incidents,
        }
    )


def hazard_shares(hazards: Iterable["HazardShare"], models: Checkpoints) -> Floats:
    """Return each substance's predicted share of a food's notifications, 0 where it has none.

    A family's share goes to the family's own point or, if the vocabulary lacks one, to the member
    that was reported most in this food.
    """
    shares = np.zeros(len(models.substances))
    for hazard in hazards:
        standing = (hazard.substance, *(each.substance for each in hazard.members))
        positions = (models.substances.position(each.id) for each in standing)
        if (at := next((each for each in positions if each is not None), None)) is not None:
            shares[at] += hazard.probability
    return shares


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
