"""Kernel ridge regression from a sentence embedding to the square roots of a substance's shares.

It is not in the thesis. With a few thousand substances it generalises as well as a network and
makes different errors, so their mean beats either. The Nyström method keeps the cost linear in the
number of examples.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, shares

GAMMA = 3.0  # the kernel is exp(GAMMA * (cosine - 1))
FLOOR = 3e-3  # the smallest root, so that no place has probability zero


@dataclass(frozen=True)
class KernelRidge:
    """A weighted sum of the input's kernel similarities to a sample of training examples."""

    anchors: Floats  # (anchors, features): sampled training inputs
    coefficients: Floats  # (anchors, places)
    mean: Floats  # (places,): the intercept

    def predict(self, vectors: Floats) -> Floats:
        """Map sentence embeddings (..., features) to shares (..., places) that sum to one."""
        roots = np.exp(GAMMA * (vectors @ self.anchors.T - 1)) @ self.coefficients + self.mean
        return shares(np.maximum(roots, FLOOR) ** 2)
