"""Predictions for ingredients that a model never saw, and refinement methods run on them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.places.model import PlaceModel
from core.models.refinement.chosen_samples import effective_finds
from core.models.refinement.diagonal import diagonal_updates, naive_updates
from core.models.refinement.forecast import Profiles

STEPS_REPLAYED = 100
WINDOWS = {"Batch": None, "Mini-batch": 10, "Online": 1}  # the thesis's, Table 7.1
METHODS = ("True", "Uniform", "Baseline", "Naive", *WINDOWS, "Bayesian")
BY_RATE = "Bayesian, by rate"  # the update for samples that a team chose


@dataclass(frozen=True)
class HeldOut(StoredModel):
    """A shelf model's predictions for the ingredients that were left out of its training."""

    FILES = ("held_out.safetensors",)

    positions: Ints  # (ingredients,): in the vocabulary
    log_predictions: Floats  # logarithms, because float16 cannot hold a small probability
    embedded: Floats  # the dual encoder's two sides
    places: Floats
    hidden: Bools  # (substances,): whether each was left out of training

    @classmethod
    def of(cls, model: PlaceModel, vectors: Floats, positions: Ints, hidden: Bools) -> Self:
        """Predict for the substances at `positions`, whose sentence embeddings are `vectors`."""
        names = model.known_names(positions)
        logs = np.log(model.predict(vectors, names))
        embedded = model.dual.embed(model.dual_inputs(vectors, names))
        return cls(positions, logs, embedded, model.dual.places, hidden)

    def save(self, folder: Path) -> None:
        save_arrays(folder / self.FILES[0], vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_arrays(folder / cls.FILES[0]))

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
        if method in ("Bayesian", BY_RATE):
            counted = _by_rate if method == BY_RATE else np.asarray
            known = Profiles(declared[~self.hidden])
            similarities = text_embeddings[positions] @ text_embeddings[~self.hidden].T
            return np.array(
                [
                    known.prior(prediction, similarity).along(sequence, counted)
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


def _by_rate(finds: Floats) -> Floats:
    return effective_finds(finds, tested=finds)


def shuffled_occurrences(counts: Ints, random: np.random.Generator) -> Ints:
    """The shelf of each product that lists an ingredient, in random order (thesis 7.1.3)."""
    return random.permutation(np.repeat(np.arange(len(counts)), counts))


def losses(predictions: Floats, sequences: Ints) -> Floats:
    """Eq. 7.4 for each observation, without the regulariser."""
    return -np.log(np.take_along_axis(predictions, sequences[..., None], axis=-1)[..., 0])
