"""Put a foreign ingredient into held-out labels, and see whether it is picked out."""

import numpy as np

from core.arrays import Bools, Ints, largest, shares
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, ResultRow, ResultTable, Role
from core.models.label.evaluate.baselines import Scorer
from core.models.label.fit_network import FitNetwork
from core.models.label.lists import IngredientLists
from core.models.label.plausibility import MIN_TO_FLAG
from core.models.label.train import corpus_lists, distinct_products
from core.models.training_context import TrainingContext
from core.vocabulary.shelves import SHELVES

RARE_ON_SHELF = 0.001
MISSES = 10


def odd_one_out(
    context: TrainingContext, test: Bools, network: FitNetwork, threshold: float, pairs: Scorer
) -> tuple[ResultTable, tuple[Miss, ...]]:
    """Score how often an inserted ingredient fits worst, and list the commonest false flags."""
    corpus, everything = context.corpus, corpus_lists(context.corpus)
    random = np.random.default_rng(context.options.seed)
    rows, _ = distinct_products(corpus, test & (everything.lengths >= MIN_TO_FLAG))
    real, shelves = everything.take(rows), corpus.shelf[rows]
    products = np.bincount(corpus.shelf, minlength=len(SHELVES))
    declared = context.records.declared.T / np.maximum(products, 1)[:, None]
    weights = {
        "Foreign": network.listed * (declared < RARE_ON_SHELF),
        "Any": np.broadcast_to(network.listed, declared.shape),
    }
    altered = {name: _with_inserted(real, shelves, each, random) for name, each in weights.items()}
    methods: dict[tuple[str, Role], Scorer] = {
        ("A guess", "baseline"): lambda lists: random.random(len(lists.items)),
        ("The rarest ingredient", "baseline"): lambda lists: shares(network.listed)[lists.items],
        ("Pair counts", "baseline"): pairs,
        ("Fit of each ingredient", "ours"): network.fits,
    }
    table = []
    for (method, role), scorer in methods.items():
        scores = {}
        for name, lists in altered.items():
            fits = scorer(lists)
            inserted = fits[lists.offsets[1:] - 1]
            first = inserted == lists.reduce(np.minimum, fits)
            scores[f"{name} ingredient ranked first"] = mean_score(first)
            if role == "ours":
                scores[f"{name}: first and flagged"] = mean_score(first & (inserted < threshold))
        table.append(ResultRow(method, role, scores))

    fits = network.fits(real)
    worst = real.reduce(np.minimum, fits)
    table[-1].scores["Real labels flagged"] = mean_score(worst < threshold)
    flagged = np.bincount(real.items[(fits < threshold) & (fits == worst[real.owners])])
    misses = (
        Miss(context.substances[at].name, "does not belong", f"on {flagged[at]:,} real test labels")
        for at in largest(flagged, MISSES)
        if flagged[at]
    )
    note = (
        f"One ingredient is added to each of {len(real):,} test labels of {MIN_TO_FLAG} or more, "
        "drawn as often as labels list it. A foreign one is declared on under "
        f"{RARE_ON_SHELF:.1%} of that shelf's products; no method is told the shelf. “Any” "
        "includes ones that fit well, such as salt. The flag's threshold is set on validation "
        "labels, and a flag on a real label counts as a false alarm."
    )
    return ResultTable("The ingredient that does not belong", table, note), tuple(misses)


def _with_inserted(
    lists: IngredientLists, shelves: Ints, weights: Ints, random: np.random.Generator
) -> IngredientLists:
    """Append one new item to each list, drawn by its shelf's row of `weights`."""
    inserted, owners = np.zeros(len(lists), np.int32), lists.owners
    redraw = np.arange(len(lists))
    while len(redraw):
        for shelf in np.unique(shelves[redraw]):
            rows = redraw[shelves[redraw] == shelf]
            inserted[rows] = random.choice(weights.shape[1], len(rows), p=shares(weights[shelf]))
        redraw = owners[lists.items == inserted[owners]]
    offsets = lists.offsets + np.arange(len(lists) + 1)
    return IngredientLists(offsets, np.insert(lists.items, lists.offsets[1:], inserted))
