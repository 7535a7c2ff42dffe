"""The foods in which EU law sets a limit for each substance, indexed ahead of time."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel

FILE = "limited_foods.parquet"


@dataclass(frozen=True, slots=True)
class LegalEntry:
    """What the law says of one substance."""

    classes: tuple[str, ...]  # its kinds of limit and its standing: "pesticide", "banned drug"
    foods: tuple[str, ...]  # ids; for a pesticide, only crops with a level above the default


@dataclass(frozen=True)
class LimitedFoods(StoredModel):
    """A look-up by substance id. `core.analysis.limits` gives the levels and their citations."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    entries: dict[str, LegalEntry]

    def save(self, folder: Path) -> None:
        columns = {
            "substance": list(self.entries),
            "classes": ["|".join(each.classes) for each in self.entries.values()],
            "foods": ["|".join(each.foods) for each in self.entries.values()],
        }
        pq.write_table(pa.table(columns), folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            rows = zip(*file.read(use_threads=False).to_pydict().values(), strict=True)
        return cls({key: LegalEntry(_items(kinds), _items(foods)) for key, kinds, foods in rows})


def _items(cell: str) -> tuple[str, ...]:
    return tuple(cell.split("|")) if cell else ()
