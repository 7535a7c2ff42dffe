"""Tell the description of an adulterant from that of an ingredient. This is not in the thesis.

The foods in "a mould toxin of stored maize" put it nearest to ingredients, so a vote of its
neighbours takes it for one. A logistic regression responds to the word "toxin" instead.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel

FILE = "text_food_adulterant.safetensors"


@dataclass(frozen=True)
class AdulterantClassifier(StoredModel):
    """A logistic regression on sentence embeddings."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    weights: Floats  # (features,)
    bias: Floats  # (1,)

    def probability(self, vector: Floats) -> float:
        """Return the probability that a substance is reported more often than it is declared."""
        return float(1 / (1 + np.exp(-(vector @ self.weights + self.bias[0]))))

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_arrays(folder / FILE))
