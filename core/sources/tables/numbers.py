"""Decimal marks and thousands separators in text cells."""

import re
from collections.abc import Iterable
from typing import Literal

from core.sources.tables.cells import Cell

DecimalMark = Literal[".", ","]

# A number that is not part of a word or code: "B1,2" and "17.04.2025" hold none.
_NUMBER = re.compile(
    r"(?<![\w.,])(?:[1-9]\d{0,2}(?:[ '\u2019\u00a0\u202f\u2009]\d{3}(?!\d))+(?:[.,]\d+)?"
    r"|[.,]?\d+(?:[.,]\d+)*+)"
)
_SPACES = re.compile(r"[^\d.,]")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_EXPONENT = re.compile(r"[eE][-+]?\d| ?[x\u00d7*] ?10")
_WELL_FORMED: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_LONGEST = 200  # characters of a cell in which numbers are looked for


def decimal_evidence(cells: Iterable[Cell]) -> tuple[set[DecimalMark], list[str]]:
    """Return the decimal marks that text cells prove, and the numbers that could have either."""
    marks: set[DecimalMark] = set()
    ambiguous = []
    for cell in dict.fromkeys(cells):
        if cell.kind == "text":
            for match in _NUMBER.finditer(cell.text[:_LONGEST]):
                possible = _possible_marks(match)
                if len(possible) == 1:
                    marks.update(possible)
                elif _AMBIGUOUS.fullmatch(match[0]):
                    ambiguous.append(match[0])
    return marks, ambiguous


def plain_numbers(cell: Cell, mark: DecimalMark) -> str:
    """Return the cell's text with decimal points and no thousands separators.

    `mark` decides only numbers that can be read in two ways: "<1.250,5 mg" is "<1250.5 mg"
    with either, and "2.500" is "2500" with a decimal comma.
    """

    def rewrite(match: re.Match[str]) -> str:
        if not (possible := _possible_marks(match)):
            return match[0]
        decimal = mark if mark in possible else possible[0]
        digits = _SPACES.sub("", match[0]).replace("," if decimal == "." else ".", "")
        return digits.replace(",", ".")

    if cell.kind != "text" or len(cell.text) > _LONGEST:
        return cell.text
    return _NUMBER.sub(rewrite, cell.text)


def _possible_marks(match: re.Match[str]) -> list[DecimalMark]:
    digits = _SPACES.sub("", match[0])
    possible = [mark for mark, form in _WELL_FORMED.items() if form.fullmatch(digits)]
    if _AMBIGUOUS.fullmatch(digits) and _EXPONENT.match(match.string, match.end()):
        return [mark for mark in possible if mark in digits]  # 1,200E+04 has no thousands
    return possible
