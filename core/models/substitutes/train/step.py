"""Count what labels show of each ingredient, and fit the ranker's weights."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from core.arrays import Floats, Ints, shares, softmax
from core.models.ingredient_embeddings.model import MIN_PRODUCTS
from core.models.label.lists import IngredientLists
from core.models.substitutes.annotations import SubstituteAnnotation, read_annotations
from core.models.substitutes.model import LEAST_SIMILARITY, OFTEN_TOGETHER, SubstituteModel
from core.models.substitutes.ranking import FEATURES, SubstituteRanker
from core.models.substitutes.train.profiles import build_profiles, read_effects
from core.models.training_context import Metrics, TrainingContext

DEVELOPMENT = Path(__file__).with_name("development_substitutes.txt")
DEPTHS = (1, 2, 4, 7, 12, 20)  # the edges of the bins of an ingredient's rank in its list
WEIGHT_DECAY = 1e-3


def train_substitutes(context: TrainingContext, out: Path) -> Metrics:
    """Write the model to `out`."""
    model = fit_ranker(context).model
    model.save(out)
    return dict(zip(FEATURES, model.weights.tolist(), strict=True))


def fit_ranker(context: TrainingContext) -> SubstituteRanker:
    """Build the profiles and counts from all labels, and fit the weights to the development set."""
    substances, records = context.substances, context.records
    lists = IngredientLists(context.corpus.offsets, context.corpus.substances)
    profiles = build_profiles(
        substances, records.products, context.knowledge, read_effects(context.data)
    )
    model = SubstituteModel(
        profiles,
        list_places(lists, len(substances)),
        *frequent_pairs(lists, context.text_embeddings, context.ingredient_embeddings),
        weights=np.zeros(len(FEATURES)),
    )
    ranker = SubstituteRanker(
        model, context.text_embeddings, context.ingredient_embeddings, records
    )
    weights = fit_weights(ranker, read_annotations(DEVELOPMENT, substances))
    return replace(ranker, model=replace(model, weights=weights))


def list_places(lists: IngredientLists, size: int) -> Ints:
    """Return the percentage (size, bins) of each substance's labels that list it at each depth."""
    bins = len(DEPTHS) + 1
    cells = lists.items.astype(np.int64) * bins + np.digitize(lists.ranks, DEPTHS)
    counts = np.bincount(cells, minlength=size * bins).reshape(size, bins)
    return (100 * shares(counts)).round().astype(np.uint8)


def frequent_pairs(lists: IngredientLists, text: Floats, usage: Floats) -> tuple[Ints, Ints]:
    """Return similar substances (2, pairs), and the percentage of the first's labels with both."""
    ones = np.ones(len(lists.items), np.float32)
    listing = sparse.csr_array((ones, lists.items, lists.offsets), (len(lists), len(text)))
    both = (listing.T @ listing).tocoo()
    listed = both.diagonal()
    share = both.data / listed[both.row]
    kept = (share >= OFTEN_TOGETHER) & (both.row != both.col) & (listed[both.row] >= MIN_PRODUCTS)
    first, second, share = both.row[kept], both.col[kept], share[kept]
    cosines = sum((each[first] * each[second]).sum(axis=1) for each in (text, usage))
    alike = cosines / 2 >= LEAST_SIMILARITY
    pairs = np.stack([first, second])[:, alike].astype(np.min_scalar_type(len(text)))
    return pairs, (100 * share[alike]).round().astype(np.uint8)


def fit_weights(ranker: SubstituteRanker, annotations: Sequence[SubstituteAnnotation]) -> Floats:
    """Return weights that sum to one, by a softmax over each ingredient's candidates (ListNet).

    No weight is negative.
    """
    profiles, examples = ranker.model.profiles, []
    for each in annotations:
        if each.position is not None:
            subject = profiles[each.position]
            offered = np.flatnonzero(ranker.offered).tolist()
            rows = [at for at in offered if not subject.same_thing(profiles[at])]
            if (usable := np.isin(rows, list(each.usable))).any():
                examples.append((ranker.features(each.position)[rows], usable / usable.sum()))

    def loss_and_gradient(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = WEIGHT_DECAY * weights @ weights / 2, WEIGHT_DECAY * weights
        for features, wanted in examples:
            predicted = softmax(features @ weights)
            loss -= wanted @ np.log(predicted + 1e-30) / len(examples)
            gradient = gradient + (predicted - wanted) @ features / len(examples)
        return float(loss), gradient

    bounds = [(0, None)] * len(FEATURES)
    return shares(minimize(loss_and_gradient, np.ones(len(FEATURES)), jac=True, bounds=bounds).x)
