"""Bayesian refinement of a predicted distribution from observations.

This replaces the thesis's diag(w) update (chapter 7, kept in `diagonal.py`), which depends on the
order of the observations and cannot use an absence.

The substance behaves like one of K similar substances, and we do not know which. If it is like
substance k, its rate in place p has the prior Gamma(concentration * profile[k, p], 1). Finds are
Poisson counts, which add to the shape; an absence is exposure without a find, which adds to the
rate. The posterior is conjugate and depends on counts alone, so order cannot matter. Observations
also change which k is likely, and that is what moves related places.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, shares, softmax

CONCENTRATION = 8.0
ABSENCE = 0.5  # exposure of one absent result: two of them halve a place's rate
OWN_SHARE = 0.2  # of the prediction in each profile, so that no place is ruled out


@dataclass(frozen=True, slots=True)
class Mixture:
    weights: Floats  # (K,)
    shapes: Floats  # (K, places)

    @classmethod
    def around(
        cls,
        prediction: Floats,
        profiles: Floats,
        weights: Floats,
        concentration: float = CONCENTRATION,
        own_share: float = OWN_SHARE,
    ) -> "Mixture":
        """A prior that varies as `profiles` do, and whose mean is `prediction`."""
        prediction = prediction.astype(np.float64) + 1e-12
        weights = shares(weights.astype(np.float64))
        profiles = (1 - own_share) * profiles + own_share * prediction
        for _ in range(30):  # iterative proportional fitting
            profiles = shares(profiles * (prediction / (weights @ profiles)))
        profiles = profiles * (prediction / (weights @ profiles))
        return cls(weights, concentration * profiles)

    def posterior(self, present: Floats, absent: Floats) -> Floats:
        """Expected share of each place, given counts of present and absent results."""
        from scipy.special import gammaln

        found = np.flatnonzero(present)
        prior = self.shapes[:, found]
        rates = 1 + ABSENCE * absent
        evidence = (gammaln(prior + present[found]) - gammaln(prior)).sum(axis=1)
        evidence -= self.shapes @ np.log(rates)
        weights = softmax(np.log(self.weights) + evidence)
        return shares((weights @ self.shapes + present) / rates)

    def along(self, sequence: Ints) -> Floats:
        """The posterior before each of a sequence of finds, all at once: (steps, places)."""
        seen = np.eye(self.shapes.shape[1])[sequence]
        earlier = seen.cumsum(axis=0) - seen
        steps = np.log(self.shapes[:, sequence].T + (earlier * seen).sum(axis=1, keepdims=True))
        weights = softmax(np.log(self.weights) + steps.cumsum(axis=0) - steps)
        return shares(weights @ self.shapes + earlier)
