"""Intervals for a score that is never negative, by split conformal prediction.

They take the place of MINT's MC dropout (section III-D), which measures the network's doubt about
itself and not its error. Errors are taken between square roots, and in units of the error that a
log-linear model expects from the signs of doubt, so that a hard name gets a wider interval.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats

LEVEL = 0.95
_LEAST_ERROR = 0.02  # keeps the logarithm of a lucky hit from swaying the fit


@dataclass(frozen=True)
class Interval:
    coefficients: Floats  # of the logarithm of the half-width; the last is the intercept

    def bounds(self, predicted: Floats, error_features: Floats) -> Floats:
        """Low and high, on the last axis."""
        reach = np.exp(error_features @ self.coefficients[:-1] + self.coefficients[-1])
        return (np.sqrt(predicted)[:, None] + reach[:, None] * [-1, 1]).clip(0) ** 2

    @classmethod
    def fit(
        cls, predicted: Floats, error_features: Floats, actual: Floats, weights: Floats
    ) -> Self:
        """On items that the model was not taught."""
        errors = np.abs(np.sqrt(actual) - np.sqrt(predicted))
        design = np.column_stack([error_features, np.ones(len(errors))])
        root = np.sqrt(weights)
        logs = np.log(errors + _LEAST_ERROR)
        coefficients = np.linalg.lstsq(design * root[:, None], logs * root)[0]
        relative = errors / np.exp(design @ coefficients)
        level = min(LEVEL * (1 + 1 / len(errors)), 1)
        coefficients[-1] += np.log(
            np.quantile(relative, level, weights=weights, method="inverted_cdf")
        )
        return cls(coefficients)
