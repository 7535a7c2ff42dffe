"""From a programme's names for commodities and analytes to foods and residues."""

import re
from functools import cache
from pathlib import Path

from core.vocabulary.names import read_rows

_TABLES = Path(__file__).with_name("tables")
_NOTE = re.compile(r"\s+[(\[].*")


@cache
def _commodities() -> list[list[str]]:
    rows = read_rows(_TABLES / "commodities.txt")
    return [["" if cell == "-" else cell for cell in row] for row in rows]


@cache
def _rows_of_survey(programme: str, survey: str) -> list[list[str]]:
    return [
        rest
        for own, pattern, *rest in _commodities()
        if own == programme and re.fullmatch(pattern, survey, re.IGNORECASE)
    ]


def surveyed_food(programme: str, survey: str, description: str) -> tuple[str, str] | None:
    """Return the food id and form that a sample is counted under, or None to leave it out."""
    for pattern, food, form in _rows_of_survey(programme, survey):
        if re.search(pattern, description, re.IGNORECASE):
            return (food, form) if food else None
    return None


@cache
def _residues() -> dict[str, str]:
    return {
        other: name for name, *others in read_rows(_TABLES / "residues.txt") for other in others
    }


def residue_name(analyte: str) -> str:
    """Return the residue that an analyte is counted under. A near name is never a match."""
    plain = _NOTE.sub("", analyte.strip()).lower()
    return _residues().get(plain, plain)
