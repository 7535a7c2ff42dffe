"""The foods predicted for a listed substance with no record, from its chemistry and use.

Such a substance is in the vocabulary, or else is a chemical hazard in EFSA's catalogue.

The prediction needs the whole of the public taxonomies, which are too large to ship. So it is made
in training, as the map's coordinates are, and only each substance's leading foods are kept.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.vocabulary.foods import FOODS
from core.vocabulary.names import name_key

FILE = "class_profiles.safetensors"
KEPT_FOODS = 60


def key_of_name(name: str) -> str:
    """Return what stands in for the id of a substance that is not in the vocabulary."""
    return f"name:{name_key(name)}"


@dataclass(frozen=True)
class ClassProfiles(StoredModel):
    """Sparse shares of `FOODS`, by substance id or `key_of_name`."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    substances: tuple[str, ...]
    foods: Ints  # (substances, KEPT_FOODS): positions in FOODS
    shares: Floats  # (substances, KEPT_FOODS)

    @classmethod
    def of(cls, substances: tuple[str, ...], predictions: Floats) -> Self:
        """Keep the leading foods of predictions (substances, foods)."""
        leading = np.argsort(-predictions, axis=1, kind="stable")[:, :KEPT_FOODS]
        kept = shares(np.take_along_axis(predictions, leading, axis=1))
        return cls(substances, leading.astype(np.uint16), kept)

    def profile(self, substance: str) -> Floats | None:
        """Return the shares (foods,) for a substance's id, or None if it has none."""
        if (row := self._rows.get(substance)) is None:
            return None
        return np.bincount(self.foods[row], self.shares[row], len(FOODS)).astype(float)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {substance: row for row, substance in enumerate(self.substances)}

    def save(self, folder: Path) -> None:
        ids = np.frombuffer("\n".join(self.substances).encode(), dtype=np.uint8)
        save_arrays(folder / FILE, {"substances": ids, "foods": self.foods, "shares": self.shares})

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        ids = tuple(arrays["substances"].tobytes().decode().splitlines())
        return cls(ids, arrays["foods"], arrays["shares"])
