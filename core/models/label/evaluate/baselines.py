"""The thesis's models of ingredient lists (3.4 and 3.5), and two simple baselines."""

from collections.abc import Callable

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from torch import nn

from core.arrays import Bools, Floats, Ints, largest, shares
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.label.batches import batch_size, padded, pooled
from core.models.label.lists import IngredientLists
from core.models.label.train import corpus_lists, set_keys
from core.models.records.label_corpus import LabelCorpus

TEST_FOLDS = 10
SMOOTHING = 1e-9  # Figure 3-3
NEIGHBOURS = 20
VOTE_POWER = 8  # chosen on validation labels
_QUERIES_AT_ONCE = 64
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


def nearest_labels(
    lists: IngredientLists, new_lists: IngredientLists, size: int
) -> tuple[Ints, Floats]:
    """Find each new list's most similar lists, by the cosine of TF-IDF vectors.

    An ingredient weighs less the later it is listed. Returns the neighbours' indices and their
    cosines, each (new lists, NEIGHBOURS) or narrower if there are fewer lists.
    """
    rarity = np.log((1 + len(lists)) / (1 + np.bincount(lists.items, minlength=size))) + 1

    def vectors(each: IngredientLists) -> sparse.csr_array:
        values = (rarity[each.items] / np.sqrt(1 + each.ranks)).astype(np.float32)
        return normalize(sparse.csr_array((values, each.items, each.offsets), (len(each), size)))

    known, queries = vectors(lists), vectors(new_lists)
    count = min(NEIGHBOURS, len(lists))
    found = [
        torch.from_numpy(known @ queries[at : at + _QUERIES_AT_ONCE].T.toarray("C")).T.topk(count)
        for at in range(0, len(new_lists), _QUERIES_AT_ONCE)
    ]
    return np.vstack([each.indices for each in found]), np.vstack([each.values for each in found])


def neighbour_votes(neighbours: Ints, cosines: Floats, classes: Ints) -> Floats:
    """Add up the classes of `nearest_labels`, the closest counting most (new lists, classes)."""
    votes = np.zeros((len(neighbours), classes.max() + 1))
    np.add.at(votes, (np.arange(len(votes))[:, None], classes[neighbours]), cosines**VOTE_POWER)
    return votes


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
