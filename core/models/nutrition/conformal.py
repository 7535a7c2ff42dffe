"""Intervals for a score that is never negative, by split conformal prediction.

They replace MINT's MC dropout (section III-D), which measures the spread of the network's outputs
and not its error. Errors are measured between square roots, and divided by the error that a
log-linear model predicts, so that a hard name gets a wider interval.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats

LEVEL = 0.95
_ERROR_FLOOR = 0.02  # keeps the logarithm of a near-zero error from dominating the fit


@dataclass(frozen=True)
class ConformalInterval:
    """A 95% prediction interval whose width depends on the item's error features."""

    coefficients: Floats  # of the logarithm of the half-width; the last is the intercept

    def bounds(self, predicted: Floats, error_features: Floats) -> Floats:
        """Return (items, 2): the low and high ends around each prediction."""
        half_width = np.exp(error_features @ self.coefficients[:-1] + self.coefficients[-1])
        return (np.sqrt(predicted)[:, None] + half_width[:, None] * [-1, 1]).clip(0) ** 2

    @classmethod
    def fit(
        cls, predicted: Floats, error_features: Floats, actual: Floats, weights: Floats
    ) -> Self:
        """Fit to weighted items that the model was not trained on."""
        errors = np.abs(np.sqrt(actual) - np.sqrt(predicted))
        design = np.column_stack([error_features, np.ones(len(errors))])
        root = np.sqrt(weights)
        logs = np.log(errors + _ERROR_FLOOR)
        coefficients = np.linalg.lstsq(design * root[:, None], logs * root)[0]
        relative = errors / np.exp(design @ coefficients)
        level = min(LEVEL * (1 + 1 / len(errors)), 1)
        coefficients[-1] += np.log(
            np.quantile(relative, level, weights=weights, method="inverted_cdf")
        )
        return cls(coefficients)
