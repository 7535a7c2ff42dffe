"""How well an ingredient fits the rest of a list.

The thesis (3.5) classifies whole lists of exactly five ingredients. This network instead learns
log P(ingredient | the rest) / P(ingredient), by masking ingredients of real labels and telling them
from random ones (noise-contrastive estimation). That works at any length, and says which ingredient
is at fault. Order is ignored.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.models.common.network import Network
from core.models.label.lists import IngredientLists

# Both were chosen on the replacements between validation labels.
FIT_WEIGHT = 0.05
BEST_FIT = 4.0  # a higher fit marks a companion of the other ingredients, not a better replacement


@dataclass(frozen=True)
class FitNetwork:
    """Scores an ingredient's fit: log P(ingredient | the rest of the list) / P(ingredient)."""

    context: Floats  # (substances, dimensions): a substance as one of the other ingredients
    network: Network  # reads their scaled sum, and the logarithm of their number
    candidates: Floats  # (substances, dimensions): a substance as the ingredient being scored
    candidate_bias: Floats  # (substances,)
    listed: Ints  # how many training lists have each substance

    def fits(self, lists: IngredientLists) -> Floats:
        """Return each item's fit with the others of its list (items,). Lists need two items.

        A fit of 0 means as likely there as on any label, and 1 means e times as likely.
        """
        return np.concatenate([self._fits(chunk) for chunk in lists.chunks()])

    def fits_beside(self, others: Ints) -> Floats:
        """Return every substance's fit (substances,) if added to the list of positions `others`."""
        total = self.context[others].sum(axis=0, keepdims=True)
        return (
            self.candidates @ self._query(total, np.array([len(others)]))[0] + self.candidate_bias
        )

    def _fits(self, lists: IngredientLists) -> Floats:
        vectors, owners = self.context[lists.items], lists.owners
        queries = self._query(
            lists.reduce(np.add, vectors)[owners] - vectors, lists.lengths[owners] - 1
        )
        return (queries * self.candidates[lists.items]).sum(axis=1) + self.candidate_bias[
            lists.items
        ]

    def _query(self, totals: Floats, lengths: Ints) -> Floats:
        """Map each list's summed context vectors to the vector that scores a further item."""
        sizes = lengths.astype(np.float32)[:, None]
        inputs = np.hstack([totals / np.sqrt(sizes), np.log(sizes)])
        return self.network(inputs)


def scores_in_label(scores: Floats, fits: Floats) -> Floats:
    """Score substitutes within a label: their scores without it, less a penalty for a poor fit."""
    return scores - FIT_WEIGHT * np.maximum(BEST_FIT - fits, 0)
