"""Predict where a substance occurs from its text (thesis chapter 6, Eq. 6.1-6.3).

A place is a shelf or a food, and one model is trained for each. Both build on the thesis's dual
encoder, and are calibrated by one temperature. The food model has few substances to learn from, and
averages it with a kernel ridge regression. The shelf model is an ensemble of dual encoders that
also read the words and classes of a substance's name.
"""

from collections.abc import Iterable, Mapping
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
from core.models.places.name_features import NameEmbeddings

_LAYERS = (("hidden", "hidden_bias"), ("output", None))


@dataclass(frozen=True)
class PlaceModel:
    """A calibrated dual encoder, averaged with a kernel ridge regression if it has one."""

    dual: DualEncoder
    kernel: KernelRidge | None = None
    sharpness: float = 1.0  # the inverse of a softmax temperature: it never changes a ranking
    names: NameEmbeddings | None = None  # if the dual encoder reads names as well

    def predict(self, vectors: Floats, names: Floats | None = None) -> Floats:
        """Map sentence embeddings (..., features) to shares (..., places) that sum to one.

        `names` (..., dimensions) are from `self.names`. Leave them out for a text with no name.
        """
        blend = self.dual.predict(self.dual_inputs(vectors, names))
        if self.kernel:
            blend = blend + self.kernel.predict(vectors)
        return shares(blend**self.sharpness)

    def dual_inputs(self, vectors: Floats, names: Floats | None) -> Floats:
        """Return what the dual encoder takes, from the arguments of `predict`."""
        if not self.names:
            return vectors
        if names is None:
            names = np.zeros((*vectors.shape[:-1], self.names.vectors.shape[1]), vectors.dtype)
        return np.concatenate([vectors, names], axis=-1)

    def known_names(self, positions: Iterable[int]) -> Floats | None:
        """Return the argument `names` of `predict` for substances of the vocabulary."""
        return self.names.of_known(positions) if self.names else None

    def best_sharpness(self, vectors: Floats, counts: Ints, names: Floats | None = None) -> float:
        """Return the sharpness with the least cross-entropy on held-out substances.

        `counts` is (substances, places), and the other arguments are those of `predict`.
        """
        blend, truth = replace(self, sharpness=1.0).predict(vectors, names), shares(counts)
        candidates = np.arange(0.5, 3.5, 0.05)
        losses = [-(truth * np.log(shares(blend**power))).sum() for power in candidates]
        return round(float(candidates[np.argmin(losses)]), 2)

    def to_arrays(self) -> dict[str, Floats]:
        """Return every weight under its stored name."""
        return {
            **self.dual.network.to_arrays(_LAYERS),
            "places": self.dual.places,
            "sharpness": np.array([self.sharpness]),
            **(vars(self.kernel) if self.kernel else {}),
            **(self.names.to_arrays() if self.names else {}),
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> Self:
        """Rebuild the model from what `to_arrays` returned."""
        kernel = None
        if "anchors" in arrays:
            kernel = KernelRidge(arrays["anchors"], arrays["coefficients"], arrays["mean"])
        return cls(
            DualEncoder(Network.from_arrays(arrays, _LAYERS), arrays["places"]),
            kernel,
            arrays["sharpness"].item(),
            NameEmbeddings.from_arrays(arrays) if "name_vectors" in arrays else None,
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
