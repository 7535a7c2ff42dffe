"""Predictions for ingredients that a model never saw, and refinement methods run on them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models.places.model import PlaceModel
from core.models.refinement.diagonal import diagonal_updates, naive_updates
from core.models.refinement.forecast import Profiles

STEPS_REPLAYED = 100
WINDOWS = {"Batch": None, "Mini-batch": 10, "Online": 1}  # the thesis's, Table 7.1
METHODS = ("True", "Uniform", "Baseline", "Naive", *WINDOWS, "Bayesian")


@dataclass(frozen=True)
class HeldOut:
    positions: Ints
    log_predictions: Floats  # logarithms, because float16 cannot hold a small probability
    embedded: Floats  # the dual encoder's two sides
    places: Floats
    hidden: Bools  # every substance that the model was not taught

    @classmethod
    def of(cls, model: PlaceModel, vectors: Floats, positions: Ints, hidden: Bools) -> Self:
        logs = np.log(model.predict(vectors))
        return cls(positions, logs, model.dual.embed(vectors), model.dual.places, hidden)

    def refined(
        self, method: str, rows: Ints, sequences: Ints, text_embeddings: Floats, declared: Ints
    ) -> Floats:
        """What a method predicts before each observation: (rows, steps, shelves)."""
        start, positions = shares(np.exp(self.log_predictions[rows])), self.positions[rows]
        if method in WINDOWS:
            return diagonal_updates(
                start, self.embedded[rows], self.places, sequences, WINDOWS[method]
            )
        if method == "Naive":
            return naive_updates(start, sequences)
        if method == "Bayesian":
            known = Profiles(declared[~self.hidden])
            similarities = text_embeddings[positions] @ text_embeddings[~self.hidden].T
            return np.array(
                [
                    known.prior(prediction, similarity).along(sequence)
                    for prediction, similarity, sequence in zip(
                        start, similarities, sequences, strict=True
                    )
                ]
            )
        fixed = {
            "True": shares(declared[positions]),
            "Uniform": shares(np.ones_like(start)),
            "Baseline": start,
        }[method]
        return np.broadcast_to(fixed[:, None], (*sequences.shape, fixed.shape[1]))


def shuffled_occurrences(counts: Ints, random: np.random.Generator) -> Ints:
    """The shelf of each product that lists an ingredient, in random order (thesis 7.1.3)."""
    return random.permutation(np.repeat(np.arange(len(counts)), counts))


def losses(predictions: Floats, sequences: Ints) -> Floats:
    """Eq. 7.4 for each observation, without the regulariser."""
    return -np.log(np.take_along_axis(predictions, sequences[..., None], axis=-1)[..., 0])
