"""The hazards of packaging, from RASFF's notifications of food-contact materials.

These are too few for the ranker. A material's predicted share is its own recent share, shrunk
towards that of all materials.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.models.common.storage import Columns, load_table, save_table
from core.models.common.stored_model import StoredModel

FILE = "packaging_hazards.parquet"
ANY_MATERIAL, ANY_HAZARD = "", -1
HALF_LIFE = 4  # years
PRIOR_NOTIFICATIONS = 20


@dataclass(frozen=True)
class PackagingRecord:
    """Each array has one value for each of `PackagingHazards.hazards`."""

    notifications: int
    reported: Ints
    last_year: Ints  # 0 if never
    probabilities: Floats


@dataclass(frozen=True)
class PackagingHazards(StoredModel):
    FILES = (FILE,)

    # material (a packaging form or ANY_MATERIAL), substance (a position, or ANY_HAZARD for the
    # notifications themselves), kind (a position in KINDS), year, count
    counts: Columns

    @property
    def hazards(self) -> tuple[Ints, Ints]:
        """The positions of the reported substances, in order, and their kinds."""
        named = self.counts["substance"] != ANY_HAZARD
        substances, first = np.unique(self.counts["substance"][named], return_index=True)
        return substances.astype(int), self.counts["kind"][named][first].astype(int)

    def record(self, materials: Sequence[str]) -> PackagingRecord:
        """The record of the first of these materials, or of all packaging if there is none."""
        year, count = self.counts["year"].astype(int), self.counts["count"]
        columns = np.searchsorted([ANY_HAZARD, *self.hazards[0]], self.counts["substance"])
        width, recent = len(self.hazards[0]) + 1, 0.5 ** ((year.max(initial=0) - year) / HALF_LIFE)
        own = self.counts["material"] == next(iter(materials), ANY_MATERIAL)
        every = self.counts["material"] == ANY_MATERIAL
        reported, weighted, overall = (
            np.bincount(columns, count * weights, width)
            for weights in (own, own * recent, every * recent)
        )
        prior = PRIOR_NOTIFICATIONS * overall[1:] / max(overall[0], 1e-9)
        last_year = np.zeros(width, dtype=int)
        np.maximum.at(last_year, columns[own], year[own])
        shares = (weighted[1:] + prior) / (weighted[0] + PRIOR_NOTIFICATIONS)
        return PackagingRecord(
            int(reported[0]), reported[1:].astype(int), last_year[1:], shares.astype(np.float32)
        )

    def save(self, folder: Path) -> None:
        save_table(folder / FILE, self.counts)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_table(folder / FILE))
