"""Skip-ingredient embeddings (thesis 3.3, Eq. 3.1-3.3 and Algorithm 1).

An ingredient predicts the first k ingredients of the products that list it. The loss depends on
the products only through how often each pair occurs, so it is computed from those counts: an
epoch costs the same for any number of labels. For the same reason selective dropout is applied in
expectation, as a weight on each ingredient, rather than by sampling. AdamW replaces plain SGD.

Two departures save time. Only the commonest contexts are predicted, and training starts from a
factorisation of the counts. The defaults are those that best bring variants of one thing, and
siblings in a taxonomy, together; the thesis's annotated neighbours play no part in them.
"""

import numpy as np
import torch
from scipy import sparse
from torch import nn

from core.arrays import Floats, Ints, largest, shares, unit
from core.models.common.fitting import TrainingOptions, minimise, to_numpy

TOP_K = 12  # Table 3.2
MIN_COUNT = 500  # Table 3.2
CONTEXTS = 1024
_LABELS_AT_ONCE = 50_000


def fit_skip_ingredient(
    offsets: Ints,
    ingredients: Ints,
    size: int,
    options: TrainingOptions,
    *,
    dimensions: int = 64,
    top_k: int = TOP_K,
    min_count: int | None = MIN_COUNT,
    epochs: int = 50,
    warm_start: bool = True,
) -> Floats:
    """Train unit vectors (size, dimensions); zero for an ingredient never listed with a context.

    Label n lists `ingredients[offsets[n]:offsets[n + 1]]`, heaviest first. A `min_count` of None
    turns selective dropout off.
    """
    pairs = context_counts(offsets, ingredients, size, top_k)
    as_context = pairs.sum(axis=0)
    pairs = pairs[:, largest(as_context, min(CONTEXTS, int(np.count_nonzero(as_context))))]
    inputs = np.flatnonzero(pairs.sum(axis=1))
    pairs = pairs[inputs]
    frequency = np.bincount(ingredients, minlength=size)[inputs]
    weight = pairs.sum(axis=1) * np.minimum(1, (min_count or np.inf) / frequency)

    device = options.start()
    targets = torch.tensor(shares(pairs.toarray()), device=device)
    weights = torch.tensor(weight / weight.mean(), dtype=torch.float32, device=device)
    base_rate = weights @ targets / len(inputs)
    embedding = nn.Embedding(len(inputs), dimensions)
    output = nn.Linear(2 * dimensions, len(base_rate))
    network = nn.Sequential(embedding, nn.Linear(dimensions, 2 * dimensions), nn.Tanh(), output)
    network.to(device)
    output.bias.data = base_rate.log()
    # Start small: a rare ingredient gets few updates, and keeps its initial noise.
    nn.init.uniform_(embedding.weight, -0.002, 0.002)
    if warm_start:
        factors = _factorise(targets, base_rate, dimensions)
        embedding.weight.data[:, : factors.shape[1]] += factors

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        losses = nn.functional.cross_entropy(network(batch), targets[batch], reduction="none")
        return (weights[batch] * losses).mean()

    minimise(
        network,
        loss_of,
        len(inputs),
        title="skip-ingredient",
        epochs=epochs,
        batch_size=min(256, max(8, len(inputs) // 8)),
        learning_rate=0.01,
        weight_decay=0.3,
    )
    learned = to_numpy(embedding.weight)
    vectors = np.zeros((size, dimensions), dtype=np.float32)
    vectors[inputs] = unit(learned - learned.mean(axis=0))
    return vectors


def context_counts(offsets: Ints, ingredients: Ints, size: int, top_k: int) -> sparse.csr_array:
    """Count, at (i, j), the labels that list i and have another ingredient j in their first k."""
    pairs = sparse.csr_array((size, size), dtype=np.float32)
    for first in range(0, len(offsets) - 1, _LABELS_AT_ONCE):
        bounds = offsets[first : first + _LABELS_AT_ONCE + 1]
        columns, starts = ingredients[bounds[0] : bounds[-1]], bounds - bounds[0]
        rank = np.arange(len(columns)) - np.repeat(starts[:-1], np.diff(starts))
        listed, leading = (
            sparse.csr_array((kept.astype(np.float32), columns, starts), (len(starts) - 1, size))
            for kept in (rank >= 0, rank < top_k)
        )
        pairs += listed.T @ leading
    return sparse.csr_array(pairs - sparse.diags_array(pairs.diagonal()))


def _factorise(targets: torch.Tensor, base_rate: torch.Tensor, dimensions: int) -> torch.Tensor:
    """Return the leading principal components of each context's log ratio to its base rate."""
    lift = torch.log1p(targets / (base_rate + 1e-5))
    left, strength, _ = torch.pca_lowrank(lift, min(dimensions + 10, *lift.shape))
    factors = (left * strength.sqrt())[:, :dimensions]
    return 0.1 * factors / (factors.std() + 1e-9)
