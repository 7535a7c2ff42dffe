"""A list of raw materials, under the user's own column names."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import InputError
from core.sources.tables.reader import Row, Table, parse_table, tidy
from core.vocabulary.foods import is_specific, resolve_food
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import entries

MAX_MATERIALS = 20_000
SAMPLE = Path(__file__).with_name("materials_sample.csv")

# Likeliest first. Beside a description, a column headed "Material" or "Item" holds a code.
HEADINGS = {
    "material": "material name|raw material|raw material name|ingredient|ingredient name"
    "|product name|item name|material description|item description|product description|material"
    "|commodity|food|product|name|description|item|article|spice",
    "origin": "country of origin|origin|origin country|source country|coo|country|provenance",
    "supplier": "supplier name|vendor name|supplier|vendor|manufacturer|producer",
    "code": "material code|item code|product code|code|sku|material number|material no|item number"
    "|item no|article number|id|material|item",
}


@dataclass(frozen=True, slots=True)
class Material:
    """One row, in the user's words."""

    row: int
    name: str
    origin: str = ""
    supplier: str = ""
    code: str = ""
    fault: str = ""


@dataclass(frozen=True, slots=True)
class MaterialList:
    source: str  # the file and how it was read, as a report states it
    materials: tuple[Material, ...]


def read_materials(
    data: bytes | str, name: str, chosen: Mapping[str, str] | None = None
) -> MaterialList:
    """A CSV or XLSX file or pasted text. `chosen` gives the heading of any field of HEADINGS."""
    table, columns = find_columns(data, name, chosen or {})
    if "material" in columns:
        return materials_of(table, columns, describe(data, name), headed=True)
    if len(table.header.cells) > 1:
        found = ", ".join(f"“{tidy(cell)[:30]}”" for cell in table.header.cells[:8])
        raise InputError(
            f"{name} has no column headed “material” (row {table.header.number} has {found}): "
            "rename one, or choose it with --material-column."
        )
    return materials_of(table, {"material": 0}, describe(data, name), headed=False)


def find_columns(
    data: bytes | str, name: str, chosen: Mapping[str, str]
) -> tuple[Table, dict[str, int]]:
    """The table, and the place of each field whose heading is chosen or recognised."""
    headings = {field: [heading] for field, heading in chosen.items()}
    headings |= {field: entries(each) for field, each in HEADINGS.items() if field not in chosen}
    if len({each[0] for each in headings.values()}) < len(headings):
        raise InputError("One column cannot serve two purposes.")
    table = parse_table(
        data, name, {first: others for first, *others in headings.values()}, MAX_MATERIALS
    )
    for heading in chosen.values():
        if heading not in table.columns:
            raise InputError(f"{name} has no column headed “{heading}”.")
    foods = (resolve_food(line.cells[0]) for line in table.above)
    if len(table.header.cells) == 1 and any(food and is_specific(food) for food in foods):
        # 'Spices' half way down a bare list is no heading, and the rows above it are no titles.
        top, rest = table.above[0], [*table.above[1:], table.header, *table.lines]
        header = replace(top, cells=[table.separator.join(top.cells)])
        return replace(table, header=header, lines=rest, columns={}, above=()), {}
    found = {field: table.columns.get(each[0]) for field, each in headings.items()}
    return table, {field: at for field, at in found.items() if at is not None}


def materials_of(
    table: Table, columns: Mapping[str, int], source: str, *, headed: bool
) -> MaterialList:
    materials = tuple(map(_material, table.rows(columns, headed=headed)))
    if not materials:
        raise InputError("The list has headings but no materials below them.")
    places = (
        f"{field} from “{tidy(table.header.cells[at])[:60]}”"
        if headed
        else f"{field} from column {at + 1}"
        for field, at in columns.items()
    )
    notes = [f"Rows {materials[0].row} to {materials[-1].row} were read: {', '.join(places)}."]
    if missing := [field for field in ("origin", "supplier") if field not in columns]:
        notes.append(f"No column gives the {' or '.join(missing)}.")
    if table.above:
        titles = ", ".join(f"“{_cut(' '.join(line.cells))}”" for line in table.above)
        notes.append(f"Taken for titles, and not read: {titles}.")
    if table.other_sheets:
        notes.append(f"Sheets that were not read: {tidy(', '.join(table.other_sheets))}.")
    return MaterialList(" ".join([source, *notes]), materials)


def describe(data: bytes | str, name: str) -> str:
    """The digest lets an auditor check a file against its report."""
    if isinstance(data, str):
        return f"{name}."
    return f"{tidy(name)} (SHA-256 {hashlib.sha256(data).hexdigest()[:16]}…)."


def _cut(title: str) -> str:
    return text if len(text := tidy(title)) <= 80 else f"{text[:79]}…"


def _material(row: Row) -> Material:
    cells = [tidy(row.cells.get(field, "")) for field in HEADINGS]
    fault = row.fault or ""
    if max(map(len, cells)) > MAX_NAME:
        fault = f"A cell is longer than the limit of {MAX_NAME} characters."
    elif not (fault or cells[0]):
        fault = "The row names no material."
    name, origin, supplier, code = (cell[:MAX_NAME] for cell in cells)
    return Material(row.number, name, origin, supplier, code, fault)
