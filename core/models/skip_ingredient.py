"""Skip-ingredient embeddings (thesis 3.3, Eq. 3.1-3.3 and Algorithm 1).

An ingredient predicts the first k ingredients of the products that list it. The loss depends on
the products only through how often each pair occurs, so it is computed from those counts: an
epoch costs the same for any number of labels. For the same reason selective dropout is applied in
expectation, as a weight on each ingredient, rather than by sampling. AdamW replaces plain SGD.
"""

import numpy as np
import torch
from scipy import sparse
from torch import nn

from core.arrays import Floats, Ints, shares, unit
from core.models.fitting import Run, minimise, to_numpy

TOP_K = 12  # Table 3.2
MIN_COUNT = 500  # Table 3.2


def fit_skip_ingredient(
    offsets: Ints,
    ingredients: Ints,
    size: int,
    run: Run,
    *,
    dimensions: int = 64,
    top_k: int = TOP_K,
    min_count: int | None = MIN_COUNT,
    epochs: int = 25,
) -> Floats:
    """Unit vectors for `size` ingredients, zero for those that share no label with another.

    Label n lists `ingredients[offsets[n]:offsets[n + 1]]`, heaviest first. A `min_count` of None
    turns selective dropout off.
    """
    pairs = _context_counts(offsets, ingredients, size, top_k)
    inputs = np.flatnonzero(pairs.sum(axis=1))
    contexts = np.flatnonzero(pairs.sum(axis=0))
    pairs = pairs[inputs][:, contexts]
    frequency = np.bincount(ingredients, minlength=size)[inputs]
    weight = pairs.sum(axis=1) * np.minimum(1, (min_count or np.inf) / frequency)

    device = run.start()
    targets = torch.tensor(shares(pairs.toarray()), device=device)
    weights = torch.tensor(weight / weight.mean(), dtype=torch.float32, device=device)
    embedding = nn.Embedding(len(inputs), dimensions)
    nn.init.uniform_(embedding.weight, -0.05, 0.05)
    output = nn.Linear(2 * dimensions, len(contexts))
    output.bias.data = torch.tensor(np.log(shares(pairs.sum(axis=0))))
    network = nn.Sequential(embedding, nn.Linear(dimensions, 2 * dimensions), nn.Tanh(), output)
    network.to(device)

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
    )
    learned = to_numpy(embedding.weight)
    vectors = np.zeros((size, dimensions), dtype=np.float32)
    vectors[inputs] = unit(learned - learned.mean(axis=0))
    return vectors


def _context_counts(offsets: Ints, ingredients: Ints, size: int, top_k: int) -> sparse.csr_array:
    """How many labels list ingredient i and have j, another one, among their first k."""
    rank = np.arange(len(ingredients)) - np.repeat(offsets[:-1], np.diff(offsets))
    listed, leading = (
        sparse.csr_array((kept.astype(np.float32), ingredients, offsets), (len(offsets) - 1, size))
        for kept in (rank >= 0, rank < top_k)
    )
    pairs = listed.T @ leading
    return sparse.csr_array(pairs - sparse.diags_array(pairs.diagonal()))
