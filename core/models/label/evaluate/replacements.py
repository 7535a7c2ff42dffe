"""Where two real labels differ in one ingredient, is that replacement ranked near the top?"""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats, Ints
from core.models.common.metrics import mean_score
from core.models.common.results import ResultRow, ResultTable, Role
from core.models.ingredient_embeddings.model import MIN_PRODUCTS, combine_embeddings
from core.models.label.fit_network import FitNetwork, scores_in_label
from core.models.label.lists import IngredientLists
from core.models.label.train import item_keys, set_keys
from core.models.substitutes.train.step import fit_ranker
from core.models.training_context import TrainingContext

MIN_LENGTH = 4  # shorter labels match by chance
METHODS: dict[str, Role] = {
    "The commonest ingredients": "baseline",
    "Similarity alone": "baseline",
    "Fit alone": "variant",
    "Similarity and fit": "baseline",
    "Substitute score and fit": "ours",
}


def replacements(
    context: TrainingContext, held_out: IngredientLists, network: FitNetwork
) -> ResultTable:
    """Score each method by the rank that it gives to replacements found in held-out labels."""
    families = np.unique([each.family for each in context.substances], return_inverse=True)[1]
    common, embedding = (
        context.records.products >= MIN_PRODUCTS,
        combine_embeddings(context.text_embeddings, context.ingredient_embeddings),
    )
    ranker, ranks = fit_ranker(context), []
    by_function: dict[int, Floats] = {}
    for others, old, new in swaps(held_out):
        chosen = common & (families != families[old])
        chosen[others] = False
        if chosen[new]:
            similarity, fits = embedding @ embedding[old], network.fits_beside(others)
            if old not in by_function:
                by_function[old] = ranker.scores(ranker.features(old)).astype(np.float32)
            in_label = (scores_in_label(each, fits) for each in (similarity, by_function[old]))
            methods = network.listed, similarity, fits, *in_label
            ranks.append([(scores[chosen] > scores[new]).sum() for scores in methods])
    rows = [
        ResultRow(name, role, {f"In the first {top}": mean_score(rank < top) for top in (10, 3)})
        for (name, role), rank in zip(METHODS.items(), np.array(ranks).T, strict=False)
    ]
    note = (
        f"{len(ranks):,} pairs of test labels that differ in one ingredient, in the same place, "
        "leaving out forms of one thing. Many such pairs are flavours of a product, so this shows "
        "what makers swap, not what works alike. Every method ranks all common ingredients, "
        "whatever their function. Similarity and the substitute score are learnt from all labels, "
        "test labels included; fit is not."
    )
    return ResultTable("Replacing an ingredient within a label", rows, note)


def swaps(lists: IngredientLists) -> Iterator[tuple[Ints, int, int]]:
    """Yield (shared ingredients, old, new) for pairs of lists that differ in one position.

    Each set of shared ingredients is yielded once.
    """
    lists = lists.take(np.flatnonzero(lists.lengths >= MIN_LENGTH))
    owners = lists.owners
    gaps = set_keys(lists, 0)[owners] - item_keys(lists, 0) + lists.ranks
    order = np.argsort(gaps, kind="stable")
    one, other = order[:-1], order[1:]
    differing = np.flatnonzero(
        (gaps[one] == gaps[other]) & (lists.items[one] != lists.items[other])
    )
    for pair in differing[np.unique(gaps[one][differing], return_index=True)[1]]:
        old, new = lists.items[one[pair]], lists.items[other[pair]]
        row = lists.take(owners[one[pair], None]).items
        yield row[row != old], old, new
