"""The thesis's models of ingredient lists (3.4 and 3.5), and a baseline that counts pairs."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from torch import nn

from core.arrays import Bools, Floats, Ints, largest, shares
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.label.batches import batch_size, padded, pooled
from core.models.label.lists import Lists
from core.models.label.train import lists_of, set_keys
from core.models.records.label_corpus import LabelCorpus

TEST_FOLDS = 10
SMOOTHING = 1e-9  # Figure 3-3
HIDDEN = 128  # the thesis does not give its size

Scorer = Callable[[Lists], Floats]


def unseen_statements(corpus: LabelCorpus) -> Bools:
    """The test products: none lists the same ingredients as a product outside them."""
    return set_keys(lists_of(corpus), salt=0) % TEST_FOLDS == 0


def commonest(lists: Lists, count: int, size: int) -> Bools:
    """The thesis's vocabulary of N ingredients, among `size` substances."""
    listed = np.bincount(lists.items, minlength=size)
    return np.isin(np.arange(size), largest(listed, count)) & (listed > 0)


def one_hot(lists: Lists, vocabulary: Bools) -> sparse.csr_array:
    values = vocabulary[lists.items].astype(np.float32)
    return sparse.csr_array((values, lists.items, lists.offsets), (len(lists), len(vocabulary)))


def fit_mixture(lists: Lists, classes: Ints, weights: Floats, vocabulary: Bools) -> Scorer:
    """Eq. 3.8 and 3.9. An ingredient outside the vocabulary counts for every class alike."""
    membership = sparse.csr_array((weights, (np.arange(len(classes)), classes)))
    counts = (one_hot(lists, vocabulary).T @ membership).toarray()
    logarithms = np.log(shares(counts + SMOOTHING))
    return lambda asked: one_hot(asked, vocabulary) @ logarithms


def fit_classifier(
    lists: Lists,
    classes: Ints,
    weights: Floats,
    vocabulary: Bools,
    options: TrainingOptions,
    *,
    hidden: bool,
    epochs: int,
) -> Scorer:
    """The network of one tanh layer and Eq. 3.6, or without `hidden`, maximum entropy.

    AdamW fits both, as scikit-learn's solvers take minutes on this many labels and classes.
    """
    device, count = options.start(), int(classes.max()) + 1
    rows = padded(lists, device)
    known = torch.as_tensor(np.append(vocabulary, False), dtype=torch.float32, device=device)
    targets = torch.as_tensor(classes, dtype=torch.long, device=device)
    importance = torch.as_tensor(weights / weights.mean(), dtype=torch.float32, device=device)
    width = HIDDEN if hidden else count
    first = nn.ParameterList([0.05 * torch.randn(len(vocabulary), width), torch.randn(width) / 2])
    rest = nn.Sequential(*([nn.Tanh(), nn.Linear(width, count)] if hidden else []))
    network = nn.ModuleList([first, rest]).to(device)

    def logits(items: torch.Tensor) -> torch.Tensor:
        return rest(pooled(first[0], items, known[items]) + first[1])

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        predicted = logits(rows[batch]).float().log_softmax(dim=1)
        truth = targets[batch, None]
        losses = -predicted.gather(1, truth)[:, 0]
        if hidden:
            others = (1 + 1e-6 - predicted.exp()).log().scatter(1, truth, 0)
            losses = losses - others.sum(dim=1)
        return (importance[batch] * losses).mean()

    minimise(
        network,
        loss_of,
        len(rows),
        title="thesis network" if hidden else "maximum entropy",
        epochs=epochs,
        batch_size=batch_size(len(rows)),
        learning_rate=0.02,
    )
    return lambda asked: to_numpy(logits(padded(asked, device)))


def fit_pair_counts(lists: Lists, size: int) -> Scorer:
    """Each item's mean pointwise mutual information with the others of its list."""
    listing = one_hot(lists, np.ones(size, dtype=bool))
    information = (listing.T @ listing).toarray()
    listed = information.diagonal().copy()
    for row, count in zip(information, listed, strict=True):
        row[:] = np.log((row + 0.5) / (count * listed / len(lists) + 0.5))
    np.fill_diagonal(information, 0)

    def fits(asked: Lists) -> Floats:
        rows = np.split(asked.items, asked.offsets[1:-1])
        return np.concatenate([information[row[:, None], row].mean(axis=1) for row in rows])

    return fits
