"""What the text -> places models learn from."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints, shares

FLATTENING = 0.35


@dataclass(frozen=True)
class PlaceExamples:
    vectors: Floats  # (examples, features): a name, a description or both
    counts: Ints  # (examples, places): where that substance occurs
    places: Floats  # (places, features): each place's own name

    @property
    def targets(self) -> Floats:
        """The counts, flattened by a power, as shares.

        A place where a substance is rare still matters to an analyst, and true shares would let
        the loss ignore it. Calibration sharpens the predictions again.
        """
        return shares(self.counts.astype(np.float32) ** FLATTENING)

    @property
    def weights(self) -> Floats:
        """A substance with few records is a noisy example."""
        weights = np.log1p(self.counts.sum(axis=1), dtype=np.float32) ** 2
        return weights / weights.mean()
