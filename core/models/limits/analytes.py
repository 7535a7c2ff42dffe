"""What a limit measures, and how that relates to the substance that someone asks about."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.vocabulary.names import read_rows

# Where a residue definition turns from the parent substance to what is summed with it.
_DEFINITION = re.compile(r"\s*\(| including | and its |: sum |, expressed ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Analyte:
    """Names, as tables/analytes.txt gives them. They are matched by identity, never by nearness."""

    hazard: str  # what it is listed under: "aflatoxins"
    names: tuple[str, ...]  # of the very thing measured: "aflatoxin B1"
    parts: tuple[str, ...] = ()  # of a sum
    wholes: tuple[str, ...] = ()  # wider groups that it is a part of


@cache
def _table() -> dict[str, Analyte]:
    rows = read_rows(Path(__file__).with_name("tables") / "analytes.txt")
    return {
        start: Analyte(hazard, *(tuple(cell.split("; ")) if cell != "-" else () for cell in cells))
        for start, hazard, *cells in sorted(rows, key=lambda row: -len(row[0]))
    }


def analyte_of(text: str) -> Analyte:
    """Read a law's name for a contaminant, organism, drug or pesticide residue definition."""
    parent = _DEFINITION.split(text.strip(), maxsplit=1)[0] or text
    for name, analyte in _table().items():
        if text.startswith(name[:-3]) if name.endswith("...") else name == parent:
            return analyte
    return Analyte(parent[0].lower() + parent[1:] if parent[1:2].islower() else parent, (parent,))
