"""From a model's prediction to the prior that observations refine."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, largest, shares
from core.models.refinement.model import Mixture
from core.vocabulary.hazard_families import member_positions
from core.vocabulary.substances import Substances

COMPONENTS = 200
TEXT_WEIGHT = 5.0
OVERLAP_WEIGHT = 10.0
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
FAMILY_SHRINKAGE = Shrinkage(strength=10, floor=0.85)


def known_foods(
    prediction: Floats, position: int, substances: Substances, reported: Ints
) -> Floats:
    """The prediction, drawn towards the incidents of the substance's family and then its own.

    A group such as the nitrofurans counts its members' incidents as its own.
    """
    own = [position, *member_positions(position, substances)]
    relatives = sorted(set(substances.family_of(position)).difference(own))
    prior = FAMILY_SHRINKAGE.apply(prediction, reported[relatives].sum(axis=0))
    return FOOD_SHRINKAGE.apply(prior, reported[own].sum(axis=0))


class Profiles:
    """Where each substance with enough records occurs."""

    def __init__(self, counts: Ints) -> None:
        self._recorded = np.flatnonzero(counts.sum(axis=1) >= MIN_RECORDS)
        self._shares = shares(counts[self._recorded].astype(np.float32))
        self._roots = np.sqrt(self._shares)

    def prior(self, prediction: Floats, similarity: Floats) -> Mixture:
        """A prior around `prediction`, made of the substances that are most like this one.

        They have a high cosine `similarity` of text embeddings, and occur where it is predicted.
        """
        overlap = self._roots @ np.sqrt(prediction, dtype=np.float32)
        scores = TEXT_WEIGHT * similarity[self._recorded] + OVERLAP_WEIGHT * overlap
        nearest = largest(scores, COMPONENTS)
        return Mixture.around(prediction, self._shares[nearest], np.exp(scores[nearest]))
