"""Kernel ridge regression from a text to the square roots of its shares.

It is not in the thesis. With a few thousand substances it generalises as well as a network and
errs differently, so the two together beat either. The Nyström method keeps the cost linear in the
number of examples.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, shares
from core.models.places.examples import PlaceExamples

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

ANCHORS = 4000
SHARPNESS = 3.0
RIDGE = 1.0
FLOOR = 3e-3  # no place is ruled out


@dataclass(frozen=True)
class KernelRidge:
    anchors: Floats
    coefficients: Floats
    mean: Floats

    def predict(self, vectors: Floats) -> Floats:
        roots = np.exp(SHARPNESS * (vectors @ self.anchors.T - 1)) @ self.coefficients + self.mean
        return shares(np.maximum(roots, FLOOR) ** 2)

    @classmethod
    def fit(cls, examples: PlaceExamples, options: "TrainingOptions") -> Self:
        import torch

        from core.models.common.fitting import to_numpy

        device = options.start()
        inputs, roots, weights = (
            torch.as_tensor(array, dtype=torch.float32, device=device)
            for array in (examples.vectors, np.sqrt(examples.targets), examples.weights[:, None])
        )
        drawn = torch.multinomial(weights[:, 0].cpu(), min(ANCHORS, len(inputs)))
        anchors = inputs[drawn].half().float()  # as they will be stored

        def kernel(vectors: torch.Tensor) -> torch.Tensor:
            return torch.exp(SHARPNESS * (vectors @ anchors.T - 1))

        identity = torch.eye(len(anchors), device=device)
        # The jitter keeps the coefficients small enough for float16 when two anchors nearly meet.
        factor = torch.linalg.cholesky(kernel(anchors) + 0.02 * identity, upper=True)
        features = torch.linalg.solve_triangular(factor, kernel(inputs), upper=True, left=False)
        features *= weights.sqrt()
        mean = roots.mean(dim=0)
        solution = torch.cholesky_solve(
            features.T @ (weights.sqrt() * (roots - mean)),
            torch.linalg.cholesky(features.T @ features + RIDGE * identity),
        )
        coefficients = torch.linalg.solve_triangular(factor, solution, upper=True)
        return cls(to_numpy(anchors), to_numpy(coefficients), to_numpy(mean))
