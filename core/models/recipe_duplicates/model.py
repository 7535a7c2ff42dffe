"""Whether two recipes are one: the perceptron of Nguyen and Nakayama (section 3.2, figure 2).

It has their one hidden layer of 32 units, and more inputs than their four. In their data a shared
author or photo nearly settles the matter. Elsewhere one cook writes many variants and one photo
stands in for many dishes, so here the two count only if the text leaves the pair undecided.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.common.network import Network
from core.models.common.storage import load_arrays, load_table, save_arrays, save_table
from core.models.common.stored_model import StoredModel
from core.models.recipe_duplicates.features import AUTHOR, PHOTO, WordStatistics
from core.models.recipe_duplicates.scdv import Scdv

THRESHOLD = 0.5
LIKELY_DIFFERENT = 0.25  # below this score from the text alone, photo and author are ignored
LIKELY_DUPLICATE = 0.85  # from this score up, they are ignored too
_WORDS, _SCDV, _NETWORK = (
    f"duplicate_{name}" for name in ("words.parquet", "scdv.safetensors", "network.safetensors")
)


def duplicate_probability(network: Network, features: Floats) -> Floats:
    """Map pairs' features (..., features) to the probability (...) that each is a duplicate."""
    return sigmoid(network(features)[..., 0])


@dataclass(frozen=True)
class DuplicateModel(StoredModel):
    """The word statistics that give a pair's features, and the network that scores them."""

    FILES = (_WORDS, _SCDV, _NETWORK)
    USES_VOCABULARY = False

    lexicon: WordStatistics
    network: Network

    def score(self, features: Floats) -> Floats:
        """Map features (..., features) to scores from 0 to 1.

        A matching photo or author never lowers a score.
        """
        plain = features.copy()
        plain[..., [PHOTO, AUTHOR]] = 0
        by_words = duplicate_probability(self.network, plain)
        by_all = np.maximum(duplicate_probability(self.network, features), by_words)
        return np.where(
            (by_words >= LIKELY_DIFFERENT) & (by_words < LIKELY_DUPLICATE), by_all, by_words
        )

    def save(self, folder: Path) -> None:
        lexicon, scdv = self.lexicon, self.lexicon.scdv
        words = {"words": lexicon.words, "rarity": lexicon.rarity, "prominence": lexicon.prominence}
        save_table(folder / _WORDS, words)
        arrays = {"vectors": scdv.vectors, "clusters": scdv.clusters, "idf": scdv.idf}
        save_arrays(folder / _SCDV, arrays)
        save_arrays(folder / _NETWORK, self.network.to_arrays())

    @classmethod
    def load(cls, folder: Path) -> Self:
        scdv = Scdv(**load_arrays(folder / _SCDV))
        lexicon = WordStatistics(**load_table(folder / _WORDS), scdv=scdv)
        return cls(lexicon, Network.from_arrays(load_arrays(folder / _NETWORK)))
