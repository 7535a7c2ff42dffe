"""Predict where a substance occurs from its text (thesis chapter 6, Eq. 6.1-6.3).

A place is a shelf or a food, and one model is trained for each. It averages the thesis's dual
encoder with a kernel ridge regression, and is calibrated by one temperature.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.common.network import Network
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.places.dual_encoder import DualEncoder
from core.models.places.kernel_ridge import KernelRidge

_LAYERS = (("hidden", "hidden_bias"), ("output", None))


@dataclass(frozen=True)
class PlaceModel:
    """The calibrated mean of a dual encoder and a kernel ridge regression."""

    dual: DualEncoder
    kernel: KernelRidge
    sharpness: float = 1.0  # the inverse of a softmax temperature: it never changes a ranking

    def predict(self, vectors: Floats) -> Floats:
        """Map sentence embeddings (..., features) to shares (..., places) that sum to one."""
        return shares((self.dual.predict(vectors) + self.kernel.predict(vectors)) ** self.sharpness)

    def best_sharpness(self, vectors: Floats, counts: Ints) -> float:
        """Return the sharpness with the least cross-entropy on held-out substances.

        `vectors` is (substances, features), and `counts` is (substances, places).
        """
        blend, truth = replace(self, sharpness=1.0).predict(vectors), shares(counts)
        candidates = np.arange(0.5, 3.5, 0.05)
        losses = [-(truth * np.log(shares(blend**power))).sum() for power in candidates]
        return round(float(candidates[np.argmin(losses)]), 2)

    def to_arrays(self) -> dict[str, Floats]:
        """Return every weight under its stored name."""
        dual = self.dual.network.to_arrays(_LAYERS) | {"places": self.dual.places}
        return dual | vars(self.kernel) | {"sharpness": np.array([self.sharpness])}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        """Rebuild the model from what `to_arrays` returned."""
        return cls(
            DualEncoder(Network.from_arrays(arrays, _LAYERS), arrays["places"]),
            KernelRidge(arrays["anchors"], arrays["coefficients"], arrays["mean"]),
            arrays["sharpness"].item(),
        )


class _StoredPlaceModel(PlaceModel, StoredModel):
    def save(self, folder: Path) -> None:
        save_arrays(folder / self.FILES[0], self.to_arrays())

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.from_arrays(load_arrays(folder / cls.FILES[0]))


class SubstanceShelfModel(_StoredPlaceModel):
    """Predicts the share of a substance's products that is on each of `SHELVES`."""

    FILES = ("shelf_model.safetensors",)


class SubstanceFoodModel(_StoredPlaceModel):
    """Predicts the share of a substance's incidents that is in each of `FOODS`."""

    FILES = ("food_model.safetensors",)
