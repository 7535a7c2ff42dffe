"""How often the fraud literature names each family of test methods. Nothing here is predicted."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import numpy as np

from core.models.common.storage import load_table, save_table
from core.models.common.stored_model import StoredModel

FILE = "methods.parquet"
_KEYS = ("substance", "food", "family")


class Methods(StoredModel):
    FILES = (FILE,)
    USES_VOCABULARY = False

    def __init__(self, counts: Mapping[tuple[str, str, str], int]) -> None:
        """Records by the substance's id, the food's id and the family of methods."""
        self._counts = dict(sorted(counts.items()))
        self._families: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
        for (substance, food, family), count in self._counts.items():
            self._families[substance, food][family] += count
            self._families[substance, None][family] += count

    def named(self, substance: str, food: str | None) -> Counter[str]:
        """Records by family, for a substance in one food or, given None, in any."""
        return self._families.get((substance, food), Counter())

    def save(self, folder: Path) -> None:
        keys = {name: np.array([key[at] for key in self._counts]) for at, name in enumerate(_KEYS)}
        save_table(folder / FILE, {**keys, "count": np.array(list(self._counts.values()))})

    @classmethod
    def load(cls, folder: Path) -> Self:
        table = load_table(folder / FILE)
        keys = zip(*(table[name].tolist() for name in _KEYS), strict=True)
        return cls(dict(zip(keys, table["count"].tolist(), strict=True)))
