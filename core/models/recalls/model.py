"""The shipped counts of recalls, refusals and press reports. Nothing here is predicted."""

import datetime
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel

ANY_HAZARD = ""  # the rows that count all of a food's events, whatever was found
# openFDA reports a recall some weeks after FDA has classified it. Near the cut-off, dates do not
# tell whether a reported recall is among the shipped ones, and so event numbers do.
LISTED_DAYS = 180
_COVERED_DAYS = 120


class MonthlyCount(NamedTuple):
    source: str
    food: str  # its id
    hazard: str  # its name, which the vocabulary may lack
    kind: str
    origin: str  # empty if the source gives none
    month: datetime.date  # its first day
    events: int
    references: list[str]  # on the latest rows of a source, food and hazard


@dataclass(frozen=True, slots=True)
class SourceCoverage:
    first: str  # ISO dates of the first and last event
    cutoff: str
    events: int
    counted: int  # the events whose food was read


@dataclass(frozen=True)
class Recalls(StoredModel):
    FILES = ("recalls.parquet", "recalls.json")
    USES_VOCABULARY = False

    counts: pa.Table  # with the columns of MonthlyCount, sorted by food
    coverage: Mapping[str, SourceCoverage]  # by source
    latest_fda_events: Sequence[str]  # the numbers of those in the last LISTED_DAYS

    def of_food(self, food: str) -> list[MonthlyCount]:
        """Return the rows for a food's id."""
        start, length = self._slices.get(food, (0, 0))
        return [MonthlyCount(**row) for row in self.counts.slice(start, length).to_pylist()]

    @cached_property
    def fda_covered_to(self) -> datetime.date:
        """openFDA's recalls up to this report date are all taken to be among the shipped ones."""
        cutoff = datetime.date.fromisoformat(self.coverage["fda"].cutoff)
        return cutoff - datetime.timedelta(days=_COVERED_DAYS)

    def holds_fda_event(self, event: str, reported: datetime.date) -> bool:
        """Whether a recall that openFDA reports is counted here already."""
        return reported <= self.fda_covered_to or event in self.latest_fda_events

    @cached_property
    def _slices(self) -> dict[str, tuple[int, int]]:
        slices: dict[str, tuple[int, int]] = {}
        for at, food in enumerate(self.counts["food"].to_pylist()):
            start = slices.get(food, (at, 0))[0]
            slices[food] = start, at - start + 1
        return slices

    def save(self, folder: Path) -> None:
        pq.write_table(self.counts, folder / self.FILES[0], compression="zstd")
        about = {
            "coverage": {source: asdict(each) for source, each in self.coverage.items()},
            "latest_fda_events": list(self.latest_fda_events),
        }
        (folder / self.FILES[1]).write_text(json.dumps(about) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        about = json.loads((folder / cls.FILES[1]).read_bytes())
        with pq.ParquetFile(folder / cls.FILES[0]) as file:
            counts = file.read(use_threads=False)
        coverage = {source: SourceCoverage(**each) for source, each in about["coverage"].items()}
        return cls(counts, coverage, about["latest_fda_events"])
