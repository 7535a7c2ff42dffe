"""From a model's prediction to the prior that observations refine."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, largest, shares
from core.models.refinement import Mixture

COMPONENTS = 200
NEARNESS = 8.0  # how much more a similar substance counts
MIN_RECORDS = 3  # below this a substance's own distribution is mostly noise


@dataclass(frozen=True, slots=True)
class Shrinkage:
    """How a substance's own records are combined with the model's prediction for it."""

    strength: float  # the prediction is worth this many records
    floor: float  # and keeps at least this share, however many records there are

    def apply(self, prediction: Floats, counts: Ints) -> Floats:
        total = counts.sum(axis=-1, keepdims=True)
        own = (1 - self.floor) * total / (total + self.strength)
        return own * shares(counts) + (1 - own) * prediction


# Labels are close to a census. Incidents come in waves, and the next wave is often in a food where
# only similar substances have been found so far.
SHELF_SHRINKAGE = Shrinkage(strength=5, floor=0.02)
FOOD_SHRINKAGE = Shrinkage(strength=10, floor=0.5)


def neighbour_mixture(prediction: Floats, similarity: Floats, counts: Ints) -> Mixture:
    """A prior around `prediction` whose components are the most similar recorded substances."""
    candidates = np.flatnonzero(counts.sum(axis=1) >= MIN_RECORDS)
    nearest = candidates[largest(similarity[candidates], COMPONENTS)]
    weights = np.exp(NEARNESS * similarity[nearest])
    return Mixture.around(prediction, shares(counts[nearest]), weights)
