"""The cells, lines and sheets of a file, before any table is looked for."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from core.sources.tables.files import SizeLimit

_NUMBER = re.compile(r"(?=\.?\d)[\d,]*(?:\.(?P<fraction>\d+))?(?P<power>E[-+]\d+)?")
_LOCALE = re.compile(r"\[\$-\w+\]")


class Cell(NamedTuple):
    """One cell's text, without surrounding spaces.

    The digits of a `number` cell always have a decimal point and no thousands separator, and a
    `date` cell is in ISO form. A `text` cell follows the convention of its column. A `formula`
    cell was saved without a calculated value.
    """

    text: str
    kind: Literal["text", "number", "date", "formula"] = "text"


EMPTY = Cell("")


@dataclass(slots=True, eq=False)
class Line:
    """A row that is not empty. Every cell of a merged range holds the range's value."""

    number: int  # as a spreadsheet shows it
    cells: list[Cell]
    merged_left: frozenset[int] = frozenset()  # positions merged with the cell to their left
    merged_up: frozenset[int] = frozenset()  # positions merged with the cell above

    def __getitem__(self, at: int) -> Cell:
        return self.cells[at] if at < len(self.cells) else EMPTY

    def filled(self) -> list[int]:
        """Return the positions that hold a value, counting a merged range once."""
        return [at for at, x in enumerate(self.cells) if x.text and at not in self.merged_left]

    def text(self) -> str:
        return " ".join(self.cells[at].text for at in self.filled())


@dataclass(slots=True)
class Sheet:
    name: str  # empty for a text file
    lines: list[Line]
    separator: str = ""  # empty for a workbook
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)  # by Line.number
    hidden_columns: set[int] = field(default_factory=set)
    fault: str = ""  # the limit that it is past, in which case it has no lines


class MergedRange(NamedTuple):
    """Rows by Line.number and columns from 0, both inclusive."""

    top: int
    left: int
    bottom: int
    right: int


def column_letter(at: int) -> str:
    """Return A for 0 and AA for 26."""
    return (column_letter(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


@cache
def column_position(letters: str) -> int:
    """Return 0 for A and 26 for AA."""
    return sum((ord(x) - ord("A") + 1) * 26**at for at, x in enumerate(reversed(letters))) - 1


def fill_merged(lines: Sequence[Line], ranges: Iterable[MergedRange], limit: SizeLimit) -> None:
    """Copy each range's value to its other cells, in the rows and columns that hold data."""
    numbers = [line.number for line in lines]
    width = max((len(line.cells) for line in lines), default=0)
    for top, left, bottom, right in ranges:
        covered = lines[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
        columns = range(left, min(right + 1, width))
        limit.add(cells=len(covered) * len(columns))
        if not covered or covered[0].number != top or not (value := covered[0][left]).text:
            continue
        for line in covered:
            line.cells += [EMPTY] * (columns.stop - len(line.cells))
            line.cells[left : columns.stop] = [value] * len(columns)
            line.merged_left |= frozenset(columns[1:])
            if line.number != top:
                line.merged_up |= frozenset(columns)


def date_cell(value: datetime.date | datetime.time | datetime.timedelta) -> Cell:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return Cell(str(value), "date" if isinstance(value, datetime.date) else "text")


@lru_cache(maxsize=65_536)
def number_cell(value: float, number_format: str = "General") -> Cell:
    """Return a number as its Excel format shows it, but with the digits that rounding hides."""
    plain = Cell(f"{value:.15g}", "number")
    if number_format in ("General", "@", ""):
        return plain
    from xlfmt import format_value

    try:
        shown = str(format_value(value, _LOCALE.sub("", number_format))).strip()
    except (ArithmeticError, LookupError, ValueError):
        return plain
    return shown_number(value, shown)


def shown_number(value: float, shown: str) -> Cell:
    """Return the cell for a number that is displayed as `shown`, with a decimal point.

    A display that is not the number itself, such as ND or a CAS number, gives a text cell.
    """
    matches = list(_NUMBER.finditer(shown))
    if len(matches) != 1:
        is_fraction = re.fullmatch(r"-?(\d+ +)?\d+/\d+", shown)
        return Cell(f"{value:.15g}", "number") if is_fraction else Cell(shown)
    match = matches[0]
    before, digits, after = shown[: match.start()], match[0].replace(",", ""), shown[match.end() :]
    step = 10.0 ** (int((match["power"] or "E0")[1:]) - len(match["fraction"] or ""))
    for exact in (abs(value) * 100, abs(value)) if "%" in shown else (abs(value),):
        if abs(float(digits) - exact) <= step * 0.5001:
            is_bound = bool(set(before) & set("<>≤≥")) and float(digits) > 0
            if float(digits) != float(f"{exact:.15g}") and not is_bound:
                digits = f"{exact:.15g}"
            if value < 0 and "-" not in before:  # shown in red or in brackets, or rounded to 0
                before, after = "-", after.replace(")", "")
            return Cell(f"{before}{digits}{after}", "number")
    return Cell(shown)
