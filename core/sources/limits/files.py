"""Read a team's file of limits: its own specifications, or the Commission's residue levels."""

import codecs
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from core.errors import InputError
from core.sources.lab.wordings import read_limit
from core.sources.limits.entries import LimitFile, Specification
from core.sources.limits.residue_exports import NumberedCells, read_json, read_levels, read_xml
from core.sources.tables import (
    Choices,
    Reading,
    Rejection,
    Schema,
    Table,
    check_size,
    load_headings,
    read_tables,
    shorten,
    tidy,
)
from core.vocabulary.query import MAX_NAME
from core.vocabulary.units import read_unit, unit_under_log, without_log

_EXPORT = {"residue", "residue level"}
SCHEMA = Schema(
    "limits",
    load_headings("limit_headings.csv", __file__),
    required=[*({"substance", "limit", each} for each in ("material", "food", "code")), _EXPORT],
    numbers={"limit"},
    dates={"application date"},
    max_rows=300_000,
)
_SELECTED_PRODUCT = re.compile(r"Selected Product:?\s*(\d{7})", re.IGNORECASE)
_ABSENCE = re.compile(
    r"(?:absen(?:t|ce)|not detect(?:ed|able)|n\.?[dn]\.?|neg(?:ati(?:ve?|f))?\.?|none"
    r"|nicht nachweisbar|ausen(?:te|cia)|assen(?:te|za)|afwezig)"
    r"(?: ?(?:in|per|/|dans|en) ?(\d+ ?(?:g|ml)))?",
    re.IGNORECASE,
)
_PORTION = re.compile(r"(?:in|per|/)? ?(\d+ ?(?:g|ml))", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


def read_limit_file(data: bytes, name: str, choices: Choices | None = None) -> LimitFile:
    """Tell the kind of file by its content, and read it. `name` is for messages."""
    check_size(data, name)
    start = data.removeprefix(codecs.BOM_UTF8).lstrip()[:500]
    if start.startswith(b"<") and b"<Pesticides" in start:
        file = read_xml(data, name)
    elif start.startswith((b"{", b"[")):
        file = read_json(data, name)
    else:
        reading = read_tables(data, name, SCHEMA, choices)
        exports = [table for table in reading.tables if table.roles >= _EXPORT]
        if exports and len(exports) < len(reading.tables):
            raise InputError(f"{name} has both specifications and residue levels: choose a sheet.")
        file = read_levels(_export_rows(reading)) if exports else _read_specifications(reading)
        file = replace(file, account=reading.finish())
    if not (file.specifications or file.levels or file.rejected):
        raise InputError(f"{name} holds no limits.")
    return file


def _export_rows(reading: Reading) -> Iterator[NumberedCells]:
    """The export for one product names it above the table, and has no column of codes."""
    for table in reading.tables:
        above = [*table.titles, *(f"{each.key} {each.value.text}" for each in table.properties)]
        codes = _SELECTED_PRODUCT.findall(" ".join(above))
        if "code" not in table.roles and len(codes) != 1:
            raise InputError("The export names no one product: keep its line “Selected Product”.")
        if column := table.column("application date"):
            reading.date_order(table, column, "day-first")
        for row in reading.rows(table):
            cells = {role: tidy(text) for role, text in row.cells.items()}
            yield row.number, {"code": "".join(codes), **cells}


def _read_specifications(reading: Reading) -> LimitFile:
    found, rejected = {}, []
    for table in reading.tables:
        stated = _stated_once(table)
        for row in reading.rows(table):
            cells = stated | {role: tidy(text) for role, text in row.cells.items() if tidy(text)}
            try:
                if row.fault:
                    raise InputError(row.fault)
                found[row.number] = _specification(cells)
            except InputError as error:
                rejected.append(Rejection(row.number, str(error)))
    foods = all("food" in table.roles and "material" not in table.roles for table in reading.tables)
    return LimitFile(found, names_foods=foods, rejected=tuple(rejected))


def _stated_once(table: Table) -> dict[str, str]:
    """A supplier or code above the table, and a unit in the heading of its limits."""
    above = {role: table.stated_above(role) for role in ("material", "code", "supplier", "unit")}
    stated = {role: tidy(each.value.text) for role, each in above.items() if each}
    headings = " ".join(column.heading for column in table.columns_of("limit"))
    if units := [each for each in _IN_BRACKETS.findall(headings) if _is_known_unit(each)]:
        stated["unit"] = units[0]
    return stated


def _specification(cells: Mapping[str, str]) -> Specification:
    if any(len(text) > MAX_NAME for text in cells.values()):
        raise InputError(f"A cell is longer than the limit of {MAX_NAME} characters.")
    material, code = cells.get("material") or cells.get("food", ""), cells.get("code", "")
    if not (material or code):
        raise InputError("The row names no material, food or item code.")
    if "substance" not in cells:
        raise InputError("The row names no substance.")
    value, unit = read_maximum(cells.get("limit", ""), cells.get("unit", ""))
    return Specification(material, code, cells.get("supplier", ""), cells["substance"], value, unit)


def read_maximum(text: str, unit: str) -> tuple[float | None, str]:
    """The value and unit of a limit such as "max. 2 mg/kg". For "absent in 25 g", (None, "25 g").

    A unit beside the number comes before `unit`. A minimum or a range is refused.
    """
    if absence := _ABSENCE.fullmatch(text):
        portion = _PORTION.fullmatch(unit)
        return None, absence[1] or (portion[1] if portion else "")
    maximum = read_limit(text) if any(map(str.isdigit, text)) else None
    if not maximum or (maximum.unit and not _is_known_unit(maximum.unit)):
        raise InputError(
            f"“{shorten(text)}” is not a maximum such as 0.5, ≤ 2 mg/kg or “absent in 25 g”."
            if text
            else "The row gives no limit."
        )
    if not (unit := maximum.unit or unit):
        raise InputError("The limit has no unit.")
    value, unit = without_log(maximum.value, unit)
    if unit_under_log(unit):
        raise InputError(f"“{shorten(text)}” is too large to be in {unit}.")
    return value, unit


def _is_known_unit(text: str) -> bool:
    return bool(read_unit(text) or unit_under_log(text))
