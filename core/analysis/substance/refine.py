"""Apply a substance's observations to its shelves and its foods."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD, Place
from core.vocabulary.shelves import SHELVES
from core.workspace.observations.tallies import ONE, Counts


@dataclass(frozen=True, slots=True)
class Tally:
    """Observations by place. Row 0 counts the present ones, and row 1 the absent."""

    shelves: Floats
    foods: Floats

    @classmethod
    def of(cls, by_place: Mapping[Place, Counts], *, weighted: bool) -> Self:
        """Weighted, it counts independent samples. A place that no longer exists is left out."""
        tally = cls(np.zeros((2, len(SHELVES))), np.zeros((2, len(FOODS))))
        for place, counts in by_place.items():
            if (position := place.position) is not None:
                side = tally.shelves if place.kind == "shelf" else tally.foods
                side[0, position] = counts.present_weight / ONE if weighted else counts.present
                side[1, position] = counts.absent_weight / ONE if weighted else counts.absent
        return tally


def shared(tally: Tally, foods: Floats) -> Tally:
    """The tally with evidence passed between shelves and foods, given the prediction for foods.

    A find in a food is a find on its shelf. An absence in a food clears only that food's part of
    the shelf. A find on a shelf is shared among its foods by how likely each was, and an absence
    there counts against them all.
    """

    def by_shelf(values: Floats) -> Floats:
        return np.bincount(SHELF_OF_FOOD, values, len(SHELVES)).astype(float)

    part = foods / by_shelf(foods)[SHELF_OF_FOOD]
    present, absent = tally.foods
    on_shelves = tally.shelves + np.stack([by_shelf(present), by_shelf(absent * part)])
    present, absent = tally.shelves[:, SHELF_OF_FOOD]
    return Tally(on_shelves, tally.foods + np.stack([present * part, absent]))


def refine(
    shelves: Floats, foods: Floats, tally: Tally, similarity: Floats, models: Checkpoints
) -> tuple[Floats, Floats]:
    """The two distributions after the observations."""
    if not (tally.shelves.any() or tally.foods.any()):
        return shelves, foods
    tally = shared(tally, foods)
    shelf_profiles, food_profiles = models.profiles
    return (
        shelf_profiles.prior(shelves, similarity).posterior(*tally.shelves),
        food_profiles.prior(foods, similarity).posterior(*tally.foods),
    )
