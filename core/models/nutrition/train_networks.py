"""Fit the networks of `dish_network`. Importing this module imports torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from core.arrays import Floats, Ints
from core.models.common.fitting import TrainingOptions, export_network, minimise, to_numpy
from core.models.common.network import Layer, Network
from core.models.nutrition.dish_network import (
    VECTOR_SCALE,
    DishNetwork,
    ProductNameNetwork,
    QuantisedBag,
)
from core.models.nutrition.dish_text import BUCKETS, hashed

WIDTH = 48
HEADS = 3
CENTROIDS = 1024
LABEL_EPOCHS, DISH_EPOCHS = 6, 36
TARGET_WEIGHTS = (4, 0.5, *[2] * 7)
REORDERED = 0.4  # how often 'cheese, cottage' is shown as 'cottage cheese'


class _Bags(nn.Module):
    """Trainable bag-of-n-gram embeddings for a fixed list of names."""

    def __init__(self, vectors: Tensor, buckets: Ints, offsets: Ints, dropout: float) -> None:
        super().__init__()
        self.bag = nn.EmbeddingBag.from_pretrained(vectors, freeze=False, mode="sum")
        self.buckets = nn.Buffer(torch.as_tensor(buckets))
        self.offsets = nn.Buffer(torch.as_tensor(offsets))
        self.dropout = nn.Dropout(dropout)

    def forward(self, names: Tensor) -> Tensor:
        sizes = self.offsets[names + 1] - self.offsets[names]
        starts = sizes.cumsum(0) - sizes
        shifts = (self.offsets[names] - starts).repeat_interleave(sizes)
        buckets = self.buckets[torch.arange(len(shifts), device=names.device) + shifts]
        kept = self.dropout(torch.ones(len(buckets), device=names.device))
        return self.bag(buckets, starts, kept) / sizes[:, None].sqrt()


def fit_label_network(
    texts: Sequence[str], targets: Floats, options: TrainingOptions
) -> ProductNameNetwork:
    """Pretrain on product names. `targets` (names, n) has no NaN, and starts with RRR-macro."""
    device = options.start()
    bags = _Bags(0.02 * torch.randn(BUCKETS, WIDTH), *hashed(texts), dropout=0.1)
    layers = nn.Sequential(
        *(nn.Linear(WIDTH, 192), nn.ReLU(), nn.Linear(192, 96), nn.ReLU()),
        nn.Linear(96, targets.shape[1]),
    )
    network = nn.Sequential(bags, layers).to(device)
    expected = torch.as_tensor(targets, dtype=torch.float32, device=device)
    minimise(
        network,
        lambda batch: functional.smooth_l1_loss(network(batch), expected[batch], beta=0.3),
        len(texts),
        title="label nutrients",
        epochs=LABEL_EPOCHS,
        batch_size=1024,
        learning_rate=0.01,
        weight_decay=0.1,
    )
    return ProductNameNetwork(QuantisedBag.of(to_numpy(bags.bag.weight)), export_network(layers))


def fit_dish_network(
    labels: ProductNameNetwork,
    texts: Sequence[str],
    vectors: Floats,
    targets: Floats,
    weights: Floats,
    options: TrainingOptions,
) -> DishNetwork:
    """Fine-tune on dishes, with a row of `vectors`, `targets` and `weights` for each text.

    A target that is NaN is left out of the loss.
    """
    device = options.start()
    buckets, offsets = hashed([*texts, *map(_reordered, texts)])
    # Only the rows in use are tuned, which is quicker and spares the others from decay.
    used, renumbered = np.unique(buckets, return_inverse=True)
    table = labels.bag.levels * labels.bag.step
    bags = _Bags(torch.as_tensor(table[used]), renumbered, offsets, dropout=0.2)
    fixed, expected, weighted = (
        torch.as_tensor(array, dtype=torch.float32, device=device)
        for array in (
            np.hstack([np.tile(VECTOR_SCALE * vectors, (2, 1)), labels.features(buckets, offsets)]),
            np.nan_to_num(targets),
            np.isfinite(targets) * weights[:, None] * TARGET_WEIGHTS,
        )
    )
    heads = [_head(fixed.shape[1] + WIDTH, targets.shape[1]) for _ in range(HEADS)]

    def loss_of(batch: Tensor) -> Tensor:
        shown = batch + len(texts) * (torch.rand(len(batch), device=device) < REORDERED)
        inputs = functional.dropout(torch.cat([fixed[shown], bags(shown)], dim=1), 0.15)
        outputs = torch.stack([head(inputs) for head in heads])
        goal = expected[batch].expand_as(outputs)
        robust = functional.smooth_l1_loss(outputs, goal, beta=0.2, reduction="none")
        # RRR-macro is skewed, so a robust loss would predict less than its mean.
        errors = torch.cat([(outputs - goal)[..., :1] ** 2, robust[..., 1:]], dim=-1)
        return (errors * weighted[batch]).mean()

    minimise(
        nn.ModuleList([bags, *heads]).to(device),
        loss_of,
        len(texts),
        title="dish nutrients",
        epochs=DISH_EPOCHS,
        batch_size=256,
        learning_rate=0.004,
        weight_decay=0.15,
    )
    table[used] = to_numpy(bags.bag.weight)
    uses = np.bincount(buckets[: offsets[len(texts)]], minlength=BUCKETS).clip(max=255)
    measured = np.isfinite(targets[:, 1])
    centroids = _centroids(vectors[measured] if measured.any() else vectors, options.seed)
    return DishNetwork(
        labels, QuantisedBag.of(table), _ensemble(heads), uses.astype(np.uint8), centroids
    )


def _centroids(vectors: Floats, seed: int) -> Floats:
    """Cluster unit vectors by spherical k-means."""
    centroids = np.random.default_rng(seed).permutation(vectors)[:CENTROIDS]
    for _ in range(5):
        sums = 1e-3 * centroids  # so that an empty cluster stays where it is
        np.add.at(sums, (vectors @ centroids.T).argmax(axis=1), vectors)
        centroids = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return centroids


def _head(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        *(nn.Linear(inputs, 256), nn.ReLU()),
        *(nn.Dropout(0.1), nn.Linear(256, 128), nn.ReLU()),
        nn.Linear(128, outputs),
    )


def _reordered(text: str) -> str:
    clauses = text.split(", ")
    return " ".join([*reversed(clauses[:3]), *clauses[3:]])


def _ensemble(members: Sequence[nn.Sequential]) -> Network:
    """Stack networks of one shape into one that returns (members, rows, outputs)."""
    layers = zip(*(export_network(member).layers for member in members), strict=True)
    return Network(
        tuple(
            Layer(
                np.array([each.weight for each in layer]), np.array([[each.bias] for each in layer])
            )
            for layer in layers
        )
    )
