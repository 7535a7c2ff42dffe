"""The join between incidents and labels: which food each ingredient is a form of."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.arrays import Ints
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel

FILE = "trace.safetensors"
NO_FOOD = -1


@dataclass(frozen=True)
class Links(StoredModel):
    FILES = (FILE,)

    food: Ints  # for each substance, or NO_FOOD
    products: Ints  # by food and shelf: products that list any form of it, each counted once

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, vars(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**load_arrays(folder / FILE))
