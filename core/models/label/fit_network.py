"""How well an ingredient fits the rest of a list.

The thesis (3.5) classifies whole lists of exactly five ingredients. This network instead learns
log P(ingredient | the rest) / P(ingredient), by hiding ingredients of real labels and telling them
from random ones (noise-contrastive estimation). That works at any length, and says which ingredient
is at fault. Order is ignored.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.label.lists import Lists

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

DIMENSIONS = 96
HIDDEN = 384
NOISE = 256  # random ingredients, shared by a batch
NOISE_RATIO = 4  # their weight against the hidden ones
MOST_HIDDEN = 0.4
SHORTENED = 0.25  # of lists in training, since people also type only the first few ingredients


@dataclass(frozen=True)
class FitNetwork:
    context: Floats
    hidden: Floats  # its last row is for the logarithm of the list's length
    hidden_bias: Floats
    output: Floats
    output_bias: Floats
    candidates: Floats
    candidate_bias: Floats
    listed: Ints  # how many training lists have each substance

    def fits(self, lists: Lists) -> Floats:
        """Each item's fit with the others of its list: 0 is chance. Lists need two items."""
        return np.concatenate([self._fits(chunk) for chunk in lists.chunks()])

    def fits_beside(self, others: Ints) -> Floats:
        """Every substance's fit, were it added to this list."""
        total = self.context[others].sum(axis=0, keepdims=True)
        return self.candidates @ self._gap(total, np.array([len(others)]))[0] + self.candidate_bias

    def _fits(self, lists: Lists) -> Floats:
        vectors, owners = self.context[lists.items], lists.owners
        gaps = self._gap(lists.reduce(np.add, vectors)[owners] - vectors, lists.lengths[owners] - 1)
        return (gaps * self.candidates[lists.items]).sum(axis=1) + self.candidate_bias[lists.items]

    def _gap(self, totals: Floats, lengths: Ints) -> Floats:
        """A vector for what is missing from each list, given the sum of its items' vectors."""
        sizes = lengths.astype(np.float32)[:, None]
        inputs = np.hstack([totals / np.sqrt(sizes), np.log(sizes)])
        return (
            np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
        )

    @classmethod
    def fit(
        cls, lists: Lists, text_embeddings: Floats, options: "TrainingOptions", epochs: int = 8
    ) -> Self:
        import torch
        from torch import nn
        from torch.nn.functional import embedding, softplus

        from core.models.common.fitting import minimise, to_numpy
        from core.models.label.batches import batch_size, evenly, padded, pooled, table_from

        device = options.start()
        listed = np.bincount(lists.items, minlength=len(text_embeddings))
        rows = padded(lists, device)[torch.as_tensor(lists.lengths > 1, device=device)]
        ranks = torch.arange(rows.shape[1], device=device)
        # Noise is flatter than the true frequencies, or rare ingredients would never be drawn.
        noise, true = (
            torch.as_tensor(shares(listed**power), dtype=torch.float32, device=device)
            for power in (0.5, 1.0)
        )
        odds = (true / noise).nan_to_num(1).log() - math.log(NOISE_RATIO)
        tables = nn.ParameterList(
            table_from(text_embeddings, DIMENSIONS, scale) for scale in (0.3, 0.1)
        )
        tables.append(torch.zeros(len(text_embeddings)))
        hidden = nn.Linear(tables[0].shape[1] + 1, HIDDEN)
        output = nn.Linear(HIDDEN, tables[1].shape[1])
        tower = nn.Sequential(hidden, nn.ReLU(), output)
        network = nn.ModuleList([tables, tower]).to(device)
        context, candidates, bias = tables

        def chance(*shape: int) -> torch.Tensor:
            return torch.rand(shape, device=device)

        def loss_of(batch: torch.Tensor) -> torch.Tensor:
            items, size = rows[batch], len(batch)
            most = torch.where(chance(size, 1) < SHORTENED, 2 + 8 * chance(size, 1), len(ranks))
            present = (items >= 0) & (ranks < most)
            draws = chance(*items.shape).masked_fill(~present, 2)
            cut = (MOST_HIDDEN * chance(size, 1)).maximum(draws.amin(dim=1, keepdim=True))
            last = (draws * present).amax(dim=1, keepdim=True)
            shown = present & ((draws > cut) | (draws == last))
            length = shown.sum(dim=1, keepdim=True).log()
            gaps = tower(torch.cat([pooled(context, items, evenly(shown)), length], dim=1))

            owners, places = (present & ~shown).nonzero(as_tuple=True)
            real, drawn = items[owners, places].long(), noise.multinomial(NOISE, replacement=True)
            offsets = bias + odds
            real_logits = (embedding(owners, gaps) * embedding(real, candidates)).sum(dim=1)
            drawn_logits = gaps @ embedding(drawn, candidates).T + offsets[drawn]
            # What the label does list is no counter-example. The padding, -1, has the last column.
            on_label = torch.zeros(size, len(text_embeddings) + 1, dtype=torch.bool, device=device)
            on_label[torch.arange(size, device=device)[:, None], items] = True
            drawn_losses = (softplus(drawn_logits) * ~on_label[:, drawn]).mean(dim=1)
            losses = softplus(-real_logits - offsets[real]) + NOISE_RATIO * drawn_losses[owners]
            return losses.mean()

        minimise(
            network,
            loss_of,
            len(rows),
            title="label fit",
            epochs=epochs,
            batch_size=batch_size(len(rows)),
            learning_rate=0.012,
            weight_decay=0.05,
        )
        layers = hidden.weight.T, hidden.bias, output.weight.T, output.bias
        arrays = [to_numpy(each) for each in (context, *layers, candidates, bias)]
        return cls(*arrays, listed)  # type: ignore[call-arg, arg-type]
