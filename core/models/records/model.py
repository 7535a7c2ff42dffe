"""What is declared and reported, as counts. Nothing here is predicted."""

import datetime
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints, shares
from core.models.common.storage import Columns, load_table, save_table
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD
from core.vocabulary.shelves import SHELVES

TABLES = ("labels", "reports", "origins", "references", "not_food")


@dataclass(frozen=True, slots=True)
class ImportedIncident:
    """An incident in food from the user's workspace, matched to today's vocabulary."""

    source: str
    reference: str
    date: datetime.date
    product: str
    food: int
    category: int
    substances: tuple[int, ...]
    origins: tuple[str, ...]


@dataclass(frozen=True)
class Records:
    """Substances, shelves, foods and categories are given by position."""

    size: int  # of the vocabulary
    labels: Columns  # substance, shelf, count of products
    reports: Columns  # substance, food, category, literature (or else RASFF), year, count
    origins: Columns  # substance, food, origin, count
    references: Columns  # substance, food, reference: the latest few RASFF notifications
    not_food: Columns  # substance, scope (feed or food contact), count

    @cached_property
    def declared(self) -> Ints:
        """Products that list each substance, by shelf."""
        return _crosstab(self.labels, "substance", "shelf", (self.size, len(SHELVES)))

    @cached_property
    def reported(self) -> Ints:
        """Incidents of each substance, by food."""
        return _crosstab(self.reports, "substance", "food", (self.size, len(FOODS)))

    @cached_property
    def reported_by_category(self) -> Ints:
        return _crosstab(self.reports, "substance", "category", (self.size, len(CATEGORIES)))

    @cached_property
    def products(self) -> Ints:
        return self.declared.sum(axis=1)

    @cached_property
    def incidents(self) -> Ints:
        return self.reported.sum(axis=1)

    @cached_property
    def is_adulterant(self) -> Bools:
        """Reported more often than declared, so that foods say more about it than shelves."""
        return self.incidents > self.products

    @cached_property
    def on_shelves(self) -> Ints:
        """Declared counts; for what no label declares, incidents by their food's shelf."""
        carried = {**self.reports, "shelf": SHELF_OF_FOOD[self.reports["food"]]}
        reported = _crosstab(carried, "substance", "shelf", self.declared.shape)
        return np.where(self.products[:, None] > 0, self.declared, reported)

    @cached_property
    def category_of_food(self) -> Floats:
        """How each food's incidents divide among categories: authorities do not always agree."""
        counts = _crosstab(self.reports, "food", "category", (len(FOODS), len(CATEGORIES)))
        counts[np.arange(len(FOODS)), [CATEGORIES.index(food.category) for food in FOODS]] += 1
        return shares(counts)

    def save(self, folder: Path) -> None:
        for name in TABLES:
            save_table(folder / f"records_{name}.parquet", getattr(self, name))

    @classmethod
    def load(cls, folder: Path, size: int) -> Self:
        return cls(size, *(load_table(folder / f"records_{name}.parquet") for name in TABLES))


def _crosstab(table: Columns, rows: str, columns: str, shape: tuple[int, ...]) -> Ints:
    counts = np.zeros(shape, dtype=np.int32)
    np.add.at(counts, (table[rows], table[columns]), table["count"].astype(np.int32))
    return counts
