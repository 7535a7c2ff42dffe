"""The shipped text -> places model: the mean of a dual encoder and a kernel ridge, calibrated.

One is trained for shelves and one for foods. Prediction needs only numpy.
"""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.common.storage import load_arrays, save_arrays
from core.models.places.dual_encoder import DualEncoder
from core.models.places.examples import PlaceExamples
from core.models.places.kernel_ridge import KernelRidge

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions


@dataclass(frozen=True)
class PlaceModel:
    dual: DualEncoder
    kernel: KernelRidge
    sharpness: float = 1.0  # the inverse of a softmax temperature: it never changes a ranking

    def predict(self, vectors: Floats) -> Floats:
        return shares((self.dual.predict(vectors) + self.kernel.predict(vectors)) ** self.sharpness)

    @classmethod
    def fit(cls, examples: PlaceExamples, options: "TrainingOptions") -> Self:
        return cls(DualEncoder.fit(examples, options), KernelRidge.fit(examples, options))

    def best_sharpness(self, vectors: Floats, counts: Ints) -> float:
        """The sharpness with the least cross-entropy on substances that were held out."""
        blend, truth = replace(self, sharpness=1.0).predict(vectors), shares(counts)
        candidates = np.arange(0.5, 3.5, 0.05)
        losses = [-(truth * np.log(shares(blend**power))).sum() for power in candidates]
        return round(float(candidates[np.argmin(losses)]), 2)

    def save(self, path: Path) -> None:
        arrays = vars(self.dual) | vars(self.kernel) | {"sharpness": np.array([self.sharpness])}
        save_arrays(path, arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        arrays = load_arrays(path)
        return cls(
            DualEncoder(*(arrays[field.name] for field in fields(DualEncoder))),
            KernelRidge(*(arrays[field.name] for field in fields(KernelRidge))),
            arrays["sharpness"].item(),
        )
