"""Collaborative filtering of hazards and foods (thesis chapter 4)."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import product

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.models.common.als import Factors, decide, fit_counts, fit_signs
from core.models.common.metrics import mean_score
from core.models.common.peers import implicit_factors
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score
from core.models.training_context import TrainingContext
from core.sources.thesis import read_thesis_table

FOLDS = 5  # three to train on, one to choose settings on and one to test on: the thesis's 60/20/20
RANK = 5  # the thesis's r
ITERATIONS = 15
LEAST_ANSWERED = 0.25  # a threshold that answers fewer pairs is of no use, however right
_PENALTIES = (0.1, 0.3, 1.0, 3.0)
_POPULARITY_WEIGHTS = (0, 0.1, 0.3, 1, 3)
_PAPER = ResultRow(
    "ALS with sampled negatives",
    "paper",
    {"Positives right": Score(0.577), "Positives right when confident": Score(0.7)},
)


@dataclass(frozen=True, slots=True)
class AlsSettings:
    rank: int
    penalty: float
    trust: float


_GRID = [AlsSettings(*each) for each in product((4, 8, 16), (3.0, 10.0, 30.0, 100.0), (2.0, 10.0))]


@dataclass(frozen=True)
class Fold:
    """Each part holds +1 for a reported pair and -1 for as many that are not, drawn at random."""

    train: Ints
    validation: Ints
    test: Ints
    counts: Ints  # of the training pairs only
    unreported: Bools

    def auc(self, scores: Floats, part: Ints) -> Floats:
        """For each of the part's reported pairs, the share of all unreported ones it outranks."""
        return outranked(scores[part > 0], scores[self.unreported])

    def auc_by_hazard(self, scores: Floats, part: Ints) -> Floats:
        """The same, among the unreported foods of the pair's own hazard."""
        rows, columns = np.nonzero(part > 0)
        lead = np.sign(scores[rows, columns][:, None] - scores[rows])
        return ((lead + 1) / 2).mean(axis=1, where=self.unreported[rows])


def outranked(positives: Floats, negatives: Floats) -> Floats:
    """The share of negatives below each positive, ties counting half. The mean is the AUC."""
    ordered = np.sort(negatives)
    below, up_to = (np.searchsorted(ordered, positives, side) for side in ("left", "right"))
    return (below + up_to) / (2 * len(ordered))


def make_folds(counts: Ints, seed: int) -> list[Fold]:
    """Every pair is tested once."""
    random = np.random.default_rng(seed)
    reported = random.permutation(np.flatnonzero(counts))
    negatives = random.permutation(np.flatnonzero(counts == 0))[: len(reported)]
    parts = np.zeros((FOLDS, counts.size), dtype=np.int8)
    for cells, sign in ((reported, 1), (negatives, -1)):
        parts[np.arange(len(cells)) % FOLDS, cells] = sign
    folds = []
    for number in range(FOLDS):
        test, validation, *rest = np.roll(parts, -number, axis=0).reshape(FOLDS, *counts.shape)
        train = np.sum(rest, axis=0)
        folds.append(Fold(train, validation, test, counts * (train > 0), counts == 0))
    return folds


def choose_settings(fold: Fold, fit: Callable[..., Factors], seed: int) -> AlsSettings:
    def quality(settings: AlsSettings) -> float:
        scores = fit(fold.counts, **asdict(settings), iterations=ITERATIONS, seed=seed).scores
        return fold.auc(scores, fold.validation).mean()

    return max(_GRID, key=quality)


def choose_threshold(scores: Floats, signs: Ints) -> float:
    """The threshold that is most often right while it still answers enough pairs."""

    def accuracy(threshold: float) -> float:
        guesses = decide(scores, threshold)
        return (guesses == signs).sum() / max(np.count_nonzero(guesses), 1)

    return max(np.quantile(np.abs(scores), np.linspace(0, 1 - LEAST_ANSWERED, 16)), key=accuracy)


def repeated_pairs(reported: Ints) -> Ints:
    """As in the thesis, without the hazards and foods that occur in only one pair."""
    paired = reported > 0
    return reported[paired.sum(axis=1) > 1][:, paired.sum(axis=0) > 1]


def run(context: TrainingContext) -> Result:
    pairs = read_thesis_table(context.data, "collaborative_pairs.csv")
    thesis = pd.crosstab(pairs["chemical"], pairs["product"]).to_numpy()
    tables = [
        _table("The thesis's pairs", thesis, [_PAPER], context.options.seed),
        _table("All incidents", repeated_pairs(context.records.reported), [], context.options.seed),
    ]
    return Result(
        "Collaborative filtering",
        "Knowing only which hazards were reported in which foods, can hidden pairs be told from "
        "pairs that were never reported? AUC is how often a hidden pair scores above an unreported "
        "one: 0.5 is chance. The other measures are of yes-or-no answers, on equally many pairs of "
        "each sort; when confident, a method may decline to answer. None of these models ships. "
        "The hazard ranker takes ALS as one feature, and is measured in its own back-test.",
        tables,
    )


def _table(title: str, counts: Ints, paper: list[ResultRow], seed: int) -> ResultTable:
    folds = make_folds(counts, seed)

    def on_counts(fit: Callable[..., Factors]) -> list[Floats]:
        chosen = (asdict(choose_settings(fold, fit, seed)) for fold in folds)
        return [
            fit(fold.counts, **settings, iterations=ITERATIONS, seed=seed).scores
            for fold, settings in zip(folds, chosen, strict=True)
        ]

    def ranking(name: str, role: Role, predictions: Iterable[Floats]) -> ResultRow:
        return _row(name, role, folds, map(_signed, folds, predictions))

    ours = on_counts(fit_counts)
    rows = [
        ranking("Popularity", "baseline", map(_popularity, folds)),
        ranking("The implicit library's ALS", "baseline", on_counts(implicit_factors)),
        *paper,
        _row(_PAPER.name, "reproduction", folds, (_with_negatives(each, seed) for each in folds)),
        ranking("Our ALS on counts", "variant", ours),
        ranking(
            "Our ALS on counts, plus popularity", "variant", map(_with_popularity, folds, ours)
        ),
    ]
    return ResultTable(
        title,
        rows,
        f"{np.count_nonzero(counts):,} pairs of {len(counts):,} hazards and {counts.shape[1]:,} "
        "foods, split 60/20/20 five times. Settings and thresholds are chosen on each validation "
        f"part; a threshold must answer {LEAST_ANSWERED:.0%} of it. The paper scores only "
        "reported pairs, which always saying yes would get right, so accuracy on both sorts "
        "stands beside that. Popularity multiplies the hazard's and the food's numbers of pairs. "
        "ALS on counts takes every unreported pair as a weak negative. The last row was "
        "designed after the others had been scored on these test pairs.",
    )


def _popularity(fold: Fold) -> Floats:
    paired = fold.counts > 0
    return np.outer(paired.sum(axis=1) + 1.0, paired.sum(axis=0) + 1.0)


def _with_popularity(fold: Fold, scores: Floats) -> Floats:
    """ALS gives zero to a food or hazard without a training pair, where popularity still ranks."""
    popularity = _popularity(fold)
    popularity *= scores.std() / popularity.std()
    mixtures = (scores + weight * popularity for weight in _POPULARITY_WEIGHTS)
    return max(mixtures, key=lambda mixture: fold.auc(mixture, fold.validation).mean())


def _with_negatives(fold: Fold, seed: int) -> Floats:
    fits = (
        fit_signs(fold.train, rank=RANK, penalty=penalty, iterations=ITERATIONS, seed=seed).scores
        for penalty in _PENALTIES
    )
    marked = fold.validation != 0
    return max(fits, key=lambda scores: (scores[marked] * fold.validation[marked] > 0).mean())


def _signed(fold: Fold, scores: Floats) -> Floats:
    """Scores in the same order, between -1 and 1, with half the validation pairs above zero."""
    marked = scores[fold.validation != 0]
    levels = np.unique(marked)
    places = 2 * outranked(levels, marked) - 1
    # Interpolation is flat beyond the ends, where the second term keeps the order.
    return np.interp(scores, levels, places) + 1e-6 * (scores - np.median(marked))


def _row(name: str, role: Role, folds: list[Fold], predictions: Iterable[Floats]) -> ResultRow:
    measured = []
    for fold, scores in zip(folds, predictions, strict=True):
        tuning, tested = fold.validation != 0, fold.test != 0
        threshold = choose_threshold(scores[tuning], fold.validation[tuning])
        truth, answered = fold.test[tested], decide(scores[tested], threshold) != 0
        right = (scores[tested] > 0) == (truth > 0)
        measured.append(
            {
                "AUC": fold.auc(scores, fold.test),
                "AUC within a hazard": fold.auc_by_hazard(scores, fold.test),
                "Positives right": right[truth > 0],
                "Positives right when confident": right[(truth > 0) & answered],
                "Accuracy": right,
                "Accuracy when confident": right[answered],
                "Share confident": answered,
            }
        )
    pooled = {key: np.concatenate([each[key] for each in measured]) for key in measured[0]}
    return ResultRow(name, role, {key: mean_score(values) for key, values in pooled.items()})
