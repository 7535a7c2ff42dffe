"""Each substance's kind, such as dairy, and its map coordinates (thesis 3.3.2).

The thesis predicts a kind by nearest neighbours. Here a support vector machine does, since it is
more accurate. The coordinates are computed in training, because UMAP is slow to import.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Floats
from core.models.common.storage import load_table, save_table
from core.models.common.stored_model import StoredModel

FILE = "atlas.parquet"
LAYOUTS = ("UMAP", "t-SNE")
ADULTERANT = "adulterant or contaminant"


@dataclass(frozen=True)
class Atlas(StoredModel):
    """The predicted kinds and the coordinates, in the order of the vocabulary."""

    FILES = (FILE,)

    kinds: NDArray[Any]  # (substances,): strings
    layouts: dict[str, Floats]  # name -> (substances, 2)

    @property
    def ingredient_kinds(self) -> list[str]:
        """The names of the kinds, sorted, without `ADULTERANT`."""
        return sorted(set(self.kinds.tolist()) - {ADULTERANT})

    def save(self, folder: Path) -> None:
        coordinates = {
            f"{name} {axis}": points[:, column].round(2).astype(np.float32)
            for name, points in self.layouts.items()
            for column, axis in enumerate("xy")
        }
        save_table(folder / FILE, {"kind": self.kinds, **coordinates})

    @classmethod
    def load(cls, folder: Path) -> Self:
        table = load_table(folder / FILE)
        return cls(
            table["kind"],
            {name: np.column_stack([table[f"{name} x"], table[f"{name} y"]]) for name in LAYOUTS},
        )
