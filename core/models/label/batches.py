"""Ingredient lists as tensors. Importing this module imports torch."""

import math

import numpy as np
import torch
from torch import nn

from core.arrays import Floats
from core.models.label.lists import IngredientLists

WIDTH = 64  # training reads this many ingredients of a label; 99% of labels have fewer


def padded(lists: IngredientLists, device: torch.device) -> torch.Tensor:
    """Return vocabulary positions (lists, up to `WIDTH`), with -1 after each list's end."""
    rows = np.full((len(lists), min(WIDTH, int(lists.lengths.max()))), -1, np.int32)
    for rank in range(rows.shape[1]):
        long_enough = lists.lengths > rank
        rows[long_enough, rank] = lists.items[lists.offsets[:-1][long_enough] + rank]
    return torch.as_tensor(rows, device=device)


def pooled(table: torch.Tensor, rows: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Return each row's weighted sum of `table`'s vectors. Items of weight zero are skipped."""
    kept = weights > 0
    counts = kept.sum(dim=1)
    offsets = (counts.cumsum(dim=0) - counts).to(rows.dtype)
    return nn.functional.embedding_bag(
        rows[kept], table, offsets, mode="sum", per_sample_weights=weights[kept]
    )


def length_normalised(kept: torch.Tensor) -> torch.Tensor:
    """Turn a mask (lists, width) into weights of 1 / sqrt(items kept in that list)."""
    return kept / kept.sum(dim=1, keepdim=True).clamp(min=1).sqrt()


def initial_embeddings(text_embeddings: Floats, dimensions: int, scale: float) -> nn.Parameter:
    """Initialise an embedding table from the text embeddings' principal components.

    A rare ingredient gets few updates, so its name supplies most of its final vector. `scale` is
    the standard deviation.
    """
    centred = text_embeddings - text_embeddings.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
    start = torch.tensor(centred @ axes, dtype=torch.float32)
    return nn.Parameter(start * scale / start.std())


def batch_size(examples: int) -> int:
    """Return a batch size that gives even a small corpus about 32 steps an epoch."""
    return min(1024, math.ceil(examples / 32))
