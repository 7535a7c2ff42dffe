"""Array types, and the few operations on them that every model needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def shares(counts: Floats | Ints) -> Floats:
    """Scale counts (..., n) so that the last axis sums to one. A row of zeros stays zero."""
    return counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-30)


def unit(vectors: Floats) -> Floats:
    """Scale vectors (..., dimensions) to length one, so that dot products are cosines."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def softmax(logits: Floats) -> Floats:
    """Turn logits into probabilities that sum to one over the last axis."""
    return shares(np.exp(logits - logits.max(axis=-1, keepdims=True)))


def sigmoid(logits: Floats) -> Floats:
    """Turn log-odds into probabilities, without overflow."""
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def largest(values: Floats | Ints, count: int) -> Ints:
    """Return the indices of the `count` largest of `values` (n,), largest first.

    Equal values keep their order.
    """
    return np.argsort(-values, kind="stable")[:count]
