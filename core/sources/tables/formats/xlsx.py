"""XLSX workbooks, transitional or strict.

Calamine reads the values and merged ranges. It gives no number formats, formulas or hidden rows,
so one pass over each sheet's XML collects those. That pass comes first, because calamine
allocates the whole rectangle between a sheet's outermost cells.
"""

import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat

from core.errors import InputError
from core.sources.tables import files
from core.sources.tables.cells import (
    EMPTY,
    Cell,
    Line,
    MergedRange,
    Sheet,
    column_letter,
    column_position,
    date_cell,
    fill_merged,
    number_cell,
)
from core.sources.tables.formats.conditional_formats import FormatRule, as_shown, format_rules

_FILLED_ROW = re.compile(rb"</(?<!></)(?:\w+:)?[vt]>(?:.*?</(?:\w+:)?row>|.*)", re.DOTALL)
_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # the other built-in formats only round and group
_TRUE = ("1", "true")


class _SheetDetails:
    """What calamine leaves out. Cells are keyed by (row number, column position)."""

    def __init__(self, formats: list[str], *, never_calculated: bool) -> None:
        self.formats: dict[tuple[int, int], str] = {}
        self.formulas: set[tuple[int, int]] = set()
        self.rules: list[FormatRule] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.last_row = self.last_column = 0
        self.never_calculated = never_calculated
        self._styles = {str(at): code for at, code in enumerate(formats) if code != "General"}
        self._row, self._column = 0, -1
        self._cell: dict[str, str] = {}

    def start_element(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._cell = attributes
            address = attributes.get("r")
            letters = address.rstrip("0123456789") if address else ""
            self._column = column_position(letters) if letters else self._column + 1
        elif tag in ("v", "is", "f"):
            self.last_row = max(self.last_row, self._row)
            self.last_column = max(self.last_column, self._column)
            if tag == "f" and self._cell.get("t") != "str":  # "str" may be an empty result
                self.formulas.add((self._row, self._column))
            elif code := self._styles.get(self._cell.get("s", "0")):
                self.formats[self._row, self._column] = code
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 1)), -1
            if attributes.get("hidden") in _TRUE:
                self.hidden_rows.add(self._row)
        elif tag == "col" and attributes.get("hidden") in _TRUE:
            last = min(int(attributes["max"]), files.MAX_COLUMNS)
            self.hidden_columns.update(range(int(attributes["min"]) - 1, last))

    def cell(self, value: object, row: int, column: int) -> Cell:
        # A program that does not calculate leaves a formula's value empty, or writes 0.
        if (row, column) in self.formulas and (
            value == "" or (self.never_calculated and value == 0)
        ):
            return Cell("=…", "formula")
        if isinstance(value, str):
            return Cell(value.strip()) if value else EMPTY
        if isinstance(value, bool):
            return Cell(str(value))
        if isinstance(value, int | float):
            cell = number_cell(value, self.formats.get((row, column), "General"))
            return as_shown(cell, value, row, column, self.rules) if self.rules else cell
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            return date_cell(value)
        return Cell(getattr(value, "value", ""))  # an error, such as #N/A


def load_xlsx(data: bytes, archive: zipfile.ZipFile, limit: files.SizeLimit) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    workbook = fromstring(archive.read("xl/workbook.xml"))
    has_styles = "xl/styles.xml" in archive.namelist()
    styles = fromstring(archive.read("xl/styles.xml")) if has_styles else Element("styleSheet")
    formats = _number_formats(styles)
    stale = any(x.get("fullCalcOnLoad") in _TRUE for x in workbook.iterfind("{*}calcPr"))
    sheets = []
    try:
        book = cache(lambda: CalamineWorkbook.from_filelike(io.BytesIO(data)))
        for element, part in _sheet_parts(archive, workbook):
            name, details = element.attrib["name"], _SheetDetails(formats, never_calculated=stale)
            hidden = element.get("state", "visible") != "visible"
            try:
                _scan(archive.read(part), styles, details, limit.for_sheet(name))
            except InputError as error:
                sheets.append(Sheet(name, [], hidden=hidden, fault=str(error)))
                continue
            values = book().get_sheet_by_name(name, load_merged_cells=True)
            lines = _lines(values.to_python(skip_empty_area=False, preserve_errors=True), details)
            merged = (
                MergedRange(a + 1, b, c + 1, d) for (a, b), (c, d) in values.merged_cell_ranges
            )
            limit.add(cells=sum(len(line.cells) for line in lines))
            fill_merged(lines, merged, limit)
            sheets.append(
                Sheet(name, lines, "", hidden, details.hidden_rows, details.hidden_columns)
            )
    except CalamineError as error:
        raise ValueError(error) from error
    return sheets


def _scan(xml: bytes, styles: Element, details: _SheetDetails, limit: files.SizeLimit) -> None:
    """Fill in a sheet's details, or raise InputError if it is past a limit."""
    # Counting rows without parsing them refuses a long sheet quickly.
    limit.add(rows=sum(1 for _ in islice(_FILLED_ROW.finditer(xml), limit.max_rows + 2)))
    limit.add(cells=xml.count(b"</c>"))
    parser = expat.ParserCreate()
    parser.StartElementHandler = details.start_element
    parser.Parse(xml, True)
    details.rules = format_rules(xml, styles)
    width = details.last_column + 1
    if details.last_row * width > files.MAX_CELLS or width > files.MAX_COLUMNS:
        raise InputError(
            f"{limit.name} reaches to row "
            f"{details.last_row:,} and column {column_letter(width - 1)}, past the limit of "
            f"{files.MAX_CELLS:,} cells or {files.MAX_COLUMNS:,} columns: delete any stray cells."
        )


def _lines(rows: Sequence[Sequence[object]], details: _SheetDetails) -> list[Line]:
    with_formula = {row for row, _ in details.formulas}
    width = details.last_column + 1
    lines = []
    for number in range(1, max(len(rows), details.last_row) + 1):
        row = rows[number - 1] if number <= len(rows) else []
        if number in with_formula:
            row = [*row, *[""] * (width - len(row))]
        elif row.count("") == len(row):
            continue
        cells = [details.cell(value, number, at) for at, value in enumerate(row)]
        if any(cell.text for cell in cells):
            lines.append(Line(number, cells))
    return lines


def _sheet_parts(archive: zipfile.ZipFile, workbook: Element) -> Iterator[tuple[Element, str]]:
    """Yield each worksheet's entry in the workbook, with the path of its XML."""
    relations = {x.get("Id"): x for x in fromstring(archive.read("xl/_rels/workbook.xml.rels"))}
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        ids = [value for key, value in sheet.attrib.items() if key.endswith("}id")]
        relation = relations[ids[0]]
        if relation.attrib["Type"].endswith("/worksheet"):
            path = posixpath.join("/xl", relation.attrib["Target"])
            yield sheet, posixpath.normpath(path).lstrip("/")


def _number_formats(styles: Element) -> list[str]:
    """Return the number format of each cell style."""
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _PERCENT_FORMATS | {x.attrib["numFmtId"]: x.attrib["formatCode"] for x in custom}
    cell_styles = styles.iterfind("{*}cellXfs/{*}xf")
    return [codes.get(style.get("numFmtId", "0"), "General") for style in cell_styles]
