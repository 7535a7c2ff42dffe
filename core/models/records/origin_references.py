"""The latest RASFF reference for each substance, food and origin."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.models.common.storage import Columns, load_table, save_table
from core.models.common.stored_model import StoredModel

FILE = "origin_references.parquet"


@dataclass(frozen=True)
class OriginReferences(StoredModel):
    FILES = (FILE,)

    table: Columns  # substance and food (positions), origin, reference

    def save(self, folder: Path) -> None:
        save_table(folder / FILE, self.table)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_table(folder / FILE))
