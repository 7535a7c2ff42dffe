"""Sparse composite document vectors (Mekala et al. 2017, section 3), of recipes' instructions.

A word's vector is spread over soft clusters of words and weighted by its IDF. The vectors have 40
dimensions and 24 clusters, where that paper has 200 and 60 for a far larger vocabulary.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, unit

WIDTH = 40
CLUSTERS = 24
SPARSITY = 0.04


@dataclass(frozen=True)
class Scdv:
    """Word vectors with their soft cluster memberships and IDF."""

    vectors: Floats  # word, dimension
    clusters: Floats  # word, cluster: the chance that it belongs
    idf: Floats

    def embed(self, word_ids: Ints) -> Floats:
        """Return a unit vector (`CLUSTERS` * `WIDTH`,), or zeros for no words.

        Values under `SPARSITY` of half the vector's own range are set to zero.
        """
        vector = (self._weighted[word_ids].T @ self.vectors[word_ids]).ravel()
        vector[np.abs(vector) < SPARSITY * np.ptp(vector) / 2] = 0
        return unit(vector)

    @cached_property
    def _weighted(self) -> Floats:
        return self.clusters * self.idf[:, None]
