"""Where each substance lies among the others: its kind, and its place on the maps."""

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
    FILES = (FILE,)

    kinds: NDArray[Any]
    layouts: dict[str, Floats]  # name -> (substances, 2)

    @property
    def ingredient_kinds(self) -> list[str]:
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
