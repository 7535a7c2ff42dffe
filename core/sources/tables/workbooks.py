"""The cells of an XLSX workbook, as text."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from core.errors import InputError

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_FORMULA = re.compile(rb"<f[ >]")
_BELOW = re.compile(r'(?:\[(?P<test><=?)(?P<limit>\d*\.?\d+)\])?["\\]?<')
# SyntaxError is what every XML parser's own error derives from.
_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, OSError, SyntaxError, TypeError, ValueError)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OR_ENCRYPTED))


def sheets(data: bytes, name: str, max_bytes: int) -> list[tuple[str, Iterator[list[str]]]]:
    """The title and the rows of each visible sheet."""
    from openpyxl import load_workbook

    if data.startswith(_OLD_OR_ENCRYPTED):
        raise InputError(f"{name} is an old or password-protected workbook: save it as XLSX.")
    with _readable(name), zipfile.ZipFile(io.BytesIO(data)) as parts, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        if sum(part.file_size for part in parts.infolist()) > max_bytes:
            raise InputError(f"{name} unpacks to more than the limit of {max_bytes // 10**6} MB.")
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = None
        if any(_FORMULA.search(parts.read(part)) for part in parts.namelist() if "sheet" in part):
            formulas = load_workbook(io.BytesIO(data), read_only=True)
        signed = any(b"&lt;" in parts.read(part) for part in parts.namelist() if "styles" in part)
        return [
            (sheet.title, _rows(sheet, formulas and formulas[sheet.title], name, signed=signed))
            for sheet in values.worksheets
            if sheet.sheet_state == "visible"
        ]


def _rows(sheet: Any, formulas: Any, name: str, *, signed: bool) -> Iterator[list[str]]:
    with _readable(name):
        sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
        if formulas is None and not signed:  # the usual case, and the quick one
            yield from ([_text(value) for value in row] for row in sheet.values)
            return
        if formulas is None:
            yield from (list(map(_shown, row)) for row in sheet.rows)
            return
        formulas.reset_dimensions()
        for row, typed in zip(sheet.rows, formulas.values, strict=True):
            # A formula that no spreadsheet has worked out is text that starts with '='.
            yield [
                _text(formula) if cell.value is None and cell.data_type == "n" else _shown(cell)
                for cell, formula in zip(row, typed, strict=True)
            ]


def _shown(cell: Any) -> str:
    """A lab's format may show the number 0.01 as <0.01, always or below a limit."""
    if type(cell.value) in (int, float) and (below := _BELOW.match(cell.number_format or "")):
        limit = float(below["limit"] or cell.value)
        if cell.value < limit or (cell.value == limit and below["test"] != "<"):
            return f"<{below['limit'] or cell.value}"
    return _text(cell.value)


def _text(value: object) -> str:
    return "" if value is None else str(value)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(f"{name} is not a readable XLSX workbook.") from error
