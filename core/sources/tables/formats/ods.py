"""OpenDocument spreadsheets.

An ODS file stores each cell's displayed text beside its value. Calamine gives neither that text
nor merged ranges for this format, so its XML is read here, a row at a time.
"""

import datetime
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from xml.etree.ElementTree import Element, iterparse

from core.sources.tables import files
from core.sources.tables.cells import (
    EMPTY,
    Cell,
    Line,
    MergedRange,
    Sheet,
    date_cell,
    fill_merged,
    number_cell,
    shown_number,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}"
    for part in ("office", "style", "table", "text")
)
_FILLED_ROW = re.compile(rb"office:value-type=(?:.*?</table:table-row>|.*)", re.DOTALL)
_SPACING = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
_GROUPING = re.compile(r"(?<=\d)[ '\u2019\u00a0\u202f](?=\d{3})")
_SWAPPED_MARKS = str.maketrans(".,", ",.")


def load_ods(archive: zipfile.ZipFile, limit: files.SizeLimit) -> list[Sheet]:
    # Count rows without parsing them, to refuse a long file quickly.
    rows = islice(_FILLED_ROW.finditer(archive.read("content.xml")), limit.max_rows + 2)
    files.SizeLimit(limit.name, limit.max_rows).add(rows=sum(1 for _ in rows))
    del rows
    sheets: list[Sheet] = []
    hidden_styles: set[str | None] = set()
    sheet, number, column = Sheet("", []), 1, 0
    merged: list[MergedRange] = []
    with archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag == f"{_TABLE}table-row":
                repeats = _count(element, "number-rows-repeated")
                if cells := _cells(element, number, merged, limit):
                    limit.add(rows=repeats, cells=repeats * len(cells))
                    sheet.lines += [Line(number + at, cells.copy()) for at in range(repeats)]
                    if _is_hidden(element):
                        sheet.hidden_rows.update(range(number, number + repeats))
                number += repeats
                element.clear()
            elif element.tag == f"{_TABLE}table-column":
                start, column = column, column + _count(element, "number-columns-repeated")
                if _is_hidden(element):
                    sheet.hidden_columns.update(range(start, min(column, files.MAX_COLUMNS)))
            elif element.tag == f"{_STYLE}style":
                if any(each.get(f"{_TABLE}display") == "false" for each in element):
                    hidden_styles.add(element.get(f"{_STYLE}name"))
            elif element.tag == f"{_TABLE}table":
                sheet.name = element.get(f"{_TABLE}name", f"Sheet{len(sheets) + 1}")
                sheet.hidden = element.get(f"{_TABLE}style-name") in hidden_styles
                fill_merged(sheet.lines, merged, limit)
                sheets.append(sheet)
                sheet, number, column, merged = Sheet("", []), 1, 0, []
    return sheets


def _cells(
    row: Element, number: int, merged: list[MergedRange], limit: files.SizeLimit
) -> list[Cell]:
    """Return a row's cells up to its last value, and add its merged ranges to `merged`."""
    cells: list[Cell] = []
    at = 0
    for element in row:
        repeats = _count(element, "number-columns-repeated")
        if element.tag == f"{_TABLE}table-cell" and (cell := _cell(element)).text:
            limit.add(width=at + repeats)
            cells += [EMPTY] * (at - len(cells)) + [cell] * repeats
            height, width = (_count(element, f"number-{x}-spanned") for x in ("rows", "columns"))
            if height * width > 1:
                merged.append(MergedRange(number, at, number + height - 1, at + width - 1))
        at += repeats
    return cells


def _cell(element: Element) -> Cell:
    paragraphs = element.findall(f"{_TEXT}p")
    shown = "\n".join("".join(_texts(paragraph)) for paragraph in paragraphs).strip()
    kind = element.get(f"{_OFFICE}value-type")
    if kind in ("float", "percentage", "currency"):
        value = float(element.attrib[f"{_OFFICE}value"])
        if not paragraphs:
            return number_cell(value, "0%" if kind == "percentage" else "General")
        # The text is in the locale of whoever saved it, and the value shows which that was.
        ungrouped = _GROUPING.sub("", shown)
        spellings = (ungrouped, ungrouped.translate(_SWAPPED_MARKS))
        cells = (shown_number(value, spelling) for spelling in spellings)
        return next((cell for cell in cells if cell.kind == "number"), Cell(shown))
    if kind == "date":
        return date_cell(datetime.datetime.fromisoformat(element.attrib[f"{_OFFICE}date-value"]))
    if kind == "boolean":
        return Cell(str(element.get(f"{_OFFICE}boolean-value") == "true"))
    if not (kind or paragraphs) and element.get(f"{_TABLE}formula"):
        return Cell("=…", "formula")
    return Cell(shown or element.get(f"{_OFFICE}string-value", "").strip())


def _texts(element: Element) -> Iterator[str]:
    yield _SPACING.get(element.tag, element.text or "")
    for child in element:
        yield from _texts(child)
        yield child.tail or ""


def _count(element: Element, attribute: str) -> int:
    return max(1, int(element.get(f"{_TABLE}{attribute}", 1)))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility", "visible") != "visible"
