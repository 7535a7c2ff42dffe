"""Valid and invalid combinations (thesis 3.5, Table 3.8), and finding the odd one out."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import numpy as np

from core.arrays import Bools, Floats
from core.models.common.metrics import calibration, mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score, Target
from core.models.label.evaluate.baselines import (
    Scorer,
    commonest,
    fit_classifier,
    fit_pair_counts,
    unseen_statements,
)
from core.models.label.evaluate.odd_one_out import odd_one_out
from core.models.label.evaluate.replacements import replacements
from core.models.label.lists import IngredientLists, invalid_lists, random_lists
from core.models.label.model import LabelModel
from core.models.label.train import distinct_lists, fit_combinations, fit_shelves, set_keys
from core.models.training_context import TrainingContext

K = 5
GOAL = 0.94
DRAWS = 3  # of invalid lists for each valid one, which the thesis's models see in turn
VALID, RANDOM, MATCHED = "Real accepted", "Random rejected", "Frequency-matched rejected"
NEW = "Real accepted, new fives only"
OURS = "Fit of each ingredient, any length"
LENGTHS = {"2": (2, 2), "3 or 4": (3, 4), "5 to 9": (5, 9), "10 or more": (10, np.inf)}
PAPER = {
    "Maximum entropy, 120 ingredients": (0.575, 0.989, 0.508),
    "Maximum entropy, 1,000 ingredients": (0.612, 0.976, 0.441),
    "Maximum entropy, 5,000 ingredients": (0.003, 0.984, 0.993),
    "Network, 120 ingredients": (0.942, 0.914, 0.844),
    "Network, 1,000 ingredients": (0.861, 0.968, 0.950),
    "Network, 5,000 ingredients": (0.877, 0.956, 0.936),
}

Accept: TypeAlias = Callable[[IngredientLists], Bools]


def run(context: TrainingContext) -> Result:
    """Measure plausibility, the odd one out and replacements on statements unseen in training."""
    corpus, size = context.corpus, len(context.substances)
    test, random = unseen_statements(corpus), np.random.default_rng(context.options.seed)
    train_lists, held_out = (distinct_lists(corpus, side) for side in (~test, test))
    network, plausibility = fit_combinations(
        corpus, ~test, context.text_embeddings, context.options
    )

    def predict(lists: IngredientLists) -> Floats:
        return plausibility.predict(network, lists, network.fits(lists))

    sets = _test_sets(held_out.take(np.flatnonzero(held_out.lengths > 1)), train_lists, random)
    probabilities = {name: predict(lists) for name, lists in sets.items()}
    ours = _row(OURS, "ours", {name: each >= 0.5 for name, each in probabilities.items()})
    pairs, accept = _pair_baseline(train_lists, size, random)
    baseline = _row("Pair counts", "baseline", {name: accept(sets[name]) for name in sets})
    lengths = sets[VALID].lengths
    by_length = [
        _row(
            f"{title} ingredients",
            "ours",
            {name: each[within] >= 0.5 for name, each in probabilities.items()},
        )
        for title, (low, high) in LENGTHS.items()
        if (within := (lengths >= low) & (lengths <= high)).any()
    ]
    paper = [
        ResultRow(name, "paper", dict(zip(sets, map(Score, values), strict=True)))
        for name, values in PAPER.items()
    ]
    shelves = fit_shelves(corpus, ~test, context.text_embeddings, context.options)
    odd, flag_targets, misses = odd_one_out(
        context, test, LabelModel(shelves, network, plausibility), pairs
    )
    return Result(
        "Plausible combinations, and what does not belong",
        "Can a real label be told from a made-up one? Random lists draw every ingredient equally "
        "often. Frequency-matched lists draw each as often as real labels list it, so that only "
        "the combination gives them away. Each figure is the share of lists judged rightly.",
        [
            ResultTable(
                "Whole labels, of any length",
                [baseline, ours],
                f"{len(lengths):,} distinct test statements of two or more ingredients; training "
                "has none of them, in any order. Made-up lists have the same lengths. Whole labels "
                "are easier than the thesis's five ingredients, which the next table uses.",
            ),
            ResultTable(
                "The first five ingredients, as in the thesis",
                [*paper, *_first_five_rows(context, train_lists, held_out, predict, random)],
                "Each vocabulary is tested on the test labels whose first five ingredients are in "
                "it, and ours on the same lists as the 5,000. Different labels often open alike, "
                "so the last column keeps the fives that open no training label.",
            ),
            ResultTable(
                "Whole labels, by length", by_length, "A short list gives little to go on."
            ),
            odd,
            replacements(context, held_out, network),
        ],
        tuple(
            Target(f"Combinations: {name.lower()}", GOAL, score.value)
            for name, score in ours.scores.items()
        )
        + flag_targets,
        calibration(
            np.concatenate([probabilities[VALID], probabilities[MATCHED]]),
            np.repeat([True, False], len(lengths)),
        ),
        misses,
    )


def _test_sets(
    valid: IngredientLists, train_lists: IngredientLists, random: np.random.Generator
) -> dict[str, IngredientLists]:
    listed = np.bincount(train_lists.items)
    return {
        VALID: valid,
        RANDOM: random_lists(valid.lengths, np.minimum(listed, 1), random),
        MATCHED: random_lists(valid.lengths, listed, random),
    }


def _row(name: str, role: Role, accepted: Mapping[str, Bools]) -> ResultRow:
    right = {title: each == (title in (VALID, NEW)) for title, each in accepted.items()}
    return ResultRow(
        name, role, {title: mean_score(each) for title, each in right.items() if len(each)}
    )


def _pair_baseline(
    train_lists: IngredientLists, size: int, random: np.random.Generator
) -> tuple[Scorer, Accept]:
    """Accept a list if its pairs are common enough, by a threshold set on labels kept aside."""
    aside = set_keys(train_lists, salt=2) % 25 == 0
    pairs = fit_pair_counts(train_lists.take(np.flatnonzero(~aside)), size)
    valid = train_lists.take(np.flatnonzero(aside & (train_lists.lengths > 1)))

    def mean(lists: IngredientLists) -> Floats:
        return lists.reduce(np.add, pairs(lists)) / lists.lengths

    real, invalid = (
        mean(valid),
        mean(invalid_lists(valid.lengths, np.bincount(train_lists.items), random)),
    )
    cuts = np.quantile(real, np.linspace(0, 0.5, 101))
    best = max(cuts, key=lambda cut: (real >= cut).sum() + (invalid < cut).sum())
    return pairs, lambda lists: mean(lists) >= best


def _first_five_rows(
    context: TrainingContext,
    train_lists: IngredientLists,
    held_out: IngredientLists,
    ours: Scorer,
    random: np.random.Generator,
) -> Iterator[ResultRow]:
    for count in (120, 1000, 5000):
        vocabulary = commonest(train_lists, count, len(context.substances))
        valid, test_lists = (
            _first_five_items(lists, vocabulary) for lists in (train_lists, held_out)
        )
        sets = _test_sets(test_lists, valid, random)
        sets[NEW] = test_lists.take(
            np.flatnonzero(~np.isin(set_keys(test_lists, 0), set_keys(valid, 0)))
        )
        invalid = invalid_lists(np.tile(valid.lengths, DRAWS), np.bincount(valid.items), random)
        items = np.concatenate([np.tile(valid.items, DRAWS), invalid.items])
        lists = IngredientLists(np.arange(0, len(items) + 1, K), items)
        classes, weights = np.repeat([1, 0], len(invalid)), np.ones(len(lists))
        for name, hidden in (("Maximum entropy", False), ("Network", True)):
            model = fit_classifier(
                lists,
                classes,
                weights,
                vocabulary,
                context.options,
                hidden=hidden,
                epochs=1 + hidden,
            )
            accepted = {title: model(each).argmax(axis=1) == 1 for title, each in sets.items()}
            yield _row(f"{name}, {count:,} ingredients", "reproduction", accepted)
    yield _row(OURS, "ours", {title: ours(each) >= 0.5 for title, each in sets.items()})


def _first_five_items(lists: IngredientLists, vocabulary: Bools) -> IngredientLists:
    fives = lists.take(np.flatnonzero(lists.lengths >= K), K)
    return fives.take(np.flatnonzero(vocabulary[fives.items].reshape(-1, K).all(axis=1)))
