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
from core.models.places.evaluate.thesis_shelves import (
    ThesisSubstances,
    fit_and_predict,
    padded,
    paper_row,
)
from core.models.training_context import TrainingContext

NEIGHBOURS = 10  # thesis 5.1
COMPONENTS = 100  # thesis 5.3
HIDDEN = 100


def hierarchy_vectors(nodes: Sequence[Collection[str]], train_size: int) -> sparse.csr_array:
    """Encode each substance's taxonomy nodes as a row that sums to one, or to zero.

    The columns are the nodes of the first `train_size` substances.
    """
    counter = CountVectorizer(analyzer=sorted, dtype=np.float32).fit(nodes[:train_size])
    return sparse.csr_array(normalize(counter.transform(nodes), norm="l1"))


def substance_node_vectors(
    context: TrainingContext, substances: ThesisSubstances
) -> sparse.csr_array:
    """Return `hierarchy_vectors` (substances, nodes) for the thesis's three sets."""
    nodes = [context.knowledge.ancestors(names) for names in substances.names]
    return hierarchy_vectors(nodes, len(substances.split.train))


def principal_components(vectors: sparse.csr_array, train_size: int, count: int) -> Floats:
    """Reduce to `count` components, fitted on the first `train_size` rows, at unit variance."""
    reduced = PCA(count, random_state=0).fit(vectors[:train_size]).transform(vectors)
    return (reduced / reduced[:train_size].std()).astype(np.float32)


def from_nearest(similarity: Floats, values: Floats, count: int, sharpness: float = 0) -> Floats:
    """For each row of `similarity`, average the `values` of its `count` most similar columns.

    Each weighs exp(sharpness * similarity). A row with no positive similarity gets the overall
    mean.
    """
    nearest = _nearest(similarity, count)
    closeness = np.take_along_axis(similarity, nearest, axis=1)
    weights = shares(np.exp(sharpness * closeness) * (closeness > 0))
    means = np.einsum("nk,nkd->nd", weights, values[nearest])
    return np.where(weights.any(axis=1, keepdims=True), means, values.mean(axis=0))


def full_network(
    vectors: sparse.csr_array,
    train_counts: Ints,
    options: TrainingOptions,
    epochs: int = 20,
    rate: float = 0.02,
) -> Floats:
    """Train the thesis's MLP on sparse node vectors, and predict shares (substances, shelves)."""
    options.start()
    first = nn.EmbeddingBag(vectors.shape[1] + 1, HIDDEN, padding_idx=0)
    nn.init.normal_(first.weight, std=0.1)
    network = nn.Sequential(first, nn.Tanh(), nn.Linear(HIDDEN, train_counts.shape[1]))
    nodes = padded([row.tolist() for row in np.split(vectors.indices + 1, vectors.indptr[1:-1])])
    return fit_and_predict(network, nodes, train_counts, options, epochs=epochs, learning_rate=rate)


def dense_network(
    vectors: Floats,
    train_counts: Ints,
    options: TrainingOptions,
    epochs: int = 40,
    rate: float = 0.01,
) -> Floats:
    """Train the thesis's MLP on dense vectors, and predict shares (substances, shelves)."""
    options.start()
    network = nn.Sequential(
        nn.Linear(vectors.shape[1], HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, train_counts.shape[1])
    )
    inputs = torch.tensor(vectors)
    return fit_and_predict(
        network, inputs, train_counts, options, epochs=epochs, learning_rate=rate
    )


def run(context: TrainingContext) -> Result:
    """Reproduce Table 5.3, and predict the embeddings of unseen ingredients."""
    substances = ThesisSubstances.of(context)
    vectors, train_counts = substance_node_vectors(context, substances), substances.train_counts
    reduced = principal_components(vectors, len(train_counts), COMPONENTS)
    similarity = cosine_similarity(vectors, vectors[: len(train_counts)])
    # The mean settles the order of the shelves that no neighbour is on.
    nearest = from_nearest(similarity, shares(train_counts), NEIGHBOURS)
    nearest += 1e-6 * substances.split.mean_distribution[0]
    scrambled = vectors[np.random.default_rng(context.options.seed).permutation(vectors.shape[0])]
    rows = [
        *substances.baselines(),
        substances.row("Nearest neighbours", "reproduction", nearest),
        paper_row("MLP, scrambled inputs", 0.350, (0.351, 0.323), (0.031, 0.001)),
        substances.row(
            "MLP, scrambled inputs",
            "baseline",
            full_network(scrambled, train_counts, context.options),
        ),
        paper_row("MLP, PCA", 0.536, (0.478, 0.429), (0.103, 0.047)),
        substances.row(
            "MLP, PCA", "reproduction", dense_network(reduced, train_counts, context.options)
        ),
        paper_row("MLP, full", 0.666, (0.497, 0.446), (0.078, 0.019)),
        substances.row(
            "MLP, full", "reproduction", full_network(vectors, train_counts, context.options)
        ),
        substances.shipped(context),
    ]
    _, ingredients, adulterants = (part.mean() for part in substances.parts(vectors.sum(axis=1)))
    note = (
        f"{substances.note} Public taxonomies stand in for UMLS, with {vectors.shape[1]:,} nodes "
        f"to the paper's 5,321. With names shortened as needed, they place {ingredients:.0%} of "
        f"the held-out ingredients and {adulterants:.0%} of the adulterants; all are scored. PCA "
        f"keeps {COMPONENTS} dimensions."
    )
    return Result(
        "Taxonomies",
        "Does an ingredient's place in a taxonomy (wheat flour, cereal, plant) tell which shelves "
        "list it, and how it is used? MAP is 1 when all its shelves come before any other. Gap "
        "closed is how far a method gets from the baseline's MAP to 1. P@N is the share of the top "
        "N that is right, for a substance that is on N shelves.",
        [
            ResultTable("From a taxonomy to shelves", rows, note),
            _unseen_table(context, substances, similarity, reduced),
        ],
    )


def _unseen_table(
    context: TrainingContext, substances: ThesisSubstances, similarity: Floats, reduced: Floats
) -> ResultTable:
    train, test = substances.split.train, substances.split.test
    train_embeddings, listed = (
        context.ingredient_embeddings[train],
        context.ingredient_embeddings[test].any(axis=1),
    )
    truth = context.ingredient_embeddings[test][listed]
    true_neighbours = _nearest(truth @ train_embeddings.T, NEIGHBOURS)

    def row(name: str, role: Role, predictions: Floats) -> ResultRow:
        predicted = unit(predictions[listed])
        shared = (
            _nearest(predicted @ train_embeddings.T, NEIGHBOURS)[:, :, None]
            == true_neighbours[:, None]
        )
        scores = {
            "Cosine": mean_score((predicted * truth).sum(axis=1)),
            "Neighbours in common": mean_score(shared.any(axis=2).mean(axis=1)),
        }
        return ResultRow(name, role, scores)

    train_vectors, held_out, _ = substances.parts(reduced)
    by_nodes = from_nearest(substances.parts(similarity)[1], train_embeddings, NEIGHBOURS)
    regressed = PLSRegression(30).fit(train_vectors, train_embeddings).predict(held_out)
    by_text = from_nearest(
        context.text_embeddings[test] @ context.text_embeddings[train].T,
        train_embeddings,
        TEXT_NEIGHBOURS,
        TEXT_SHARPNESS,
    )
    return ResultTable(
        "From an unseen ingredient to its embedding",
        [
            row(
                "The mean embedding",
                "baseline",
                np.tile(train_embeddings.mean(axis=0), (len(test), 1)),
            ),
            row("Nearest in the taxonomies", "reproduction", by_nodes),
            row("Partial least squares on the taxonomies", "variant", regressed),
            row("Nearest by sentence embedding", "ours", by_text),
        ],
        f"Each of {len(truth):,} held-out ingredients' skip-ingredient vectors is predicted from "
        "the training ingredients'. Cosine is 1 for a perfect prediction; the other measure is "
        f"the share of the true vector's {NEIGHBOURS} nearest ingredients that the prediction "
        "finds. The paper gives examples and no figure.",
    )


def _nearest(similarity: Floats, count: int) -> Ints:
    return np.argpartition(-similarity, count - 1, axis=1)[:, :count]
