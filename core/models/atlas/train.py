"""Ingredient kinds and map coordinates."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.svm import SVC

from core.arrays import Floats, Ints, shares, unit
from core.models.atlas.model import ADULTERANT, Atlas
from core.models.ingredient_embeddings.model import combine_embeddings
from core.models.training_context import Metrics, TrainingContext
from core.sources.thesis import read_ingredients
from core.vocabulary.substances import Substances

HALF_WEIGHT_PRODUCTS = (
    50  # the number of products at which an ingredient embedding gets half its weight
)
OCCURRENCE_WEIGHT = 0.7  # of where a substance occurs, against 1 for its text


def labelled_kinds(data: Path, substances: Substances) -> tuple[Ints, NDArray[Any]]:
    """Return the positions and kinds of the ingredients that the thesis's author labelled."""
    table = read_ingredients(data, substances).dropna(subset="kind").drop_duplicates("substance")
    return table["substance"].to_numpy(), table["kind"].to_numpy(dtype=str)


def kind_classifier() -> SVC:
    """Return an unfitted classifier of unit vectors.

    Its RBF kernel suits the kind "other", which is spread over many clusters.
    """
    return SVC(C=5, gamma=1)


def make_atlas(context: TrainingContext) -> Atlas:
    """Predict every substance's kind, and lay the substances out by UMAP and t-SNE."""
    from umap.umap_ import UMAP  # takes up to a minute

    embeddings = combine_embeddings(context.text_embeddings, context.ingredient_embeddings)
    labelled, kinds = labelled_kinds(context.data, context.substances)
    predicted = pd.Series(kind_classifier().fit(embeddings[labelled], kinds).predict(embeddings))
    points = _map_vectors(context)
    seed = context.options.seed
    umap = UMAP(
        n_neighbors=25, min_dist=0.3, random_state=seed, n_jobs=1, compatibility_layout=True
    )
    return Atlas(
        predicted.mask(context.records.is_adulterant, ADULTERANT).to_numpy(dtype=str),
        {
            "UMAP": umap.fit_transform(points),
            "t-SNE": TSNE(random_state=seed, max_iter=750).fit_transform(points),
        },
    )


def _map_vectors(context: TrainingContext) -> Floats:
    """Combine the text embedding with where the substance occurs, weighted by its records.

    For an ingredient that is its ingredient embedding, and for an adulterant its shares of foods.
    """
    records = context.records
    ingredient_embeddings = (
        context.ingredient_embeddings
        * (records.products / (records.products + HALF_WEIGHT_PRODUCTS))[:, None]
    )
    incidents = records.incidents * records.is_adulterant
    foods = (
        np.sqrt(shares(records.reported))
        * (incidents / (incidents + HALF_WEIGHT_PRODUCTS / 10))[:, None]
    )
    vectors = np.hstack(
        [
            context.text_embeddings,
            OCCURRENCE_WEIGHT * ingredient_embeddings,
            OCCURRENCE_WEIGHT * foods,
        ]
    )
    return unit(
        PCA(min(100, len(vectors)), random_state=context.options.seed).fit_transform(vectors)
    )


def write_atlas(context: TrainingContext, out: Path) -> Metrics:
    """Compute the kinds and map coordinates, and write them to `out`."""
    make_atlas(context).save(out)
    return {}
