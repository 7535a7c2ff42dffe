"""Apply a substance's observations to its shelves and its foods."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD
from core.vocabulary.shelves import SHELVES
from core.workspace.observations import Observation


@dataclass(frozen=True, slots=True)
class Tally:
    """Observations by place. Row 0 counts the present ones, and row 1 the absent."""

    shelves: Floats
    foods: Floats

    @classmethod
    def of(cls, observations: Iterable[Observation]) -> Self:
        tally = cls(np.zeros((2, len(SHELVES))), np.zeros((2, len(FOODS))))
        for each in observations:
            if (position := each.place.position) is not None:
                counts = tally.shelves if each.place.kind == "shelf" else tally.foods
                counts[int(not each.present), position] += 1
        return tally


def refine(
    shelves: Floats, foods: Floats, tally: Tally, similarity: Floats, models: Checkpoints
) -> tuple[Floats, Floats]:
    """The two distributions after the observations, with evidence passed between them.

    A find in a food is a find on its shelf. An absence in a food clears only that food's part of
    the shelf. A find on a shelf is shared among its foods by how likely each was, and an absence
    there counts against them all.
    """
    if not (tally.shelves.any() or tally.foods.any()):
        return shelves, foods

    def by_shelf(values: Floats) -> Floats:
        return np.bincount(SHELF_OF_FOOD, values, len(SHELVES)).astype(float)

    part = foods / by_shelf(foods)[SHELF_OF_FOOD]
    present, absent = tally.foods
    on_shelves = tally.shelves + np.stack([by_shelf(present), by_shelf(absent * part)])
    present, absent = tally.shelves[:, SHELF_OF_FOOD]
    in_foods = tally.foods + np.stack([present * part, absent])
    shelf_profiles, food_profiles = models.profiles
    return (
        shelf_profiles.prior(shelves, similarity).posterior(*on_shelves),
        food_profiles.prior(foods, similarity).posterior(*in_foods),
    )
