"""Muppala's Text-GCN (section 5.3), after Yao et al. (2019, Eq. 3 to 7). This imports torch.

Z = A relu(A X W0) W1, where A is the normalised graph of words and recipes and X is one-hot.
Departures: PMI is counted in windows that do not overlap, a twentieth of the work; there is one
hidden layer, as in Yao et al., where the paper lists two sizes; and `fit_text_gcn` gives recipes
no one-hot feature of their own, since a new recipe could not have one.
"""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import nn

from core.arrays import Floats, Ints
from core.models.common.fitting import TrainingOptions, minimise, to_numpy
from core.models.recipe_classes.model import RecipeClassifier
from core.models.recipe_classes.recipe_words import Stems, TfidfVocabulary

WINDOW = 20
HIDDEN = 64
EPOCHS = 200
LEARNING_RATE = 0.6  # the normalised graph shrinks every input, so weights must grow large
DROPOUT = 0.5


def word_edges(lexicon: TfidfVocabulary, texts: Sequence[Stems]) -> sparse.csr_array:
    """Return (words, words): the pointwise mutual information of different words, if positive."""
    numbers = [lexicon.numbers(text) for text in texts]
    starts = np.cumsum([0, *(-(-len(each) // WINDOW) for each in numbers)])
    rows = [at + np.arange(len(each)) // WINDOW for at, each in zip(starts, numbers, strict=False)]
    places = np.concatenate(rows), np.concatenate(numbers)
    shape = starts[-1], len(lexicon.stems)
    windows = sparse.csr_array((np.ones(len(places[0])), places), shape=shape).sign()
    together, alone = (windows.T @ windows).tocoo(), windows.sum(axis=0)
    pmi = np.log(together.data * shape[0] / (alone[together.row] * alone[together.col]))
    kept = (pmi > 0) & (together.row != together.col)
    return sparse.csr_array((pmi[kept], (together.row[kept], together.col[kept])), together.shape)


def text_graph(lexicon: TfidfVocabulary, texts: Sequence[Stems]) -> tuple[sparse.csr_array, Floats]:
    """Return the normalised adjacency matrix, words first and then recipes, and the degrees."""
    tfidf = lexicon.matrix(texts)
    edges = sparse.block_array([[word_edges(lexicon, texts), tfidf.T], [tfidf, None]])
    edges = edges + sparse.eye_array(edges.shape[0])
    degrees = edges.sum(axis=1)
    scale = sparse.diags_array(degrees**-0.5)
    return (scale @ edges @ scale).tocsr(), degrees


class _Product(torch.autograd.Function):
    """Sparse times dense. Torch's own gradient transposes the sparse matrix at every step."""

    @staticmethod
    def forward(
        context: Any, matrix: torch.Tensor, transposed: torch.Tensor, dense: torch.Tensor
    ) -> torch.Tensor:
        context.transposed = transposed
        return matrix @ dense

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[None, None, torch.Tensor]:
        return None, None, context.transposed @ gradient


class TextGcn(nn.Module):
    """Two graph convolutions over one fixed graph."""

    def __init__(
        self,
        graph: sparse.csr_array,
        words: int,
        featured: int,
        classes: int,
        options: TrainingOptions,
    ) -> None:
        """The first `featured` nodes have a one-hot feature, and the others have none."""
        super().__init__()
        device = options.start()
        self.into_nodes = _with_transpose(graph[:, :featured], device)
        self.into_recipes = _with_transpose(graph[words:], device)
        self.first = nn.Parameter(0.1 * torch.randn(featured, HIDDEN))
        self.dropout = nn.Dropout(DROPOUT)
        self.second = nn.Linear(HIDDEN, classes, bias=False)
        self.bias = nn.Parameter(torch.zeros(classes))
        self.to(device)

    def node_votes(self) -> torch.Tensor:
        """Return (nodes, classes): what each node passes to its neighbours in the second layer."""
        return self.second(self.dropout(_Product.apply(*self.into_nodes, self.first).relu()))

    def forward(self) -> torch.Tensor:
        """Return the logits (recipes, classes) of every recipe in the graph."""
        with torch.autocast(self.bias.device.type, enabled=False):  # sparse products need float32
            return _Product.apply(*self.into_recipes, self.node_votes()) + self.bias

    def fit(self, labels: Ints) -> None:
        """Train on the labels of the graph's first recipes. Any others stay unlabelled."""
        targets = torch.tensor(labels, device=self.bias.device)
        minimise(
            self,
            lambda _: nn.functional.cross_entropy(self()[: len(targets)], targets),
            examples=1,  # the whole graph
            title="Text-GCN",
            epochs=EPOCHS,
            batch_size=1,
            learning_rate=LEARNING_RATE,
        )

    def export(
        self, classes: tuple[str, ...], lexicon: TfidfVocabulary, degrees: Floats
    ) -> RecipeClassifier:
        """Return a numpy classifier that gives the same logits, and also takes new recipes."""
        words = len(lexicon.stems)
        scale = degrees[:words, None] ** -0.5
        votes, first = scale * to_numpy(self.node_votes()[:words]), scale * to_numpy(self.first)
        second = to_numpy(self.second.weight.T)
        return RecipeClassifier(classes, lexicon, votes, to_numpy(self.bias), first, second)


def fit_text_gcn(
    classes: tuple[str, ...],
    lexicon: TfidfVocabulary,
    texts: Sequence[Stems],
    labels: Ints,
    options: TrainingOptions,
) -> RecipeClassifier:
    """Train on texts and their positions in `classes`, and return the uncalibrated classifier."""
    graph, degrees = text_graph(lexicon, texts)
    words = len(lexicon.stems)
    network = TextGcn(graph, words, words, len(classes), options)
    network.fit(labels)
    return network.export(classes, lexicon, degrees)


def _with_transpose(matrix: sparse.csr_array, device: torch.device) -> list[torch.Tensor]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        return [
            torch.sparse_csr_tensor(
                torch.tensor(each.indptr, dtype=torch.int32),
                torch.tensor(each.indices, dtype=torch.int32),
                torch.tensor(each.data, dtype=torch.float32),
                each.shape,
                check_invariants=True,
            ).to(device)
            for each in (matrix.sorted_indices(), matrix.T.tocsr().sorted_indices())
        ]
