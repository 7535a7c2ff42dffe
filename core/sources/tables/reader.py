"""Users' own text files and tables, as people save them."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from core.errors import InputError
from core.sources.tables import Rejection, Row, check_size, decode, read_bytes, read_text, tidy
from core.sources.tables.files import MAX_BYTES, MAX_ROWS
from core.sources.tables.workbooks import is_workbook, sheets
from core.vocabulary.tables import phrase_key

__all__ = ["Rejection", "Row", "check_size", "decode", "read_bytes", "read_text", "tidy"]

MAX_TITLE_ROWS = 30

Headings = Mapping[str, Sequence[str]]
"""For each field, the other headings that it goes by, likeliest first."""

_BACKSLASHED = re.compile(r'\\([\\"])')
_HINT = re.compile(r"\([^()]*\)")  # as in 'Origin (optional)'

csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole article


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Table:
    header: Line
    """As written. Where no heading is recognised, `columns` is empty and this may be data."""
    columns: Mapping[str, int]  # field -> its place in the header
    lines: Sequence[Line]  # the non-empty ones below the header
    separator: str  # empty for a workbook
    other_sheets: tuple[str, ...] = ()  # that have such headings too, and were not read
    above: Sequence[Line] = ()  # the non-empty lines above the header, taken for titles

    def rows(self, columns: Mapping[str, int] | None = None, *, headed: bool = True) -> list[Row]:
        """Give `columns` where the user has chosen them, and `headed=False` for a bare list."""
        lines = self.lines if headed else [self.header, *self.lines]
        return [self._row(line, self.columns if columns is None else columns) for line in lines]

    def _row(self, line: Line, columns: Mapping[str, int]) -> Row:
        cells, width = line.cells, len(self.header.cells)
        if self.separator and width == 1:  # a typed list: the comma in 2,4-D is part of the name
            cells = [self.separator.join(cells).strip(" ,;\t")]
        fault = None
        if self.separator and "".join(cells[width:]).strip():
            fault = (
                f"Row {line.number} has more cells than the header: quote text that holds "
                f"“{self.separator}”."
            )
        named = {
            field: cells[at].strip() if at < len(cells) else "" for field, at in columns.items()
        }
        return Row(line.number, named, fault)


@dataclass(frozen=True, slots=True)
class _Reading:
    """One sheet of a workbook, or a text split at one separator."""

    sheet: str
    separator: str
    header: Line
    fields: int  # that the header names
    rest: Iterator[Line]
    above: Sequence[Line]


class _QuotationError(InputError):
    pass


def read_table(path: Path, columns: Collection[str]) -> list[Row]:
    """The non-empty rows of a CSV or XLSX file, below the header with one of `columns`."""
    table = parse_table(read_bytes(path), path.name, dict.fromkeys(columns, ()))
    if not table.columns:
        wanted = " or ".join(f"“{column}”" for column in columns)
        raise InputError(f"{path.name} has no column headed {wanted}.")
    return table.rows()


def parse_table(
    data: bytes | str, name: str, headings: Headings, max_rows: int = MAX_ROWS
) -> Table:
    """The table in an uploaded CSV or XLSX file, or in pasted text. `name` is for messages.

    The header is the row near the top that names the most fields. Headings match in any letter
    case, spacing or number: `Raw_Materials` is `raw material`.
    """
    check_size(data, name)
    if isinstance(data, bytes) and is_workbook(data):
        found = ((sheet, "", _lines(rows, name)) for sheet, rows in sheets(data, name, MAX_BYTES))
        return _table(found, name, headings, max_rows)
    text = data.removeprefix("\ufeff") if isinstance(data, str) else decode(data, name)
    try:
        return _table(_splittings(text, name), name, headings, max_rows)
    except _QuotationError:
        if '\\"' not in text:
            raise
    # RASFF Window writes \" where CSV has "".
    text = _BACKSLASHED.sub(lambda match: match[1].replace('"', '""'), text)
    return _table(_splittings(text, name), name, headings, max_rows)


def _table(
    candidates: Iterable[tuple[str, str, Iterator[Line]]],
    name: str,
    headings: Headings,
    max_rows: int,
) -> Table:
    keys = {field: [*map(_key, (field, *others))] for field, others in headings.items()}
    readings: list[_Reading] = []
    fault = InputError(f"{name} is empty.")
    for sheet, separator, lines in candidates:
        try:
            readings += _read_header(sheet, separator, lines, keys)
        except _QuotationError as error:  # which the wrong separator also causes
            fault = error
    if not readings:
        raise fault
    best = max(readings, key=lambda each: (each.fields, len(each.header.cells) * (not each.sheet)))
    body = list(islice(best.rest, max_rows + 1))
    if len(body) > max_rows:
        raise InputError(f"{name} has more than the limit of {max_rows:,} rows.")
    written = [_key(cell) for cell in best.header.cells]
    columns = _columns(written, keys)
    for at in columns.values():
        if written.count(written[at]) > 1:
            heading = best.header.cells[at].strip()
            raise InputError(f"{name} has more than one column headed “{heading}”.")
    others = (each.sheet for each in readings if each.sheet != best.sheet and each.fields)
    return Table(best.header, columns, body, best.separator, tuple(others), best.above)


def _read_header(
    sheet: str, separator: str, lines: Iterator[Line], keys: Headings
) -> Iterator[_Reading]:
    top: list[Line] = []
    try:
        top.extend(islice(lines, MAX_TITLE_ROWS))
    except _QuotationError as error:
        if not top:
            raise
        lines = _failing(error)  # it matters only if this turns out to be the right separator
    if not top:
        return
    fields = [len(_columns([_key(cell) for cell in line.cells], keys)) for line in top]
    if any(fields):
        at = fields.index(max(fields))
    else:
        # A title is narrower than the table, but so is most of a typed list with one '2,4-D'.
        widths = [sum(bool(cell.strip()) for cell in line.cells) for line in top]
        is_list = 2 * widths.count(1) >= len(widths)
        at = 0 if is_list else next(at for at, width in enumerate(widths) if width > 1)
        if is_list and separator:
            top[0] = Line(top[0].number, [separator.join(top[0].cells)])
    yield _Reading(sheet, separator, top[at], fields[at], chain(top[at + 1 :], lines), top[:at])


def _failing(error: InputError) -> Iterator[Line]:
    yield from ()
    raise error


def _columns(written: list[str], keys: Headings) -> dict[str, int]:
    columns: dict[str, int] = {}
    for field, wanted in keys.items():
        places = (written.index(key) for key in wanted if key in written)
        if (at := next((at for at in places if at not in columns.values()), None)) is not None:
            columns[field] = at
    return columns


def _key(heading: str) -> str:
    return phrase_key(_HINT.sub("", heading[:100]))


def _splittings(text: str, name: str) -> Iterator[tuple[str, str, Iterator[Line]]]:
    for separator in ",;\t|":
        rows = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        )
        yield "", separator, _lines(rows, name)


def _lines(rows: Iterable[list[str]], name: str) -> Iterator[Line]:
    number = 0
    try:
        for number, cells in enumerate(rows, start=1):
            if "".join(cells).strip():
                yield Line(number, cells)
    except csv.Error as error:
        raise _QuotationError(f"{name} has a stray quotation mark in row {number + 1}.") from error
