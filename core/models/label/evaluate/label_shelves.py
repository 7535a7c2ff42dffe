"""Ingredient list -> aisle and shelf (thesis 3.4, Table 3.5)."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Bools, Floats, Ints, largest
from core.models.common.metrics import RESAMPLES, calibration, top_calibration_error
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score, Target
from core.models.common.splits import bucket
from core.models.label.evaluate.baselines import (
    TEST_FOLDS,
    commonest,
    fit_classifier,
    fit_mixture,
    nearest_labels,
    neighbour_votes,
    unseen_statements,
)
from core.models.label.train import corpus_lists, distinct_products, fit_shelves, set_keys
from core.models.training_context import TrainingContext
from core.vocabulary.shelves import SHELVES

AISLE_OF_SHELF = np.unique([shelf.aisle for shelf in SHELVES], return_inverse=True)[1]
SHELF, AISLE, ONCE = "Shelf right", "Aisle right", "Shelf right, each statement once"
NEW = "Shelf right, new statements only"
GOAL = 0.77
EPOCHS = 4
MISSES = 10
PAPER = {
    "Mixture, 1,000 ingredients": (0.584, 0.672),
    "Maximum entropy, 1,000 ingredients": (0.677, 0.764),
    "Network, 1,000 ingredients": (0.699, 0.778),
    "Network, 5,000 ingredients": (0.735, 0.810),
}


def run(context: TrainingContext) -> Result:
    """Measure the accuracy of shelf and aisle on unseen statements and on unseen brands."""
    corpus = context.corpus
    test = unseen_statements(corpus)
    rows, predicted = _compare(context, test, corpus.statement, (1000, 5000))
    brands = bucket(map(str, range(corpus.brand.max() + 1)), "brands", TEST_FOLDS) == 0
    by_brand, _ = _compare(context, brands[corpus.brand], corpus.brand, (5000,))
    paper = [
        ResultRow(name, "paper", {SHELF: Score(shelf), AISLE: Score(aisle)})
        for name, (shelf, aisle) in PAPER.items()
    ]
    truth = corpus.shelf[test]
    return Result(
        "From a label to its shelf",
        "Given only a product's ingredients, which shelf and aisle is it sold on? The figures are "
        "the share of test products for which the first guess is right. Some shelves overlap, "
        "such as candy and chocolate, so no model can be right every time.",
        [
            ResultTable(
                "Statements never seen in training",
                [*paper, *rows],
                f"{test.sum():,} test products on {len(SHELVES)} shelves. No test product lists "
                "the same ingredients as a training product, in any order. Intervals resample "
                "whole statements. Nearest labels is a vote of the most similar training labels. "
                "The thesis has other labels and 128 shelves, and does not say "
                "that it keeps identical statements apart. Its models are trained once for shelves "
                "and once for aisles; ours adds up the shelves of an aisle. Calibration error is "
                "the mean gap between the first guess's probability and how often it is right.",
            ),
            ResultTable(
                "Brands never seen in training",
                by_brand,
                f"{brands[corpus.brand].sum():,} products of a tenth of the brand owners. Brands "
                "share recipes, so one column keeps only statements that training has not seen. "
                "Intervals resample whole brands.",
            ),
        ],
        (Target("Label to shelf: share right", GOAL, rows[-1].scores[SHELF].value),),
        calibration(predicted.max(axis=1), predicted.argmax(axis=1) == truth),
        tuple(_misses(context, np.flatnonzero(test), predicted)),
    )


def _compare(
    context: TrainingContext, test: Bools, groups: Ints, sizes: tuple[int, ...]
) -> tuple[list[ResultRow], Floats]:
    """Return every method's row on one split, and our predictions (test products, shelves)."""
    corpus, everything = context.corpus, corpus_lists(context.corpus)
    train_rows, products = distinct_products(corpus, ~test)
    lists, shelves, weights = (
        everything.take(train_rows),
        corpus.shelf[train_rows],
        np.sqrt(products),
    )
    test_lists, truth = everything.take(np.flatnonzero(test)), corpus.shelf[test]
    keys = set_keys(everything, salt=0)
    parts = {
        ONCE: np.unique(corpus.statement[test], return_index=True)[1],
        NEW: np.flatnonzero(~np.isin(keys[test], keys[~test])),
    }
    if len(parts[NEW]) == len(truth):
        del parts[NEW]

    def row(name: str, role: Role, by_shelf: Floats | Ints, by_aisle: Floats | Ints) -> ResultRow:
        right, owners = by_shelf.argmax(axis=-1) == truth, groups[test]
        scores = {
            SHELF: _accuracy(right, owners),
            AISLE: _accuracy(by_aisle.argmax(axis=-1) == AISLE_OF_SHELF[truth], owners),
            **{title: _accuracy(right[part], owners[part]) for title, part in parts.items()},
        }
        return ResultRow(name, role, scores)

    targets = shelves, AISLE_OF_SHELF[shelves]
    rows = [row("Always the commonest", "baseline", *(np.bincount(y, products) for y in targets))]
    size = len(context.substances)
    nearest = nearest_labels(lists, test_lists.take(parts[ONCE]), size)
    statements = np.unique(corpus.statement[test], return_inverse=True)[1]
    votes = (neighbour_votes(*nearest, y)[statements] for y in targets)
    rows.append(row("Nearest labels", "baseline", *votes))
    thousand = commonest(lists, 1000, size)
    mixtures = (fit_mixture(lists, y, weights, thousand)(test_lists) for y in targets)
    rows.append(row("Mixture, 1,000 ingredients", "reproduction", *mixtures))
    classifiers: list[tuple[str, Role, int, bool]] = [
        ("Logistic regression, all ingredients", "baseline", size, False),
        ("Maximum entropy, 1,000 ingredients", "reproduction", 1000, False),
        *((f"Network, {count:,} ingredients", "reproduction", count, True) for count in sizes),
    ]
    for name, role, count, hidden in classifiers:
        known = commonest(lists, count, size)
        outputs = (
            fit_classifier(lists, y, weights, known, context.options, hidden=hidden, epochs=EPOCHS)(
                test_lists
            )
            for y in targets
        )
        rows.append(row(name, role, *outputs))

    predicted = fit_shelves(corpus, ~test, context.text_embeddings, context.options).predict(
        test_lists
    )
    by_aisle = predicted @ np.eye(AISLE_OF_SHELF.max() + 1)[AISLE_OF_SHELF]
    ours = row("Network that also reads the order", "ours", predicted, by_aisle)
    on_shelf = np.eye(len(SHELVES), dtype=np.int8)[truth]
    ours.scores["Calibration error"] = top_calibration_error(predicted, on_shelf)
    return [*rows, ours], predicted


def _accuracy(right: Bools, groups: Ints) -> Score:
    """Return the accuracy, with an interval that resamples groups, as their errors are shared."""
    owners = np.unique(groups, return_inverse=True)[1]
    hits, sizes = np.bincount(owners, right), np.bincount(owners)
    random = np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    low, high = np.quantile(
        [hits[each].sum() / sizes[each].sum() for each in draws], [0.025, 0.975]
    )
    return Score(float(right.mean()), float(low), float(high))


def _misses(context: TrainingContext, rows: Ints, predicted: Floats) -> Iterator[Miss]:
    """Yield the pairs of shelves most often confused with a probability of 80% or more."""
    truth, guess = context.corpus.shelf[rows], predicted.argmax(axis=1)
    wrong = (guess != truth) & (predicted.max(axis=1) >= 0.8)
    pairs, counts = np.unique(np.column_stack([guess, truth])[wrong], axis=0, return_counts=True)
    for at in largest(counts, MISSES):
        guessed, actual = (SHELVES[shelf].name for shelf in pairs[at])
        yield Miss(f"{counts[at]:,} products, each with a probability over 80%", guessed, actual)
