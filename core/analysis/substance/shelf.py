"""The reverse question (thesis 5.1): which substances are likely on a shelf?"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from core.arrays import Floats, largest, shares
from core.models.checkpoints import Checkpoints
from core.models.refinement.forecast import FOOD_SHRINKAGE
from core.vocabulary.places import SHELF_OF_FOOD, SHELF_POSITION, resolve_place
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance
from core.workspace.reviews.store import Panel


@dataclass(frozen=True, slots=True)
class ShelfIngredient:
    substance: Substance
    declared: int  # products on this shelf that list it
    share: float  # of all the products that list it


@dataclass(frozen=True, slots=True)
class ShelfHazard:
    substance: Substance
    probability: float  # predicted share of the hazards reported in this shelf's foods
    reported: int


@dataclass(frozen=True, slots=True)
class ShelfAnswer:
    """The typical ingredients and the likely hazards of one shelf."""

    shelf: str
    ingredients: tuple[ShelfIngredient, ...]  # the most characteristic first
    hazards: tuple[ShelfHazard, ...]  # empty if no food is mostly sold here
    reviews: Mapping[str, Panel] = field(default_factory=dict, hash=False)  # by substance id


def answer_shelf(name: str, models: Checkpoints) -> ShelfAnswer:
    shelf = resolve_place(f"shelf:{name}").id
    position, records, substances = SHELF_POSITION[shelf], models.records, models.substances
    declared = records.declared[:, position]
    share = declared / np.maximum(records.products, 1)
    reported = records.reported[:, position == SHELF_OF_FOOD].sum(axis=1)
    predicted = shares(_expected_incidents(models)[:, position])  # Bayes' rule
    return ShelfAnswer(
        shelf,
        tuple(
            ShelfIngredient(substances[at], int(declared[at]), float(share[at]))
            # By count alone, every shelf would be salt, sugar and water.
            for at in largest(declared * share, int(np.count_nonzero(declared)))
        ),
        tuple(
            ShelfHazard(substances[at], float(predicted[at]), int(reported[at]))
            for at in largest(predicted, int(np.count_nonzero(predicted)))
        ),
    )


@lru_cache(maxsize=1)
def _expected_incidents(models: Checkpoints) -> Floats:
    """Each hazard's incidents, spread over the shelves of its predicted foods."""
    records = models.records
    hazards = np.flatnonzero(records.incidents)
    foods = FOOD_SHRINKAGE.apply(
        models.food_model.predict(models.text_embeddings[hazards]), records.reported[hazards]
    )
    expected = np.zeros((records.size, len(SHELVES)))
    expected[hazards] = (
        records.incidents[hazards, None] * foods @ np.eye(len(SHELVES))[SHELF_OF_FOOD]
    )
    return expected
