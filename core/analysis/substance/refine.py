"""Apply a substance's observations to its shelves and its foods."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.models.refinement.chosen_samples import effective_counts, effective_finds
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD, Place, PlaceKind
from core.vocabulary.shelves import SHELVES
from core.workspace.observations.tallies import ONE, Counts


@dataclass(frozen=True, slots=True)
class UpdateCounts:
    """What the Bayesian update is given. Row 0 holds finds and row 1 absences."""

    shelves: Floats  # (2, shelves)
    foods: Floats  # (2, foods)


def by_position(
    tallies: Mapping[Place, Counts], kind: PlaceKind, number: Callable[[Counts], float]
) -> Floats:
    """One number for each of FOODS or SHELVES. A place that is no longer listed is left out."""
    numbers = np.zeros(len(FOODS if kind == "food" else SHELVES))
    for place, counts in tallies.items():
        if place.kind == kind and (position := place.position) is not None:
            numbers[position] = number(counts)
    return numbers


def update_counts(
    tallies: Mapping[Place, Counts], foods: Floats, *, adulterant: bool
) -> UpdateCounts:
    """Weigh the team's results, and pass them between shelves and foods.

    `foods` is the prediction before any result. Results count as chosen samples, by their rate in
    each place. The exception is the thesis's case, an ingredient seen on shelves, where each
    product counts in full.

    A find in a food is a find on its shelf. An absence in a food clears only that food's part of
    the shelf. A find on a shelf is shared among its foods by how likely each was, and an absence
    there counts against them all.
    """

    def weights(kind: PlaceKind) -> tuple[Floats, Floats, Floats]:
        return (
            by_position(tallies, kind, lambda counts: counts.incident_weight / ONE),
            by_position(tallies, kind, lambda counts: counts.absent_weight / ONE),
            by_position(tallies, kind, lambda counts: counts.within_weight / ONE),
        )

    def by_shelf(values: Floats) -> Floats:
        return np.bincount(SHELF_OF_FOOD, values, len(SHELVES)).astype(float)

    part = foods / by_shelf(foods)[SHELF_OF_FOOD]
    food_finds, food_absent = effective_counts(*weights("food"))
    shelf_finds, shelf_absent = effective_counts(*weights("shelf"))
    own_shelves = (shelf_finds, shelf_absent) if adulterant else weights("shelf")[:2]
    finds_of_foods = by_shelf(food_finds)
    from_foods = effective_finds(finds_of_foods, finds_of_foods), by_shelf(food_absent * part)
    from_shelves = shelf_finds[SHELF_OF_FOOD] * part, shelf_absent[SHELF_OF_FOOD]
    return UpdateCounts(
        np.add(own_shelves, from_foods), np.add((food_finds, food_absent), from_shelves)
    )


def refine(
    shelves: Floats, foods: Floats, counts: UpdateCounts, similarity: Floats, models: Checkpoints
) -> tuple[Floats, Floats]:
    """The shares of shelves and of foods after the observations, given those before."""
    if not (counts.shelves.any() or counts.foods.any()):
        return shelves, foods
    shelf_profiles, food_profiles = models.profiles
    return (
        shelf_profiles.prior(shelves, similarity).posterior(*counts.shelves),
        food_profiles.prior(foods, similarity).posterior(*counts.foods),
    )
