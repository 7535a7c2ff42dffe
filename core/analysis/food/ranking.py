"""The predicted hazards of many readings at once, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from core.analysis.food.imports import imported_counts
from core.analysis.food.record import (
    FoodHistory,
    FoodRecord,
    combined_record,
    food_history,
    food_record,
    rising_pairs,
    rising_periods,
)
from core.arrays import Floats, Ints
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.models.hazards.features import HazardFeatures
from core.models.hazards.model import HazardModel, Ranker
from core.models.hazards.packaging import PackagingHazards
from core.models.hazards.products import known_products
from core.vocabulary.foods import Food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substance


@dataclass(frozen=True)
class PreparedRanker:
    """What every question to one set of models shares."""

    models: Checkpoints
    evidence: HazardFeatures
    ranker: Ranker
    _records: dict[int, FoodRecord] = field(default_factory=dict)

    @cached_property
    def rising(self) -> set[tuple[int, int]]:
        """The positions of each food and hazard family whose reports are rising."""
        return rising_pairs(self.evidence.reports)

    def record(self, foods: Sequence[Food]) -> FoodRecord:
        positions = [FOOD_POSITION[food.id] for food in foods]
        for at in set(positions) - self._records.keys():
            self._records[at] = food_record(at, self.models, self.evidence)
        return combined_record([self._records[at] for at in positions])


@lru_cache(maxsize=2)  # an import gives new `models`, never changed ones
def prepared_ranker(models: Checkpoints) -> PreparedRanker:
    model = models.model(HazardModel.load)
    evidence = HazardFeatures(model.basis, imported_counts(models), models.text_embeddings)
    return PreparedRanker(models, evidence, model.ranker)


@dataclass(frozen=True)
class HazardMatrix:
    hazards: Ints  # (hazards,): the families' positions in `models.substances`
    kinds: Ints  # (hazards,): positions in core.models.hazards.hazard_kinds.KINDS
    probabilities: Floats  # (readings, hazards): predicted share of notifications
    reported: Ints  # (readings, hazards): notifications in the reading's foods, from any origin


def hazard_matrix(
    queries: Sequence[tuple[FoodReading, str | None]], models: Checkpoints
) -> HazardMatrix:
    """A row for each reading and origin. It is zero for an unsure reading or for no food.

    A blend's row is the mean of its foods' shares, and the sum of their notifications.
    """
    prepared, packaging = prepared_ranker(models), models.model(PackagingHazards.load)
    evidence, (of_packaging, packaging_kinds) = prepared.evidence, packaging.hazards
    hazards = np.union1d(evidence.hazards, of_packaging)
    in_food, in_packaging = (np.searchsorted(hazards, h) for h in (evidence.hazards, of_packaging))
    kinds = np.zeros(len(hazards), dtype=int)
    kinds[in_packaging], kinds[in_food] = packaging_kinds, evidence.kinds
    probabilities = np.zeros((len(queries), len(hazards)), dtype=np.float32)
    reported = np.zeros(probabilities.shape, dtype=np.int32)
    rows = [
        (row, replace(product, origin=origin))
        for row, (reading, origin) in enumerate(queries)
        for product in known_products(reading)
    ]
    predicted = prepared.ranker.shares(evidence, [product for _, product in rows])
    for (row, product), values in zip(rows, predicted, strict=True):
        probabilities[row, in_food] += values / len(queries[row][0].foods)
        reported[row, in_food] += evidence.counts[product.food].astype(np.int32)
    for row, (reading, _) in enumerate(queries):
        if reading.kind == "packaging":
            record = packaging.record(reading.forms)
            probabilities[row, in_packaging] = record.probabilities
            reported[row, in_packaging] = record.reported
    return HazardMatrix(hazards, kinds, probabilities, reported)


def record_of(food: Food, models: Checkpoints) -> FoodRecord:
    """What has been reported in one food: by origin, with last years, references and fraud."""
    return prepared_ranker(models).record([food])


def history(food: Food, hazard: Substance | None, models: Checkpoints) -> FoodHistory:
    """The food's notifications by year and origin: all, or those that name the family `hazard`."""
    position = models.substances.position(hazard.id) if hazard else None
    return food_history(FOOD_POSITION[food.id], position, models, prepared_ranker(models).evidence)


def rising_years(models: Checkpoints) -> tuple[int, int]:
    """The first years of the two periods that are compared to flag a rise."""
    return rising_periods(prepared_ranker(models).evidence.reports)
