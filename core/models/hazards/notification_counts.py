"""All that the ranker keeps of a set of notifications, whether shipped or imported."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow.parquet as pq

from core.models.common.storage import Columns, load_arrays, save_arrays, save_table
from core.models.hazards.keyed_counts import KeyedCounts
from core.models.hazards.nearest_names import NameIndex
from core.models.records.model import ImportedIncident
from core.vocabulary.substances import Substances

KEYS_FILE, ENTRIES_FILE = "hazard_counts.safetensors", "hazard_counts.parquet"
_ENTRIES = "columns", "months", "counts"  # Parquet compresses these, but hashes do not compress


@dataclass(frozen=True)
class NotificationCounts:
    """Monthly counts under hashed keys, and the index of the product names among those keys."""

    keyed: KeyedCounts
    names: NameIndex

    @classmethod
    def of(cls, incidents: Sequence[ImportedIncident], substances: Substances) -> Self:
        return cls(KeyedCounts.of(incidents, substances), NameIndex.of(incidents))

    def to_arrays(self) -> Columns:
        return vars(self.keyed) | vars(self.names)

    @classmethod
    def from_arrays(cls, arrays: Columns) -> Self:
        return cls(
            KeyedCounts(*(arrays[each.name] for each in fields(KeyedCounts))),
            NameIndex(*(arrays[each.name] for each in fields(NameIndex))),
        )

    def save(self, folder: Path) -> None:
        arrays = dict(self.to_arrays())
        save_table(folder / ENTRIES_FILE, {name: arrays.pop(name) for name in _ENTRIES})
        save_arrays(folder / KEYS_FILE, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / ENTRIES_FILE) as file:
            table = file.read(use_threads=False)
        # `load_table` goes by way of lists, which is too slow for this many rows.
        entries = {name: np.from_dlpack(table[name].combine_chunks()) for name in _ENTRIES}
        return cls.from_arrays(load_arrays(folder / KEYS_FILE) | entries)
