"""A laboratory's table of results: a row for each result, or a column for each substance."""

import csv
import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from core.errors import InputError
from core.sources import incident_files
from core.sources.dates import Order, date_order, read_date
from core.sources.incident_records import Rejection
from core.sources.lab_wordings import decimal_mark, essence, read_result
from core.sources.tables import Row, Table, parse_table, tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import entries, words

MAX_RESULTS = 100_000
_UNITS = ("mg/kg", "µg/kg", "ug/kg", "ng/g", "mg/l", "µg/l", "ug/l", "ppm", "ppb", "cfu/g")
_UNIT_IN_HEADING = re.compile(
    rf"[ ,]*(?:in )?[(\[]?({'|'.join(_UNITS)}|%|(?<=[(\[])\w+/\w+)[)\]]?$", re.IGNORECASE
)

with Path(__file__).with_name("lab_headings.csv").open(encoding="utf-8", newline="") as _file:
    HEADINGS = {row["field"]: entries(row["headings"]) for row in csv.DictReader(_file)}
for _field in ("result", "level"):
    HEADINGS[_field] += [f"{name} {u}" for name in (_field, *HEADINGS[_field]) for u in _UNITS]


@dataclass(frozen=True, slots=True)
class LabRow:
    """One result, in the laboratory's words."""

    row: int
    substance: str
    description: str  # of the substance
    place: str
    result: str
    level: str  # where that has a column of its own
    unit: str
    date: datetime.date | None
    samples: int
    origin: str
    lot: str
    reference: str
    note: str


@dataclass(frozen=True, slots=True)
class LabFile:
    rows: list[LabRow]
    rejected: list[Rejection]
    notes: list[str]
    decimal: str  # the decimal mark, if the numbers show it
    wide: bool  # the substances are headings


def is_lab_results(data: bytes, name: str) -> bool:
    """A table that can be imported as incidents is left to be one, whatever else it could be."""
    try:
        table = _table(data, name)
        _result_columns(table, name)
        columns = parse_table(data, name, incident_files.HEADINGS).columns.keys()
    except InputError:
        return False
    return not ({"date", "subject"} <= columns or {"date", "hazard", "product"} <= columns)


def read_lab_file(data: bytes, name: str, dates: Order | None = None) -> LabFile:
    table = _table(data, name)
    if "recorded by" in table.columns:
        raise InputError(
            f"{name} is a download of observations that are already recorded. To move a workspace, "
            "use `foodrisk export`."
        )
    wide = _result_columns(table, name)
    columns = {**_signs(table), **table.columns, **{f"#{at}": at for at in wide}}
    rows = table.rows(columns)
    order = dates or date_order((tidy(row.cells.get("date")) for row in rows), None)
    read: list[LabRow] = []
    rejected = []
    for row in rows:
        try:
            read += _results(row, table, wide, order)
        except InputError as error:
            rejected.append(Rejection(row.number, str(error)))
        if len(read) > MAX_RESULTS:
            raise InputError(f"{name} has more than the limit of {MAX_RESULTS:,} results.")

    notes = [f"The sheet “{sheet}” was not read: import it apart." for sheet in table.other_sheets]
    unread = [tidy(x) for at, x in enumerate(table.header.cells) if at not in columns.values()]
    if unread := [f"“{heading[:40]}”" for heading in unread if heading]:
        notes.append(f"Columns that were not read: {', '.join(unread[:20])}.")
    if order == "month-first":
        notes.append("Dates were read month first.")
    if "date" not in columns:
        notes.append(
            "There is no date column, so the results take the day of the import, and a later row "
            "that says the same will be taken for the same result."
        )
    decimal = decimal_mark(text for row in read for text in (row.result, row.level))
    return LabFile(read, rejected, notes, decimal, bool(wide))


def fingerprints(file: LabFile) -> Iterator[tuple[tuple[object, ...], tuple[object, ...]]]:
    """For each row, what tells its result from any other, and its sample if that has a number.

    They come from the file's words alone, so neither the vocabulary nor an answer changes them.
    """
    alike: Counter[tuple[object, ...]] = Counter()
    for row in file.rows:
        named = row.reference, row.substance or row.description, row.place
        sample = row.date, *map(essence, named)
        figures = (essence(text, file.decimal) for text in (row.result, row.level))
        result = *sample, *figures, *map(essence, (row.unit, row.origin, row.lot)), row.samples
        alike[result] += 1  # two samples can give one result, so the second such row is another
        yield (*result, alike[result]), sample if row.reference else ()


def _table(data: bytes, name: str) -> Table:
    """Headings match in either number, but “Sample” names one where “Samples” counts them."""
    table = parse_table(data, name, HEADINGS, MAX_RESULTS)
    columns = dict(table.columns)
    if "samples" in columns and words(table.header.cells[columns["samples"]]) == ["sample"]:
        columns.setdefault("reference", columns.pop("samples"))
    return replace(table, columns=columns)


def _result_columns(table: Table, name: str) -> list[int]:
    """The columns that are each a substance: none, if a column names the substances."""
    fields = table.columns.keys()
    named, measured = fields & {"substance", "substance description"}, fields & {"result", "level"}
    unread = {} if named or measured else _unread(table)
    headed = (at for at in unread if table.header.cells[at].strip())
    wide = [at for at in headed if any(map(read_result, unread[at]))]
    missing = ["“substance”"] * (not named and not wide) + ["“food”"] * ("place" not in fields)
    if missing := missing + ["“result”"] * (not measured and not wide):
        raise InputError(
            f"{name} has no column headed {' or '.join(missing)}: give a table with the columns "
            "substance, food, result and date, or with food, date and a column for each substance."
        )
    if not table.lines:
        raise InputError(f"{name} has no rows below its header.")
    return wide


def _unread(table: Table) -> dict[int, set[str]]:
    """What each column holds whose heading is not recognised."""
    read = set(table.columns.values())
    found: dict[int, set[str]] = {
        at: set() for at in range(len(table.header.cells)) if at not in read
    }
    for line in table.lines:
        for at, cell in enumerate(line.cells):
            if at in found:
                found[at].add(cell.strip())
    return found


def _signs(table: Table) -> dict[str, int]:
    """A column of '<' goes by many headings, and to miss it would turn each limit into a find."""
    signs = [at for at, cells in _unread(table).items() if cells & {"<", "<=", "\u2264"}]
    return {"qualifier": signs[0]} if signs else {}


def _results(row: Row, table: Table, wide: list[int], order: Order) -> list[LabRow]:
    if row.fault:
        raise InputError(row.fault)
    cells = {field: tidy(text) for field, text in row.cells.items()}
    if any(len(cells.get(field, "")) > MAX_NAME for field in ("substance", "place")):
        raise InputError(f"It has a name longer than the limit of {MAX_NAME} characters.")
    measures = _wide(cells, table, wide) if wide else [_long(cells, table)]
    if not cells["place"]:
        raise InputError("It names no food or shelf.")
    samples = essence(cells.get("samples") or "1")
    if not (samples.isdecimal() and len(samples) < 10):
        raise InputError(f"The number of samples, “{samples[:40]}”, is not a whole number.")
    date = read_date(cells["date"], order) if "date" in cells else None
    description = cells.get("substance description", "")
    origin, lot, reference, note = (
        cells.get(field, "") for field in ("origin", "lot", "reference", "note")
    )
    about = date, int(samples), origin, lot, reference, note
    return [
        LabRow(row.number, substance, description, cells["place"], result, level, unit, *about)
        for substance, result, level, unit in measures
    ]


def _long(cells: Mapping[str, str], table: Table) -> tuple[str, str, str, str]:
    if not (cells.get("substance") or cells.get("substance description")):
        raise InputError("It names no substance.")
    result, level, sign = (cells.get(field, "") for field in ("result", "level", "qualifier"))
    if level:
        level = f"{sign} {level}".strip()
    else:
        result = f"{sign} {result}".strip()
    if not (result or level):
        raise InputError("It has no result.")
    heading = table.header.cells[table.columns.get("level", table.columns.get("result", 0))]
    unit = cells.get("unit") or _split_unit(heading)[1]
    return cells.get("substance", ""), result or level, level if result else "", unit


def _wide(
    cells: Mapping[str, str], table: Table, wide: list[int]
) -> list[tuple[str, str, str, str]]:
    """An empty cell is a test that was not made."""
    if cells.get("qualifier"):
        raise InputError("A “<” stands in a column of its own: write it beside its number.")
    measures = [
        (substance, result, "", unit or cells.get("unit", ""))
        for at in wide
        if (result := cells[f"#{at}"])
        for substance, unit in [_split_unit(table.header.cells[at])]
    ]
    if not measures:
        raise InputError("It has no result.")
    return measures


@lru_cache(maxsize=4096)
def _split_unit(heading: str) -> tuple[str, str]:
    heading = tidy(unicodedata.normalize("NFKC", heading[:MAX_NAME]))
    match = _UNIT_IN_HEADING.search(heading)
    return (heading[: match.start()], match[1]) if match else (heading, "")
