"""Whether the EU authorises an additive, with the date of that knowledge."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import numpy as np

from core.models.common.storage import Columns, load_table, save_table
from core.models.common.stored_model import StoredModel
from core.models.substitutes.word_tables import ENumber

FILE = "substitutes_eu.parquet"
EuStanding = Literal["authorised", "withdrawn", "unknown"]
EU_STANDINGS: tuple[EuStanding, ...] = ("authorised", "withdrawn", "unknown")


@dataclass(frozen=True, slots=True)
class EuStatus:
    """An authorised additive is allowed in some foods, not in all."""

    status: EuStanding
    as_of: str | None = None  # the month of the list, or the date of the act that withdrew it
    law: str | None = None


UNKNOWN = EuStatus("unknown")


@dataclass(frozen=True)
class EuAdditives(StoredModel):
    """The additives whose status is known. A missing number is unknown, not forbidden."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    table: Columns  # number, letter ("" for all of that number's), status, as_of, law

    def status(self, e_number: str | None) -> EuStatus:
        """Return the status of a number such as "E160aii"."""
        if not (parsed := ENumber.parse(e_number)):
            return UNKNOWN
        exact = self._statuses.get((parsed.number, parsed.letter))
        return exact or self._statuses.get((parsed.number, ""), UNKNOWN)

    @cached_property
    def _statuses(self) -> dict[tuple[int, str], EuStatus]:
        names = "number", "letter", "status", "as_of", "law"
        rows = zip(*(np.asarray(self.table[name]).tolist() for name in names), strict=True)
        return {(number, letter): EuStatus(*rest) for number, letter, *rest in rows}

    def save(self, folder: Path) -> None:
        save_table(folder / FILE, self.table)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_table(folder / FILE))
