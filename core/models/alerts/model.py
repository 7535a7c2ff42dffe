"""The warning rule's thresholds, and the shipped monthly counts that it reads."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.alerts.rule import WarningRule
from core.models.common.stored_model import StoredModel


class NotificationCount(NamedTuple):
    food: str  # its id
    hazard: str  # the id of its family
    kind: str  # of hazard, as RASFF most often files it: one of `hazard_kinds.KINDS`
    origins: str  # countries, joined by "|"
    month: int  # as in `rule.month_of`
    notifications: int
    reference: str  # of the latest one, on a food, hazard and origin's last row if that is recent


@dataclass(frozen=True)
class AlertModel(StoredModel):
    FILES = ("alert_counts.parquet", "alert_rule.json")
    USES_VOCABULARY = False

    counts: pa.Table  # with the columns of NotificationCount
    rule: WarningRule

    def rows(self, foods: Collection[str] | None = None) -> list[NotificationCount]:
        """Return the counts of these foods, or of all."""
        rows = zip(*self.counts.to_pydict().values(), strict=True)
        return [NotificationCount(*row) for row in rows if foods is None or row[0] in foods]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """The kind of each hazard that has been notified, by its id."""
        pairs = self.counts["hazard"].to_pylist(), self.counts["kind"].to_pylist()
        return dict(zip(*pairs, strict=True))

    def save(self, folder: Path) -> None:
        pq.write_table(self.counts, folder / self.FILES[0], compression="zstd")
        (folder / self.FILES[1]).write_text(json.dumps(asdict(self.rule)) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        rule = WarningRule(**json.loads((folder / cls.FILES[1]).read_bytes()))
        with pq.ParquetFile(folder / cls.FILES[0]) as file:
            return cls(file.read(use_threads=False), rule)
