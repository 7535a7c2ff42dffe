"""Fit the label model's two networks. Importing this module imports torch."""

import math

import numpy as np
import torch
from torch import nn
from torch.nn.functional import embedding, softplus

from core.arrays import Floats, Ints, shares
from core.models.common.fitting import TrainingOptions, export_network, minimise, to_numpy
from core.models.label.batches import (
    batch_size,
    initial_embeddings,
    length_normalised,
    padded,
    pooled,
)
from core.models.label.fit_network import FitNetwork
from core.models.label.lists import IngredientLists
from core.models.label.shelf_network import LEADING, ShelfNetwork
from core.vocabulary.shelves import SHELVES

BAG_DIMENSIONS = 128
LEADING_DIMENSIONS = 64
SHELF_HIDDEN = 512
DROPPED = 0.1  # the share of ingredients dropped in training, as if they were not recognised

FIT_DIMENSIONS = 96
FIT_HIDDEN = 384
NOISE_SAMPLES = 256  # random ingredients drawn as negatives for each batch
NOISE_RATIO = 4  # their total weight against each masked ingredient
MAX_MASKED = 0.4  # the largest share of a list that is masked
SHORTENED = 0.25  # the share of lists cut short, since people also type only the first few items


def train_shelf_network(
    lists: IngredientLists,
    shelves: Ints,
    weights: Floats,
    text_embeddings: Floats,
    options: TrainingOptions,
    epochs: int = 10,
) -> ShelfNetwork:
    """Train on lists with one shelf position and one weight each, leaving it uncalibrated.

    `text_embeddings` (substances, features) initialises the ingredients' vectors.
    """
    device = options.start()
    rows = padded(lists, device)
    targets = torch.as_tensor(shelves, dtype=torch.long, device=device)
    importance = torch.as_tensor(weights / weights.mean(), dtype=torch.float32, device=device)
    by_rank = torch.as_tensor(LEADING.take(range(rows.shape[1]), mode="clip"), device=device)
    tables = nn.ParameterList(
        initial_embeddings(text_embeddings, size, 0.3)
        for size in (BAG_DIMENSIONS, LEADING_DIMENSIONS)
    )
    hidden = nn.Linear(sum(table.shape[1] for table in tables), SHELF_HIDDEN)
    output = nn.Linear(SHELF_HIDDEN, len(SHELVES))
    tower = nn.Sequential(nn.Dropout(0.15), hidden, nn.ReLU(), output)
    network = nn.ModuleList([tables, tower]).to(device)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        items = rows[batch]
        kept = (items >= 0) & (torch.rand(items.shape, device=device) > DROPPED)
        kept[:, 0] = True
        bags = (
            pooled(tables[0], items, length_normalised(kept)),
            pooled(tables[1], items, kept * by_rank),
        )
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
    return ShelfNetwork(to_numpy(tables[0]), to_numpy(tables[1]), export_network(tower))


def train_fit_network(
    lists: IngredientLists, text_embeddings: Floats, options: TrainingOptions, epochs: int = 8
) -> FitNetwork:
    """Mask ingredients of real lists, and train the network to tell them from random ones.

    `text_embeddings` (substances, features) initialises the ingredients' vectors.
    """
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
        initial_embeddings(text_embeddings, FIT_DIMENSIONS, scale) for scale in (0.3, 0.1)
    )
    tables.append(torch.zeros(len(text_embeddings)))
    hidden = nn.Linear(tables[0].shape[1] + 1, FIT_HIDDEN)
    output = nn.Linear(FIT_HIDDEN, tables[1].shape[1])
    tower = nn.Sequential(hidden, nn.ReLU(), output)
    network = nn.ModuleList([tables, tower]).to(device)
    context, candidates, bias = tables

    def uniform(*shape: int) -> torch.Tensor:
        return torch.rand(shape, device=device)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        items, size = rows[batch], len(batch)
        most = torch.where(uniform(size, 1) < SHORTENED, 2 + 8 * uniform(size, 1), len(ranks))
        present = (items >= 0) & (ranks < most)
        draws = uniform(*items.shape).masked_fill(~present, 2)
        cut = (MAX_MASKED * uniform(size, 1)).maximum(draws.amin(dim=1, keepdim=True))
        last = (draws * present).amax(dim=1, keepdim=True)
        shown = present & ((draws > cut) | (draws == last))
        length = shown.sum(dim=1, keepdim=True).log()
        queries = tower(
            torch.cat([pooled(context, items, length_normalised(shown)), length], dim=1)
        )

        owners, places = (present & ~shown).nonzero(as_tuple=True)
        real, drawn = (
            items[owners, places].long(),
            noise.multinomial(NOISE_SAMPLES, replacement=True),
        )
        offsets = bias + odds
        real_logits = (embedding(owners, queries) * embedding(real, candidates)).sum(dim=1)
        drawn_logits = queries @ embedding(drawn, candidates).T + offsets[drawn]
        # An ingredient of the label is not a negative. The padding, -1, has the last column.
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
    return FitNetwork(
        to_numpy(context), export_network(tower), to_numpy(candidates), to_numpy(bias), listed
    )
