"""The training examples of a `PlaceModel`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, shares

FLATTENING = 0.35


@dataclass(frozen=True)
class PlaceExamples:
    """Sentence embeddings of substances, with how often each substance occurs in each place."""

    vectors: Floats  # (examples, features): a name, a description or both
    counts: Ints  # (examples, places): where that substance occurs
    places: Floats  # (places, features): each place's own name
    names: Sequence[str] = ()  # (examples,): the substance's name, or "" for a description alone

    @property
    def targets(self) -> Floats:
        """The counts raised to the power `FLATTENING`, as shares (examples, places).

        A place where a substance is rare still matters to an analyst, and true shares would let the
        loss ignore it. Calibration sharpens the predictions again.
        """
        return shares(self.counts.astype(np.float32) ** FLATTENING)

    @property
    def weights(self) -> Floats:
        """Loss weights (examples,) with mean 1, lower for a substance with few records."""
        weights = np.log1p(self.counts.sum(axis=1), dtype=np.float32) ** 2
        return weights / weights.mean()
