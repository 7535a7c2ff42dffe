"""A list of raw materials, under the user's own column names."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.errors import InputError
from core.sources.tables import (
    Account,
    Choices,
    Line,
    Reading,
    Row,
    Schema,
    Table,
    heading_key,
    is_ditto,
    is_total,
    load_headings,
    read_tables,
    shorten,
    tidy,
)
from core.vocabulary.foods import is_specific, resolve_food
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import words

MAX_MATERIALS = 20_000
MAX_STATEMENT = 5_000  # characters of an ingredient statement
SAMPLE = Path(__file__).with_name("materials_sample.csv")

# Beside a description, a column headed "Material" or "Item" holds a code.
_HEADINGS = load_headings("materials_headings.csv", __file__)
# Above a table, these may describe the user's own site.
_OF_THE_SITE = {heading_key(x) for x in ("country", "land", "pays", "país", "paese", "manufacturer",
                                         "producer", "hersteller", "fabricant", "fabricante",
                                         "produttore", "fabrikant", "producent")}  # fmt: skip
_LOTS = {"lots", "batches", "deliveries", "shipments", "consignments", "containers"}
_A_YEAR = {"year", "yr", "yearly", "annual", "annum"}
_BETWEEN = {"a", "per", "no", "number", "of"}


def is_food_name(text: str) -> bool:
    food = resolve_food(text[:MAX_NAME])
    return food is not None and is_specific(food)


SCHEMA = Schema(
    "materials",
    _HEADINGS,
    required=[{"material"}],
    numbers={"lots"},
    list_role="material",
    is_item=is_food_name,
    max_rows=MAX_MATERIALS,
)


@dataclass(frozen=True, slots=True)
class Material:
    """One row, in the user's words."""

    row: int  # unique in its list
    name: str
    origin: str = ""
    supplier: str = ""
    code: str = ""
    fault: str = ""
    ingredients: str = ""  # the ingredient statement of a compound material
    use: str = ""  # such as "ready to eat"
    lots: str = ""  # how many arrive in a year, with any decimal mark as a point


@dataclass(frozen=True, slots=True)
class MaterialList:
    source: str  # the file and how it was read, as a report states it
    materials: tuple[Material, ...]
    account: Account = field(default_factory=Account, compare=False)


def read_materials(
    data: bytes | str, name: str, chosen: Choices | Mapping[str, str] | None = None
) -> MaterialList:
    """Read a CSV, XLSX, XLS or ODS file, or pasted text. `name` is for messages.

    `chosen` holds the user's choices, or just the heading of any role, as in {"origin": "Land"}.
    """
    if not isinstance(chosen, Choices):
        columns = {heading: role for role, heading in (chosen or {}).items()}
        if len(columns) < len(chosen or {}):
            raise InputError("One column cannot serve two purposes.")
        chosen = Choices(columns=columns)
    reading = read_tables(data, name, SCHEMA, chosen)
    for table in reading.tables:
        _find_statements(table)
        _find_origin(table)
        _find_code(table)
        _find_lots(table)
        for line in table.lines:
            if _is_total_line(line, table):
                reading.skip(table, line, "a total, which was not read")
            elif _is_group_heading(line, table):
                reading.skip(table, line, "the heading of a group, which was not read")
    materials: list[Material] = []
    roles: set[str] = set()
    for table in reading.tables:
        above = _stated_above(table, reading)
        materials += (_material(row, above) for row in _rows(table, reading))
        roles |= table.roles | above.keys()
    if missing := [role for role in ("origin", "supplier") if role not in roles]:
        reading.note(f"No column gives the {' or '.join(missing)}.")
    account = reading.finish()
    if not materials:
        raise InputError("The list has headings but no materials below them.")
    source = " ".join([_describe(data, name), *account.sentences()])
    return MaterialList(source, tuple(materials), account)


def _stated_above(table: Table, reading: Reading) -> dict[str, str]:
    """Return the origin and supplier that lines such as "Supplier: Acme" give a whole table."""
    stated = {}
    for role in ("origin", "supplier"):
        found = table.stated_above(role)
        if found and heading_key(found.key) not in _OF_THE_SITE:
            stated[role] = found.value.text
            reading.note(f"“{shorten(found.key)}” above a table gives the {role} of its rows.")
    return stated


def _find_statements(table: Table) -> None:
    """Beside a column of names, "Ingredients" holds each material's statement, not its name."""
    named = table.column("material")
    if not named or named.chosen or "ingredients" not in SCHEMA.matches(named.heading):
        return
    free = [x for x in table.columns if x.role in ("", "code") and not x.chosen]
    ranks = {
        x: SCHEMA.matches(x.heading)["material"]
        for x in free
        if "material" in SCHEMA.matches(x.heading)
    }
    is_listed = any("," in cell.text for cell in table.cells(named))
    if ranks and is_listed and named.heading.casefold() != "ingredient":
        named.use("ingredients")
        min(ranks, key=ranks.__getitem__).use("material")


def _find_origin(table: Table) -> None:
    """Purchasing systems shorten and extend the heading: "Ctry of Origin", "Origin (ISO)"."""
    if table.column("origin"):
        return
    free = [x for x in table.columns if not x.role and not x.chosen]
    named = [x for x in free if {"origin", "orig"}.intersection(words(x.heading))]
    if len({heading_key(x.heading).rstrip("0123456789") for x in named}) == 1:
        for column in named:  # "Origin 1" and "Origin 2" are both origins
            column.use("origin")


def _find_code(table: Table) -> None:
    """A column headed "No." holds item codes if they have letters, and otherwise counts rows."""
    for column in table.columns:
        is_free = not (column.role or column.chosen or table.column("code"))
        if is_free and heading_key(column.heading) in ("no", "nr", "n", "number"):
            texts = [cell.text for cell in table.cells(column) if cell.text]
            if 2 * sum(any(map(str.isalpha, text)) for text in texts) > len(texts):
                column.use("code")


def _find_lots(table: Table) -> None:
    """The heading is often shortened or reworded: "Shipments/yr", "Annual no. of containers"."""
    for column in (x for x in table.columns if not x.role and not x.chosen):
        named = set(words(column.heading))
        fits = named & _LOTS and named & _A_YEAR and named <= _LOTS | _A_YEAR | _BETWEEN
        if fits and not table.column("lots"):
            column.use("lots")


def _is_total_line(line: Line, table: Table) -> bool:
    """Whether a line starts with "Total", or with "Total items" and names no material."""
    first = next(cell.text for cell in line.cells if cell.text)
    named = table.column("material")
    is_unnamed = not (named and any(map(str.isalpha, line[named.at].text)))
    return is_total(first.partition(" ")[0] if is_unnamed else first) or is_total(first)


def _is_group_heading(line: Line, table: Table) -> bool:
    """Whether a line has only words, as "FROZEN FISH", among the codes or left of the names."""
    filled = [at for at, cell in enumerate(line.cells) if cell.text and at not in line.merged_left]
    named = table.column("material")
    if len(filled) != 1 or not named:
        return False
    role = next((x.role for x in table.columns if x.at == filled[0]), "")
    if role != "code" and (role or filled[0] > named.at):
        return False
    text = line[filled[0]].text
    return any(map(str.isalpha, text)) and (" " in text or not any(map(str.isdigit, text)))


def _rows(table: Table, reading: Reading) -> Iterator[Row]:
    """Yield the rows with ditto marks filled in, and several columns of origins as one list."""
    has_origins = len(table.columns_of("origin")) > 1
    above: dict[str, str] = {}
    for row in reading.rows(table):
        above = {x: above.get(x, "") if is_ditto(text) else text for x, text in row.cells.items()}
        if has_origins:
            above["origin"] = above["origin"].replace("\n", ", ")
        yield replace(row, cells=above)


def _describe(data: bytes | str, name: str) -> str:
    """Name the file with a digest, by which an auditor can check it against its report."""
    if isinstance(data, str):
        return f"{name}."
    return f"{tidy(name)} (SHA-256 {hashlib.sha256(data).hexdigest()[:16]}…)."


def _material(row: Row, above: Mapping[str, str]) -> Material:
    cells = {role: tidy(row.cells.get(role, above.get(role))) for role in _HEADINGS}
    limits = dict.fromkeys(cells, MAX_NAME) | {"ingredients": MAX_STATEMENT}
    fault = row.fault or ("" if cells["material"] else "The row names no material.")
    for role in (role for role, text in cells.items() if len(text) > limits[role]):
        fault = f"A cell is longer than the limit of {limits[role]:,} characters."
    cut = {role: text[: limits[role]] for role, text in cells.items()}
    return Material(row.number, cut.pop("material"), fault=fault, **cut)
