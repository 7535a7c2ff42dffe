"""Ingredient list -> shelf (thesis 3.4, Eq. 3.5-3.6).

The thesis feeds a one-hot bag of ingredients to one tanh layer. Here the bag is scaled for its
length, a second bag holds the first few ingredients, which weigh most, and a hidden layer mixes the
two. The loss is the softmax's own cross-entropy, so that one temperature can calibrate it.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, softmax
from core.models.common.network import Network
from core.models.label.lists import IngredientLists

LEADING = np.array([1, 0.6, 0.4, 0.3, 0.2, 0], np.float32)  # by rank; the last is for all others


@dataclass(frozen=True)
class ShelfNetwork:
    """Two bags of ingredient vectors, read by a network with one hidden layer."""

    bag: Floats  # (substances, dimensions): summed over the whole list
    leading: Floats  # (substances, dimensions): summed with the weights `LEADING`
    network: Network

    def predict(self, lists: IngredientLists) -> Floats:
        """Return shares (lists, shelves): of the products with such a list, those on each shelf."""
        return softmax(np.concatenate([self._logits(chunk) for chunk in lists.chunks()]))

    def _logits(self, lists: IngredientLists) -> Floats:
        scale = np.sqrt(lists.lengths, dtype=np.float32)[:, None]
        bag = lists.reduce(np.add, self.bag[lists.items]) / scale
        weights = LEADING.take(lists.ranks, mode="clip")[:, None]
        leading = lists.reduce(np.add, self.leading[lists.items] * weights)
        return self.network(np.hstack([bag, leading]))

    def calibrated(self, lists: IngredientLists, shelves: Ints, weights: Floats) -> Self:
        """Return a copy at the temperature with the least cross-entropy on held-out lists."""
        logits = np.concatenate([self._logits(chunk) for chunk in lists.chunks()])
        truth = np.arange(len(lists)), shelves
        best = min(
            np.arange(0.5, 1.5, 0.04).tolist(),
            key=lambda sharpness: -weights @ np.log(softmax(logits * sharpness)[truth] + 1e-9),
        )
        return replace(self, network=self.network.scaled(best))
