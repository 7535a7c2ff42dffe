"""Ranking and calibration measures, and their bootstrap intervals.

Scores, predictions and counts have the shape (items, classes). A class is relevant to an item if
its count is above zero.
"""

from collections.abc import Iterator

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.results import Bin, Score

RESAMPLES = 500
_BIN_EDGES = (0, 0.003, 0.01, 0.03, 0.06, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)


def average_precision(scores: Floats, counts: Ints | Bools) -> Floats:
    """Return each item's average precision, from 0 to 1 (thesis Eq. 5.1)."""
    hits = _hits(scores, counts)
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    return (hits * precision).sum(axis=1) / hits.sum(axis=1)


def precision_at_n(scores: Floats, counts: Ints | Bools) -> Floats:
    """Return each item's precision in its top N, where N is its number of relevant classes.

    This is the thesis's Eq. 5.2.
    """
    hits = _hits(scores, counts)
    total = hits.sum(axis=1)
    return hits.cumsum(axis=1)[np.arange(len(hits)), total - 1] / total


def cross_entropy(predictions: Floats, counts: Ints) -> Floats:
    """Return each item's cross-entropy, in nats, between its true and predicted shares."""
    return -(shares(counts) * np.log(np.maximum(predictions, 1e-9))).sum(axis=1)


def mean_score(values: Floats | Ints | Bools) -> Score:
    """Return the mean of one value for each item, with a 95% bootstrap interval."""
    means = [values[drawn].mean() for drawn in _resamples(len(values))]
    return _score(values.mean(), means)


def gap_closed(values: Floats, baseline: Floats, best: Floats | float = 1.0) -> Score:
    """Return sum(values - baseline) / sum(best - baseline), with a 95% bootstrap interval."""
    gained, possible = values - baseline, best - baseline
    ratios = [gained[drawn].sum() / possible[drawn].sum() for drawn in _resamples(len(values))]
    return _score(gained.sum() / possible.sum(), ratios)


def calibration(predicted: Floats, observed: Floats | Bools) -> tuple[Bin, ...]:
    """Bin the predicted probabilities, and return each bin's mean prediction and outcome.

    Bins of fewer than ten values are left out.
    """
    predicted, observed = predicted.ravel(), observed.ravel()
    bins = np.digitize(predicted, _BIN_EDGES)
    groups = (bins == number for number in np.unique(bins))
    return tuple(
        Bin(float(predicted[group].mean()), float(observed[group].mean()), int(group.sum()))
        for group in groups
        if group.sum() >= 10
    )


def top_calibration_error(predictions: Floats, counts: Ints) -> Score:
    """Return the expected calibration error of each item's most probable class."""
    leading = np.arange(len(counts)), predictions.argmax(axis=1)
    bins = np.digitize(predictions[leading], _BIN_EDGES)
    errors = np.bincount(bins, predictions[leading] - shares(counts)[leading])
    return Score(float(np.abs(errors).sum() / len(counts)))


def _hits(scores: Floats, counts: Ints | Bools) -> Bools:
    return np.take_along_axis(counts > 0, np.argsort(-scores, axis=1, kind="stable"), axis=1)


def _resamples(size: int) -> Iterator[Ints]:
    random = np.random.default_rng(0)
    return (random.integers(size, size=size) for _ in range(RESAMPLES))


def _score(value: float, resampled: list[float]) -> Score:
    low, high = np.quantile(resampled, [0.025, 0.975])
    return Score(float(value), float(low), float(high))
