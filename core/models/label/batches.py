"""Ingredient lists as tensors. Importing this module imports torch."""

import math

import numpy as np
import torch
from torch import nn

from core.arrays import Floats
from core.models.label.lists import Lists

WIDTH = 64  # training reads this many ingredients of a label; 99% of labels have fewer


def padded(lists: Lists, device: torch.device) -> torch.Tensor:
    """One row a list, with -1 after its end."""
    rows = np.full((len(lists), min(WIDTH, int(lists.lengths.max()))), -1, np.int32)
    for rank in range(rows.shape[1]):
        long_enough = lists.lengths > rank
        rows[long_enough, rank] = lists.items[lists.offsets[:-1][long_enough] + rank]
    return torch.as_tensor(rows, device=device)


def pooled(table: torch.Tensor, rows: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Each row's weighted sum of vectors. An item of weight zero costs nothing."""
    kept = weights > 0
    counts = kept.sum(dim=1)
    offsets = (counts.cumsum(dim=0) - counts).to(rows.dtype)
    return nn.functional.embedding_bag(
        rows[kept], table, offsets, mode="sum", per_sample_weights=weights[kept]
    )


def evenly(kept: torch.Tensor) -> torch.Tensor:
    """Weights that keep a sum about the same size for a list of any length."""
    return kept / kept.sum(dim=1, keepdim=True).clamp(min=1).sqrt()


def table_from(text_embeddings: Floats, dimensions: int, scale: float) -> nn.Parameter:
    """Vectors that start from what the names mean, which is most of what a rare one has."""
    centred = text_embeddings - text_embeddings.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
    start = torch.tensor(centred @ axes, dtype=torch.float32)
    return nn.Parameter(start * scale / start.std())


def batch_size(examples: int) -> int:
    """A small corpus still gets enough steps."""
    return min(1024, math.ceil(examples / 32))
