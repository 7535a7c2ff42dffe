"""Simple predictions of a survey's rates, with smoothing and spread chosen on validation data."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
from scipy.special import betaln

from core.arrays import Floats, Ints
from core.models.monitoring.counts import Stratum
from core.models.monitoring.features import SurveyEvidence
from core.models.monitoring.model import BetaRates

# last: the food's last survey. all: all of its surveys. Both use the nearest relative's if the
# food has none, and the same programme's if there are any. origin: as all, but from the
# target's origin if that was well sampled. commonest: every food's.
Baseline = Literal["commonest", "last", "all", "origin"]

_PRIOR_SAMPLES = (0.3, 1, 3, 10, 30, 100, 300)
_MIXED = (0, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9)
_CONCENTRATIONS = (1, 2, 4, 8, 16, 32, 64, 128)


@dataclass(frozen=True)
class PooledCounts:
    """Each array is (targets, columns)."""

    hits: Floats
    trials: Floats
    commonest: Floats  # the mean rate of the programme's earlier surveys

    def rates(self, prior_samples: float, mixed: float) -> Floats:
        """Add prior samples at the commonest rates, and then mix those rates in."""
        smoothed = (self.hits + prior_samples * self.commonest) / (self.trials + prior_samples)
        return (1 - mixed) * smoothed + mixed * self.commonest


def pooled_counts(
    baseline: Baseline,
    evidence: SurveyEvidence,
    targets: Sequence[Stratum],
    columns: tuple[Ints, Ints],
    *,
    unseen: bool,
) -> PooledCounts:
    """`columns` holds the positive and the tested samples of each of the evidence's strata."""
    strata, same = evidence.counts.strata, evidence.same(targets)
    years = np.array([each.year for each in strata])
    known = (years < np.array([[each.year] for each in targets])) & ~(same["commodity"] & unseen)
    positive, tested = (each.astype(np.float32) for each in columns)

    weights = (known * np.where(same["programme"], 1, 0.01) / evidence.survey_sizes).astype(
        np.float32
    )
    commonest = (weights @ positive + 1e-3) / (weights @ tested + 1)
    shared = np.array([evidence.shared_levels(each) for each in targets], np.int64)
    nearness = known * (1 + 100 * same["food"] + 4 * shared + 2 * same["state"] + same["programme"])
    if baseline == "last":
        nearness = nearness * 10_000 + years
    elif baseline == "origin":
        sampled = np.array([bool(each.origin) for each in strata]) & (evidence.counts.samples >= 10)
        nearness = nearness * 2 + (same["origin"] & same["food"] & sampled)
    nearest = known & (nearness == nearness.max(axis=1, keepdims=True)) & (baseline != "commonest")
    return PooledCounts(nearest.astype(np.float32) @ positive, nearest @ tested, commonest)


def tuned_rates(
    test: PooledCounts, validation: PooledCounts, hits: Ints, trials: Ints
) -> BetaRates:
    """Predict `test` with the settings that best predict the validation outcomes."""
    settings = min(
        product(_PRIOR_SAMPLES, _MIXED),
        key=lambda each: log_losses(validation.rates(*each), hits, trials).mean(),
    )

    def likelihood(concentration: float) -> float:
        mean = validation.rates(*settings).astype(np.float64)
        alpha, beta = mean * concentration, (1 - mean) * concentration
        return float((betaln(alpha + hits, beta + trials - hits) - betaln(alpha, beta)).sum())

    mean = test.rates(*settings).astype(np.float64)
    return BetaRates(mean, np.full(mean.shape, max(_CONCENTRATIONS, key=likelihood), np.float64))


def log_losses(rates: Floats, hits: Ints, trials: Ints) -> Floats:
    """Return each target's log loss in nats for one sample, summed over the columns sought."""
    shares = hits / np.maximum(trials, 1)
    losses = -shares * np.log(rates) - (1 - shares) * np.log1p(-rates)
    return (losses * (trials > 0)).sum(axis=1)
