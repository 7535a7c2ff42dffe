"""Skip-ingredient embeddings (thesis 3.3, Eq. 3.1-3.3), which `skip_ingredient` trains.

Two ingredients are close if labels list them beside the same other ingredients.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, unit
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel

FILE = "usage.safetensors"
MIN_PRODUCTS = 20  # an ingredient on fewer labels has an unreliable embedding
# A substance that no label lists gets a weighted mean of the embeddings of this many ingredients,
# those with the most similar text (thesis 3.6). Each weighs exp(TEXT_SHARPNESS * cosine).
TEXT_NEIGHBOURS = 5
TEXT_SHARPNESS = 10


@dataclass(frozen=True)
class IngredientEmbeddings(StoredModel):
    """One unit vector for each substance, or zeros if no label lists it."""

    FILES = (FILE,)

    vectors: Floats  # (substances, 64)

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, {"vectors": self.vectors})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_arrays(folder / FILE)["vectors"])


def combine_embeddings(text_embeddings: Floats, ingredient_embeddings: Floats) -> Floats:
    """Concatenate the two on the last axis into unit vectors, so that both count equally."""
    return unit(np.concatenate([text_embeddings, ingredient_embeddings], axis=-1))
