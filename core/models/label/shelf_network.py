"""Ingredient list -> shelf (thesis 3.4, Eq. 3.5-3.6).

The thesis feeds a one-hot bag of ingredients to one tanh layer. Here the bag is scaled for its
length, a second bag holds the first few ingredients, which weigh most, and a hidden layer mixes the
two. The loss is the softmax's own cross-entropy, so that one temperature can calibrate it.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, Ints, softmax
from core.models.label.lists import Lists
from core.vocabulary.shelves import SHELVES

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

DIMENSIONS = 128
LEADING_DIMENSIONS = 64
HIDDEN = 512
LEADING = np.array([1, 0.6, 0.4, 0.3, 0.2, 0], np.float32)  # by rank; the last is for all others
DROPPED = 0.1  # of ingredients in training, as if they were not recognised


@dataclass(frozen=True)
class ShelfNetwork:
    bag: Floats
    leading: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def predict(self, lists: Lists) -> Floats:
        """For each list, the share of products like it that are on each shelf."""
        return softmax(np.concatenate([self._logits(chunk) for chunk in lists.chunks()]))

    def _logits(self, lists: Lists) -> Floats:
        scale = np.sqrt(lists.lengths, dtype=np.float32)[:, None]
        bag = lists.reduce(np.add, self.bag[lists.items]) / scale
        weights = LEADING.take(lists.ranks, mode="clip")[:, None]
        leading = lists.reduce(np.add, self.leading[lists.items] * weights)
        hidden = np.maximum(np.hstack([bag, leading]) @ self.hidden + self.hidden_bias, 0)
        return hidden @ self.output + self.output_bias

    def calibrated(self, lists: Lists, shelves: Ints, weights: Floats) -> Self:
        """At the temperature with the least cross-entropy on these held-out labels."""
        logits = np.concatenate([self._logits(chunk) for chunk in lists.chunks()])
        truth = np.arange(len(lists)), shelves
        best = min(
            np.arange(0.5, 1.5, 0.04).tolist(),
            key=lambda sharpness: -weights @ np.log(softmax(logits * sharpness)[truth] + 1e-9),
        )
        return replace(self, output=self.output * best, output_bias=self.output_bias * best)

    @classmethod
    def fit(
        cls,
        lists: Lists,
        shelves: Ints,
        weights: Floats,
        text_embeddings: Floats,
        options: "TrainingOptions",
        epochs: int = 10,
    ) -> Self:
        import torch
        from torch import nn

        from core.models.common.fitting import minimise, to_numpy
        from core.models.label.batches import batch_size, evenly, padded, pooled, table_from

        device = options.start()
        rows = padded(lists, device)
        targets = torch.as_tensor(shelves, dtype=torch.long, device=device)
        importance = torch.as_tensor(weights / weights.mean(), dtype=torch.float32, device=device)
        by_rank = torch.as_tensor(LEADING.take(range(rows.shape[1]), mode="clip"), device=device)
        tables = nn.ParameterList(
            table_from(text_embeddings, size, 0.3) for size in (DIMENSIONS, LEADING_DIMENSIONS)
        )
        hidden = nn.Linear(sum(table.shape[1] for table in tables), HIDDEN)
        output = nn.Linear(HIDDEN, len(SHELVES))
        tower = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), output)
        network = nn.ModuleList([tables, tower]).to(device)

        def loss_of(batch: torch.Tensor) -> torch.Tensor:
            items = rows[batch]
            kept = (items >= 0) & (torch.rand(items.shape, device=device) > DROPPED)
            kept[:, 0] = True
            bags = pooled(tables[0], items, evenly(kept)), pooled(tables[1], items, kept * by_rank)
            logits = tower(torch.cat(bags, dim=1))
            losses = nn.functional.cross_entropy(logits, targets[batch], reduction="none")
            return (importance[batch] * losses).mean()

        minimise(
            network,
            loss_of,
            len(rows),
            title="label shelves",
            epochs=epochs,
            batch_size=batch_size(len(rows)),
            learning_rate=0.012,
            weight_decay=0.1,
        )
        layers = hidden.weight.T, hidden.bias, output.weight.T, output.bias
        return cls(*map(to_numpy, (*tables, *layers)))
