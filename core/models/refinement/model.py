"""Bayesian refinement of a predicted distribution from observations.

This replaces the thesis's diag(w) update (chapter 7, kept in `diagonal.py`), which depends on the
order of the observations and cannot use an absence.

The substance behaves like one of K similar substances; we know neither which nor how closely. If
it is like substance k with concentration c, its rate in place p has the prior
Gamma(c * profile[k, p], c). A find is a Poisson count of one there, in one unit of exposure for
every place. An absence is exposure for its own place alone, with no count. The posterior is
conjugate and depends only on totals, so order cannot matter. Observations also change which k is
likely, and that is what moves related places.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares, softmax

CONCENTRATIONS = (3.0, 9.0, 27.0, 81.0)  # how many finds the prior is worth
OWN_SHARE = 0.5  # of the prediction in each profile, so that no place is ruled out
ABSENCE = 4.0  # a first absence lowers its place by about a quarter; no data here can tune this


@dataclass(frozen=True, slots=True)
class Mixture:
    weights: Floats  # (components,)
    shapes: Floats  # (components, places)
    rates: Floats  # (components,)

    @classmethod
    def around(cls, prediction: Floats, profiles: Floats, weights: Floats) -> Self:
        """A prior that varies as `profiles` do, and whose mean is `prediction`."""
        prediction = prediction.astype(np.float64) + 1e-12
        weights = shares(weights.astype(np.float64))
        profiles = (1 - OWN_SHARE) * profiles + OWN_SHARE * prediction
        for _ in range(6):  # iterative proportional fitting
            profiles = shares(profiles)
            profiles *= prediction / (weights @ profiles)
        return cls(
            shares(np.tile(weights, len(CONCENTRATIONS))),
            np.concatenate([each * profiles for each in CONCENTRATIONS]),
            np.repeat(CONCENTRATIONS, len(weights)),
        )

    def posterior(self, present: Floats, absent: Floats) -> Floats:
        """Expected share of each place, given counts of present and absent results."""
        cleared, rates = np.flatnonzero(absent), self.rates + present.sum()
        shapes = self.shapes + present
        shapes[:, cleared] /= 1 + ABSENCE * absent[cleared] / rates[:, None]
        return shares(softmax(self.log_weights(present, absent)) / rates @ shapes)

    def log_weights(self, present: Floats, absent: Floats) -> Floats:
        """How likely each component is after these results, up to a constant."""
        from scipy.special import gammaln

        # Exposure is the same wherever nothing was absent, so only tested places need their own.
        found, cleared = np.flatnonzero(present), np.flatnonzero(absent)
        exposure = 1 + ABSENCE * absent[cleared] / (self.rates + present.sum())[:, None]
        before = self.shapes[:, found]
        return np.log(self.weights) + (
            (gammaln(before + present[found]) - gammaln(before)).sum(axis=1)
            + self._cost_of_exposure(present.sum())
            - ((self.shapes[:, cleared] + present[cleared]) * np.log(exposure)).sum(axis=1)
        )

    def along(self, sequence: Ints) -> Floats:
        """The posterior before each of a sequence of finds, all at once: (steps, places)."""
        seen = np.eye(self.shapes.shape[1])[sequence]
        earlier, finds = seen.cumsum(axis=0) - seen, np.arange(len(sequence))[:, None]
        steps = np.log(self.shapes[:, sequence].T + (earlier * seen).sum(axis=1, keepdims=True))
        evidence = steps.cumsum(axis=0) - steps + self._cost_of_exposure(finds)
        weights = softmax(np.log(self.weights) + evidence) / (self.rates + finds)
        return shares(weights @ self.shapes + weights.sum(axis=1, keepdims=True) * earlier)

    def _cost_of_exposure(self, finds: float | Ints) -> Floats:
        total = self.shapes.sum(axis=1)
        return total * np.log(self.rates) - (total + finds) * np.log(self.rates + finds)
