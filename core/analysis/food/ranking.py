"""The predicted hazards of many readings at once, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.food import _prepare
from core.analysis.food.record import FoodRecord
from core.arrays import Floats, Ints
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.models.hazards.features import Product
from core.models.hazards.model import BATCH, features
from core.vocabulary.foods import Food
from core.vocabulary.places import FOOD_POSITION


@dataclass(frozen=True)
class HazardMatrix:
    hazards: Ints  # (hazards,): positions in `models.substances`
    kinds: Ints  # (hazards,): positions in core.models.hazards.hazard_kinds.KINDS
    probabilities: Floats  # (readings, hazards): predicted share of notifications
    reported: Ints  # (readings, hazards): notifications in the reading's foods, from any origin


def hazard_matrix(
    queries: Sequence[tuple[FoodReading, str | None]], models: Checkpoints
) -> HazardMatrix:
    """A row for each reading and origin. It is zero for an unsure reading or for no food."""
    prepared = _prepare(models)
    evidence = prepared.evidence
    probabilities = np.zeros((len(queries), len(evidence.hazards)), dtype=np.float32)
    reported = np.zeros(probabilities.shape, dtype=np.int32)
    rows = [
        (row, Product(reading.text, origin, FOOD_POSITION[food.id]))
        for row, (reading, origin) in enumerate(queries)
        for food in reading.foods
    ]
    for start in range(0, len(rows), BATCH):
        batch = [product for _, product in rows[start : start + BATCH]]
        predicted = prepared.ranker.predict(features(evidence, batch, evidence.sides(batch)))
        for (row, product), values in zip(rows[start : start + BATCH], predicted, strict=True):
            probabilities[row] += values / len(queries[row][0].foods)
            reported[row] += evidence.counts[product.food].astype(np.int32)
    return HazardMatrix(evidence.hazards, evidence.kinds, probabilities, reported)


def record_of(food: Food, models: Checkpoints) -> FoodRecord:
    """What has been reported in one food: by origin, with last years, references and fraud."""
    return _prepare(models).record(FOOD_POSITION[food.id])
