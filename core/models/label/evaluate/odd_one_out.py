"""Put a foreign ingredient into held-out labels, and see whether it is picked out."""

import numpy as np

from core.arrays import Bools, Floats, Ints, largest, shares
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, ResultRow, ResultTable, Role, Target
from core.models.label.evaluate.baselines import Scorer
from core.models.label.flags import FLAGGED_REAL_LABELS
from core.models.label.lists import IngredientLists, with_inserted
from core.models.label.model import LabelModel
from core.models.label.plausibility import FALSE_FLAGS, MIN_TO_FLAG
from core.models.label.suspects import SuspectFeatures
from core.models.label.train import (
    corpus_lists,
    distinct_products,
    validation_split,
)
from core.models.label.train_flags import fit_flags, shelf_counts
from core.models.training_context import TrainingContext
from core.vocabulary.shelves import SHELVES

RARE_ON_SHELF = 0.001
MISSES = 10
FOREIGN, ANY, REAL = "Foreign", "Any", "Real labels flagged"
FLAGGED_GOAL, PASSED_GOAL = 0.8, 0.95


def odd_one_out(
    context: TrainingContext, test: Bools, model: LabelModel, pairs: Scorer
) -> tuple[ResultTable, tuple[Target, ...], tuple[Miss, ...]]:
    """Score how often an inserted ingredient is picked out, and list the commonest false flags.

    `model` was trained on the products outside the mask `test`.
    """
    corpus, everything = context.corpus, corpus_lists(context.corpus)
    random, listed = np.random.default_rng(context.options.seed), model.fit.listed
    flaggable = everything.lengths >= MIN_TO_FLAG
    rows, _ = distinct_products(corpus, test & flaggable)
    real, shelves = everything.take(rows), corpus.shelf[rows]
    products = np.bincount(corpus.shelf, minlength=len(SHELVES))
    on_shelf = context.records.declared.T / np.maximum(products, 1)[:, None]
    weights = {
        FOREIGN: listed * (on_shelf < RARE_ON_SHELF),
        ANY: np.broadcast_to(listed, on_shelf.shape),
    }
    altered = {name: with_inserted(real, shelves, each, random) for name, each in weights.items()}
    tests = {REAL: real, **{name: lists for name, (lists, _) in altered.items()}}

    def row(method: str, role: Role, picks: dict[str, tuple[Ints, Bools | None]]) -> ResultRow:
        scores = {}
        for name, (_, inserted) in altered.items():
            picked, flagged = picks[name]
            scores[f"{name} ingredient ranked first"] = mean_score(picked == inserted)
            if flagged is not None:
                scores[f"{name}: first and flagged"] = mean_score((picked == inserted) & flagged)
        if (flagged := picks[REAL][1]) is not None:
            scores[REAL] = mean_score(flagged)
        return ResultRow(method, role, scores)

    def baseline(method: str, scorer: Scorer, threshold: float | None = None) -> ResultRow:
        picks = {name: _lowest(lists, scorer(lists), threshold) for name, lists in tests.items()}
        return row(method, "baseline", picks)

    validation = everything.take(
        distinct_products(corpus, validation_split(corpus, ~test)[1] & flaggable)[0]
    )
    worst = validation.reduce(np.minimum, model.fit.fits(validation))
    thresholds = {
        FALSE_FLAGS: model.plausibility.threshold.item(),
        FLAGGED_REAL_LABELS: float(np.quantile(worst, FLAGGED_REAL_LABELS)),
    }
    detector = fit_flags(context, ~test, model)
    counts = shelf_counts(corpus, ~test, len(listed))
    describe = SuspectFeatures(model, counts, context.text_embeddings)
    detected = {name: detector.most_suspect(describe, each) for name, each in tests.items()}
    ours = row("Detector over fit, rarity and predicted shelf", "ours", {**detected})
    table = [
        baseline("A guess", lambda lists: random.random(len(lists.items))),
        baseline("The rarest ingredient", lambda lists: shares(listed)[lists.items]),
        baseline("Pair counts", pairs),
        *(
            baseline(
                f"The worst fit to the rest, flagging {share:.1%} of labels", model.fit.fits, cut
            )
            for share, cut in thresholds.items()
        ),
        ours,
    ]

    suspects, is_flagged = detected[REAL]
    flagged = np.bincount(suspects[is_flagged])
    misses = (
        Miss(context.substances[at].name, "does not belong", f"on {flagged[at]:,} real test labels")
        for at in largest(flagged, MISSES)
        if flagged[at]
    )
    note = (
        f"One ingredient is put at a random place in each of {len(real):,} test labels of "
        f"{MIN_TO_FLAG} or more, drawn as often as labels list it. A foreign one is declared on "
        f"under {RARE_ON_SHELF:.1%} of that shelf's products. “Any” includes ones that fit well, "
        "such as salt. No method is told the shelf or that rule: the detector learns from "
        "ingredients added to validation labels whatever their shelf, and its counts by shelf "
        "leave out the test labels. Thresholds are set on validation labels, and a flag on a real "
        "label counts as a false alarm."
    )
    caught = ours.scores[f"{FOREIGN}: first and flagged"].value
    targets = (
        Target("Labels: a foreign ingredient is flagged", FLAGGED_GOAL, caught),
        Target("Labels: a real label gets no flag", PASSED_GOAL, 1 - ours.scores[REAL].value),
    )
    return ResultTable("The ingredient that does not belong", table, note), targets, tuple(misses)


def _lowest(
    lists: IngredientLists, scores: Floats, threshold: float | None
) -> tuple[Ints, Bools | None]:
    """Return each list's item with the lowest score, and whether that is under `threshold`."""
    lowest = np.lexsort((scores, lists.owners))[lists.offsets[:-1]]
    return lists.items[lowest], None if threshold is None else scores[lowest] < threshold
