"""Incidents as every file and service delivers them, before they are matched to anything."""

import re
from dataclasses import dataclass
from typing import Literal

from core.sources.incidents.rasff import Notification
from core.sources.tables import Rejection, tidy
from core.vocabulary.hazards import split_hazards

Source = Literal["RASFF", "openFDA", "own"]

JOIN = " *** "

_CATEGORY = re.compile(r"\{([^{}]*)\}")
_WITHDRAWN = re.compile(r"(?<!not )(?<!product )withdrawn(?! from)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Record:
    source: Source
    key: str  # the authority's reference, which states identity; empty for a team's own incident
    words: Notification
    withdrawn: bool | None = None  # None where the source does not say
    row: int = 0  # in a file


@dataclass(frozen=True, slots=True)
class RecordBatch:
    records: list[Record]
    rejected: list[Rejection]
    notes: tuple[str, ...] = ()


def hazard_columns(cell: str) -> dict[str, str]:
    """`hazards` and `hazard_categories`, from a cell such as `lead  - {heavy metals},tin`."""
    hazards, categories = split_hazards(cell), _CATEGORY.findall(cell)
    return {
        "hazards": JOIN.join(map(tidy, hazards)),
        "hazard_categories": tidy(JOIN.join(categories)) if len(categories) == len(hazards) else "",
    }


def is_withdrawn(status: str) -> bool | None:
    """A product that is withdrawn from sale is an incident that stands."""
    return bool(_WITHDRAWN.search(status)) if status else None
