"""A logistic regression from a reading's features to the probability that it is right."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.arrays import sigmoid
from core.models.common.stored_model import StoredModel
from core.models.food_confidence.features import reading_features
from core.models.food_reader.lexicon import Lexicon
from core.models.food_reader.model import RankedName

FILE = "food_confidence.parquet"
INTERCEPT = "intercept"


@dataclass(frozen=True)
class FoodConfidence(StoredModel):
    """Give it to `FoodReader.read` as `estimator` when there is a user to ask."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    weights: Mapping[str, float]  # by feature name, and INTERCEPT

    def probability(self, ranked: RankedName, lexicon: Lexicon) -> float:
        """The probability that the best guess, which must exist, is right."""
        features = reading_features(ranked, lexicon) | {INTERCEPT: 1}
        logit = sum(value * self.weights.get(name, 0) for name, value in features.items())
        return float(sigmoid(np.array(logit)))

    def save(self, folder: Path) -> None:
        table = pa.table({"feature": list(self.weights), "weight": list(self.weights.values())})
        pq.write_table(table, folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            columns = file.read(use_threads=False).to_pydict()
        return cls(dict(zip(columns["feature"], columns["weight"], strict=True)))
