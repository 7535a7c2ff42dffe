"""One table of a sheet: its columns, its lines of data and the text around it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from core.sources.tables.cells import Cell, Line, Sheet, column_letter
from core.sources.tables.files import shorten

_TOTAL = re.compile(
    r"(?:(?:grand |sub|sub-|sous-)?tota(?:ls?|le|al|ux)|sum|summe|gesamt(?:summe)?|somme|suma"
    r"|average|mean|mittelwert|durchschnitt|moyenne|promedio|gemiddelde)\s*:?",
    re.IGNORECASE,
)


@dataclass(slots=True, eq=False)
class Column:
    at: int  # its position in a line, from 0
    parts: tuple[str, ...]  # its heading in each row of headings, from the top
    name: str = ""  # for the user, and unique in its table
    role: str = ""  # empty if it is not used
    chosen: bool = False  # whether the user gave it its role
    note: str = ""

    @property
    def heading(self) -> str:
        return " ".join(self.parts)

    def use(self, role: str, note: str = "") -> None:
        """Give the column a role, or none with "", unless the user has chosen another."""
        if not self.chosen or role == self.role:
            self.role, self.note = role, note


@dataclass(frozen=True, slots=True)
class Property:
    """A key and its value above a table, such as a certificate's "Lot: A17"."""

    key: str
    value: Cell
    role: str  # that the key would have as a heading, or empty


@dataclass(slots=True, eq=False)
class Table:
    source: Sheet
    columns: list[Column]
    lines: list[Line]
    header: list[Line] = field(default_factory=list)  # empty for a list with no headings
    titles: list[str] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)
    footers: list[str] = field(default_factory=list)
    transposed: bool = False  # if so, a line is a column of the sheet

    @property
    def sheet(self) -> str:
        return self.source.name

    @property
    def roles(self) -> set[str]:
        return {column.role for column in self.columns if column.role}

    def column(self, role: str) -> Column | None:
        """Return the first column with this role."""
        return next(iter(self.columns_of(role)), None)

    def columns_of(self, role: str) -> list[Column]:
        return [column for column in self.columns if column.role == role]

    def stated_above(self, role: str) -> Property | None:
        """Return the key and value above the table that has this role, unless a column has it."""
        found = (each for each in reversed(self.properties) if each.role == role)
        return None if self.column(role) else next(found, None)

    def cells(self, column: Column) -> list[Cell]:
        return [line[column.at] for line in self.lines]

    def place(self, first: Line, last: Line | None = None, *, with_sheet: bool = False) -> str:
        """Say where a line or a run of lines lies: "Row 5" or "Sheet “Nuts”, rows 2-40"."""
        numbers = dict.fromkeys([first.number, (last or first).number])
        labels = [column_letter(x - 1) if self.transposed else str(x) for x in numbers]
        noun = ("column" if self.transposed else "row") + ("s" if len(labels) > 1 else "")
        opening = f"Sheet “{shorten(self.sheet)}”, {noun}" if with_sheet else noun.capitalize()
        return f"{opening} {'-'.join(labels)}"


@dataclass(frozen=True, slots=True)
class Row:
    """A line of data, with its cells by role."""

    number: int
    """As a spreadsheet shows it. On further sheets the count goes on, so that it is unique."""
    cells: Mapping[str, str]
    fault: str | None = None
    place: str = ""  # such as "Row 5", with the sheet if several were read
    line: Line = field(default_factory=lambda: Line(0, []), compare=False)


def is_ditto(text: str) -> bool:
    """Whether a cell says that it is the same as the one above."""
    return text in ('"', "''", "\u3003", "\u201d", "ditto", "dito", "idem")


def is_total(text: str) -> bool:
    """Whether a cell labels a row that sums up others."""
    return _TOTAL.fullmatch(text) is not None
