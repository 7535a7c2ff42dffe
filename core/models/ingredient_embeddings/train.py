"""Train the ingredient embeddings on the label corpus."""

from pathlib import Path

from core.models.ingredient_embeddings.model import IngredientEmbeddings
from core.models.ingredient_embeddings.skip_ingredient import fit_skip_ingredient
from core.models.training_context import Metrics, TrainingContext


def train_ingredient_embeddings(context: TrainingContext, out: Path) -> Metrics:
    """Write one embedding for each substance; it is zero if no label lists the substance."""
    corpus = context.corpus
    vectors = fit_skip_ingredient(
        corpus.offsets, corpus.substances, len(context.substances), context.options
    )
    IngredientEmbeddings(vectors).save(out)
    return {"ingredients": int(vectors.any(axis=1).sum())}
