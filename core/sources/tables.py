"""Users' own text files and tables, as people save them."""

import csv
import io
import zipfile
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from core.errors import InputError

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_TITLE_ROWS = 30

csv.field_size_limit(MAX_BYTES)  # a cell may hold a whole article


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: Mapping[str, str]  # by lower-case column name
    fault: str | None = None


def read_text(path: Path) -> str:
    return _decode(_read_bytes(path), path.name)


def read_table(path: Path, columns: Collection[str]) -> list[Row]:
    """The non-empty rows of a CSV or XLSX file, below the first header with one of `columns`."""
    data = _read_bytes(path)
    readings = _sheets(data, path.name) if data.startswith(b"PK\x03\x04") else _dialects(data, path)
    best: tuple[int, list[str], Iterator[list[str]], str] | None = None
    for lines, separator in readings:
        for number, line in enumerate(islice(lines, MAX_TITLE_ROWS), start=1):
            header = [cell.strip().lower() for cell in line]
            if not set(header).isdisjoint(columns):
                if best is None or (separator and len(header) > len(best[1])):
                    best = number, header, lines, separator
                break
    if best is None:
        wanted = " or ".join(f"“{column}”" for column in columns)
        raise InputError(f"{path.name} has no column headed {wanted}.")
    start, header, lines, separator = best
    if repeated := [column for column in columns if header.count(column) > 1]:
        raise InputError(f"{path.name} has more than one column headed “{repeated[0]}”.")
    rows: list[Row] = []
    try:
        for start, line in enumerate(lines, start=start + 1):  # noqa: B020
            if "".join(line).strip():
                rows.append(_row(start, header, line, separator))
            if len(rows) > MAX_ROWS:
                raise InputError(f"{path.name} has more than the limit of {MAX_ROWS:,} rows.")
    except csv.Error as error:
        raise InputError(f"{path.name} has a stray quotation mark in row {start + 1}.") from error
    return rows


def _row(number: int, header: list[str], line: list[str], separator: str) -> Row:
    if separator and len(header) == 1:  # a typed list: the comma in 2,4-D is part of the name
        line = [separator.join(line).strip(" ,;\t")]
    cells = {column: cell.strip() for column, cell in zip(header, line, strict=False)}
    if separator and "".join(line[len(header) :]).strip():
        fault = f"Row {number} has more cells than the header: quote text that holds “{separator}”."
        return Row(number, cells, fault)
    return Row(number, cells)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    return data


def _decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None or "\x00" in str(match):
        raise InputError(f"{name} is not a text file: save it as UTF-8 text or CSV.")
    return str(match)


def _dialects(data: bytes, path: Path) -> Iterator[tuple[Iterator[list[str]], str]]:
    text = _decode(data, path.name)
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        yield csv.reader(lines, delimiter=separator, skipinitialspace=True), separator


def _sheets(data: bytes, name: str) -> Iterator[tuple[Iterator[list[str]], str]]:
    from openpyxl import load_workbook

    try:
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError, ValueError) as error:
        raise InputError(f"{name} is not a readable XLSX workbook.") from error
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
        values = sheet.iter_rows(values_only=True)
        yield (["" if cell is None else str(cell) for cell in row] for row in values), ""
