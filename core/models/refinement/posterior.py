"""The whole posterior behind a refined prediction: how sure it is, and where to sample next.

`Mixture.posterior` gives only its mean. The thesis (chapter 7) takes observations as they come,
and neither states an uncertainty nor chooses them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, shares, softmax
from core.models.refinement.model import ABSENCE, Mixture

COVERAGE = 0.9
PATIENCE = 0.7  # what each absence leaves of a place's priority; see the `sampling` experiment


@dataclass(frozen=True, slots=True)
class Posterior:
    """In each component, each place's rate has a gamma distribution."""

    prior: Mixture
    log_weights: Floats  # (components,)
    shapes: Floats  # (components, places)
    rates: Floats  # (components, places)
    present: Floats  # (places,): the results so far
    absent: Floats

    @classmethod
    def before_results(cls, prior: Mixture) -> Self:
        rates = np.broadcast_to(prior.rates[:, None], prior.shapes.shape)
        none = np.zeros(prior.shapes.shape[1])
        return cls(prior, np.log(prior.weights), prior.shapes, rates, none, none)

    def after(self, present: Floats, absent: Floats) -> Self:
        prior, present, absent = self.prior, self.present + present, self.absent + absent
        shapes = prior.shapes + present
        rates = prior.rates[:, None] + (present.sum() + ABSENCE * absent)
        return type(self)(prior, prior.log_weights(present, absent), shapes, rates, present, absent)

    def after_one(self, place: int, *, found: bool) -> Self:
        one, none = np.eye(1, len(self.present), place)[0], np.zeros(len(self.present))
        return self.after(one, none) if found else self.after(none, one)

    def mean(self) -> Floats:
        return shares(softmax(self.log_weights) @ (self.shapes / self.rates))

    def ranges(self) -> Floats:
        """The lower and upper ends of each share's central interval: (2, places)."""
        from scipy.special import betaincinv

        return betaincinv(*self._betas(), np.array([[1 - COVERAGE], [1 + COVERAGE]]) / 2)

    def misplaced(self) -> float:
        """How much of the prediction is expected to be in the wrong place, from 0 to 1."""
        from scipy.special import betaln

        a, b = self._betas()
        half_deviation = a * np.log(a) + b * np.log(b) - betaln(a, b) - (a + b + 1) * np.log(a + b)
        return float(np.exp(half_deviation).sum())

    def _betas(self) -> tuple[Floats, Floats]:
        """For each share, the beta distribution with its mean and variance."""
        weights, each = softmax(self.log_weights), shares(self.shapes / self.rates)
        # The delta method, scaled to be exact with no absences, when a component is a Dirichlet.
        own, total = each**2 / self.shapes, self.shapes.sum(axis=1, keepdims=True)
        others = own.sum(axis=1, keepdims=True) - own
        within = ((1 - each) ** 2 * own + each**2 * others) * total / (total + 1)
        mean = self.mean()
        variance = weights @ (within + (each - weights @ each) ** 2)
        size = np.maximum(mean * (1 - mean) / variance - 1, 0.1)
        return mean * size, (1 - mean) * size


Priority = Callable[[Posterior], Floats]


def priority(belief: Posterior, patience: float = PATIENCE) -> Floats:
    """On a log scale. The aim is to find places, so one that gave nothing soon gives way."""
    return np.log(belief.mean()) + belief.absent * np.log(patience)


def next_samples(
    belief: Posterior, open_: Bools, count: int, rule: Priority = priority
) -> list[int]:
    """Where to take samples among the open places. Each is chosen as if those before it failed."""
    chosen: list[int] = []
    while open_.any() and len(chosen) < count:
        if chosen:
            belief = belief.after_one(chosen[-1], found=False)
        chosen.append(int(np.where(open_, rule(belief), -np.inf).argmax()))
    return chosen
