"""Substances as sets of taxonomy nodes (thesis 3.6 and chapter 5, Table 5.3)."""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.preprocessing import normalize
from torch import nn

from core.arrays import Floats, Ints, shares, unit
from core.models.common.fitting import TrainingOptions
from core.models.common.metrics import mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role
from core.models.ingredient_embeddings.model import TEXT_NEIGHBOURS, TEXT_SHARPNESS
from core.models.places.evaluate.thesis_shelves import Subjects, fit_and_predict, padded, paper_row
from core.models.training_context import TrainingContext

NEIGHBOURS = 10  # thesis 5.1
COMPONENTS = 100  # thesis 5.3
HIDDEN = 100


def hierarchy_vectors(nodes: Sequence[Collection[str]], trained_on: int) -> sparse.csr_array:
    """Rows that sum to one, or to zero, over the nodes that any of the first `taught` has."""
    counter = CountVectorizer(analyzer=sorted, dtype=np.float32).fit(nodes[:trained_on])
    return sparse.csr_array(normalize(counter.transform(nodes), norm="l1"))


def subject_vectors(context: TrainingContext, subjects: Subjects) -> sparse.csr_array:
    nodes = [context.knowledge.ancestors(names) for names in subjects.names]
    return hierarchy_vectors(nodes, len(subjects.split.train))


def principal_components(vectors: sparse.csr_array, trained_on: int, count: int) -> Floats:
    """Found on the first `taught` rows, and scaled together so that a network can read them."""
    reduced = PCA(count, random_state=0).fit(vectors[:trained_on]).transform(vectors)
    return (reduced / reduced[:trained_on].std()).astype(np.float32)


def from_nearest(similarity: Floats, values: Floats, count: int, sharpness: float = 0) -> Floats:
    """The mean of the `count` nearest rows' values; the mean of all, if none is alike at all."""
    nearest = _nearest(similarity, count)
    closeness = np.take_along_axis(similarity, nearest, axis=1)
    weights = shares(np.exp(sharpness * closeness) * (closeness > 0))
    means = np.einsum("nk,nkd->nd", weights, values[nearest])
    return np.where(weights.any(axis=1, keepdims=True), means, values.mean(axis=0))


def full_network(
    vectors: sparse.csr_array,
    trained_on: Ints,
    options: TrainingOptions,
    epochs: int = 20,
    rate: float = 0.02,
) -> Floats:
    """The mean of its nodes' weights is the first layer's output, without a dense input."""
    options.start()
    first = nn.EmbeddingBag(vectors.shape[1] + 1, HIDDEN, padding_idx=0)
    nn.init.normal_(first.weight, std=0.1)
    network = nn.Sequential(first, nn.Tanh(), nn.Linear(HIDDEN, trained_on.shape[1]))
    nodes = padded([row.tolist() for row in np.split(vectors.indices + 1, vectors.indptr[1:-1])])
    return fit_and_predict(network, nodes, trained_on, options, epochs=epochs, learning_rate=rate)


def dense_network(
    vectors: Floats,
    trained_on: Ints,
    options: TrainingOptions,
    epochs: int = 40,
    rate: float = 0.01,
) -> Floats:
    options.start()
    network = nn.Sequential(
        nn.Linear(vectors.shape[1], HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, trained_on.shape[1])
    )
    inputs = torch.tensor(vectors)
    return fit_and_predict(network, inputs, trained_on, options, epochs=epochs, learning_rate=rate)


def run(context: TrainingContext) -> Result:
    subjects = Subjects.of(context)
    vectors, trained_on = subject_vectors(context, subjects), subjects.trained_on
    reduced = principal_components(vectors, len(trained_on), COMPONENTS)
    similarity = cosine_similarity(vectors, vectors[: len(trained_on)])
    # The mean settles the order of the shelves that no neighbour is on.
    nearest = from_nearest(similarity, shares(trained_on), NEIGHBOURS)
    nearest += 1e-6 * subjects.split.mean_distribution[0]
    scrambled = vectors[np.random.default_rng(context.options.seed).permutation(vectors.shape[0])]
    rows = [
        *subjects.baselines(),
        subjects.row("Nearest neighbours", "reproduction", nearest),
        paper_row("MLP, scrambled inputs", 0.350, (0.351, 0.323), (0.031, 0.001)),
        subjects.row(
            "MLP, scrambled inputs",
            "baseline",
            full_network(scrambled, trained_on, context.options),
        ),
        paper_row("MLP, PCA", 0.536, (0.478, 0.429), (0.103, 0.047)),
        subjects.row(
            "MLP, PCA", "reproduction", dense_network(reduced, trained_on, context.options)
        ),
        paper_row("MLP, full", 0.666, (0.497, 0.446), (0.078, 0.019)),
        subjects.row(
            "MLP, full", "reproduction", full_network(vectors, trained_on, context.options)
        ),
        subjects.shipped(context),
    ]
    _, ingredients, adulterants = (part.mean() for part in subjects.parts(vectors.sum(axis=1)))
    note = (
        f"{subjects.note} Public taxonomies stand in for UMLS, with {vectors.shape[1]:,} nodes to "
        f"the paper's 5,321. With names cut short where need be, they place {ingredients:.0%} of "
        f"the held-out ingredients and {adulterants:.0%} of the adulterants; the rest are scored "
        f"too. PCA keeps {COMPONENTS} dimensions."
    )
    return Result(
        "Taxonomies",
        "Does an ingredient's place in a taxonomy (wheat flour, cereal, plant) tell which shelves "
        "list it, and how it is used? MAP is 1 when all its shelves come before any other. Gap "
        "closed is how far a method gets from the baseline's MAP to 1. P@N is the share of the top "
        "N that is right, for a substance that is on N shelves.",
        [
            ResultTable("From a taxonomy to shelves", rows, note),
            _unseen_table(context, subjects, similarity, reduced),
        ],
    )


def _unseen_table(
    context: TrainingContext, subjects: Subjects, similarity: Floats, reduced: Floats
) -> ResultTable:
    train, test = subjects.split.train, subjects.split.test
    known, listed = (
        context.ingredient_embeddings[train],
        context.ingredient_embeddings[test].any(axis=1),
    )
    truth = context.ingredient_embeddings[test][listed]
    true_neighbours = _nearest(truth @ known.T, NEIGHBOURS)

    def row(name: str, role: Role, predictions: Floats) -> ResultRow:
        predicted = unit(predictions[listed])
        shared = _nearest(predicted @ known.T, NEIGHBOURS)[:, :, None] == true_neighbours[:, None]
        scores = {
            "Cosine": mean_score((predicted * truth).sum(axis=1)),
            "Neighbours in common": mean_score(shared.any(axis=2).mean(axis=1)),
        }
        return ResultRow(name, role, scores)

    trained_on, held_out, _ = subjects.parts(reduced)
    by_nodes = from_nearest(subjects.parts(similarity)[1], known, NEIGHBOURS)
    regressed = PLSRegression(30).fit(trained_on, known).predict(held_out)
    by_meaning = from_nearest(
        context.text_embeddings[test] @ context.text_embeddings[train].T,
        known,
        TEXT_NEIGHBOURS,
        TEXT_SHARPNESS,
    )
    return ResultTable(
        "From an unseen ingredient to its embedding",
        [
            row("The mean embedding", "baseline", np.tile(known.mean(axis=0), (len(test), 1))),
            row("Nearest in the taxonomies", "reproduction", by_nodes),
            row("Partial least squares on the taxonomies", "variant", regressed),
            row("Nearest in meaning", "ours", by_meaning),
        ],
        f"Each of {len(truth):,} held-out ingredients' skip-ingredient vectors is predicted from "
        "the taught ones'. Cosine is 1 for a perfect prediction; the other measure is the share of "
        f"the true vector's {NEIGHBOURS} nearest ingredients that the prediction finds. The paper "
        "gives examples and no figure.",
    )


def _nearest(similarity: Floats, count: int) -> Ints:
    return np.argpartition(-similarity, count - 1, axis=1)[:, :count]
