"""Bayesian refinement of a predicted distribution from observations.

This replaces the thesis's diag(w) update (chapter 7, kept in `diagonal.py`), which depends on the
order of the observations and cannot use an absence.

The substance behaves like one of K similar substances; we know neither which nor how closely. If
it is like substance k with concentration c, its rate in place p has the prior
Gamma(c * profile[k, p], c). A find is a Poisson count of one there, in one unit of exposure for
every place. An absence is exposure for its own place alone, with no count. The posterior is
conjugate and depends only on totals, so order cannot matter. Observations also change which k is
likely, and that is what moves related places.

Counts are taken as occurrences that arrive at random. `chosen_samples.py` makes such counts from
the results of samples that a team chose.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares, softmax

CONCENTRATIONS = (3.0, 9.0, 27.0, 81.0)  # how many finds the prior is worth
OWN_SHARE = 0.5  # of the prediction in each profile, so that no place is ruled out
ABSENCE = 4.0  # a first absence lowers its place by about a quarter; no data here can tune this


@dataclass(frozen=True, slots=True)
class Mixture:
    """A prior over a substance's rate in each place: a weighted mixture of gamma distributions."""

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
            + self._exposure_log_likelihood(present.sum())
            - ((self.shapes[:, cleared] + present[cleared]) * np.log(exposure)).sum(axis=1)
        )

    def along(self, sequence: Ints, counted: Callable[[Floats], Floats] = np.asarray) -> Floats:
        """The posterior mean before each of a sequence of finds, with shape (steps, places).

        `counted` maps the number of finds in each place to the number that the update is given.
        """
        from scipy.special import gammaln

        seen = np.eye(self.shapes.shape[1])[sequence]
        later = counted(seen.cumsum(axis=0))
        earlier = np.concatenate([np.zeros_like(later[:1]), later[:-1]])
        before, after = ((each * seen).sum(axis=1, keepdims=True) for each in (earlier, later))
        shapes, finds = self.shapes[:, sequence].T, earlier.sum(axis=1, keepdims=True)
        steps = gammaln(shapes + after) - gammaln(shapes + before)
        evidence = steps.cumsum(axis=0) - steps + self._exposure_log_likelihood(finds)
        weights = softmax(np.log(self.weights) + evidence) / (self.rates + finds)
        return shares(weights @ self.shapes + weights.sum(axis=1, keepdims=True) * earlier)

    def _exposure_log_likelihood(self, finds: float | Floats) -> Floats:
        total = self.shapes.sum(axis=1)
        return total * np.log(self.rates) - (total + finds) * np.log(self.rates + finds)
