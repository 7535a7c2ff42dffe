"""The thesis's models of ingredient lists (3.4 and 3.5), and a baseline that counts pairs."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from torch import nn

from core.arrays import Bools, Floats, Ints, largest, shares
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.label.batches import batch_size, padded, pooled
from core.models.label.lists import IngredientLists
from core.models.label.train import corpus_lists, set_keys
from core.models.records.label_corpus import LabelCorpus

TEST_FOLDS = 10
SMOOTHING = 1e-9  # Figure 3-3
HIDDEN = 128  # the thesis does not give its size

Scorer = Callable[[IngredientLists], Floats]


def unseen_statements(corpus: LabelCorpus) -> Bools:
    """Return a mask of test products, none of which has a training product's ingredients."""
    return set_keys(corpus_lists(corpus), salt=0) % TEST_FOLDS == 0


def commonest(lists: IngredientLists, count: int, size: int) -> Bools:
    """Return a mask (size,) of the `count` commonest ingredients: the thesis's vocabulary."""
    listed = np.bincount(lists.items, minlength=size)
    return np.isin(np.arange(size), largest(listed, count)) & (listed > 0)


def one_hot(lists: IngredientLists, vocabulary: Bools) -> sparse.csr_array:
    """Return a matrix (lists, substances) with 1 for each listed item that is in `vocabulary`."""
    values = vocabulary[lists.items].astype(np.float32)
    return sparse.csr_array((values, lists.items, lists.offsets), (len(lists), len(vocabulary)))


def fit_mixture(
    lists: IngredientLists, classes: Ints, weights: Floats, vocabulary: Bools
) -> Scorer:
    """Fit the mixture of Eq. 3.8 and 3.9. The scorer returns log-likelihoods (lists, classes).

    An ingredient outside the vocabulary counts equally for every class.
    """
    membership = sparse.csr_array((weights, (np.arange(len(classes)), classes)))
    counts = (one_hot(lists, vocabulary).T @ membership).toarray()
    logarithms = np.log(shares(counts + SMOOTHING))
    return lambda new_lists: one_hot(new_lists, vocabulary) @ logarithms


def fit_classifier(
    lists: IngredientLists,
    classes: Ints,
    weights: Floats,
    vocabulary: Bools,
    options: TrainingOptions,
    *,
    hidden: bool,
    epochs: int,
) -> Scorer:
    """Fit the tanh network with the loss of Eq. 3.6, or without `hidden`, maximum entropy.

    The scorer returns logits (lists, classes). AdamW fits both, as scikit-learn's solvers take
    minutes on this many labels and classes.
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
    return lambda new_lists: to_numpy(logits(padded(new_lists, device)))


def fit_pair_counts(lists: IngredientLists, size: int) -> Scorer:
    """Count pairs. The scorer returns each item's mean PMI with the others of its list."""
    listing = one_hot(lists, np.ones(size, dtype=bool))
    information = (listing.T @ listing).toarray()
    listed = information.diagonal().copy()
    for row, count in zip(information, listed, strict=True):
        row[:] = np.log((row + 0.5) / (count * listed / len(lists) + 0.5))
    np.fill_diagonal(information, 0)

    def fits(new_lists: IngredientLists) -> Floats:
        rows = np.split(new_lists.items, new_lists.offsets[1:-1])
        return np.concatenate([information[row[:, None], row].mean(axis=1) for row in rows])

    return fits
