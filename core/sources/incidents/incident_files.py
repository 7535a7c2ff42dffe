"""Read RASFF Window's exports, and a team's own table of incidents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from core.errors import InputError
from core.sources.incidents.negative_results import check_is_find, use_result_columns
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN, Record, RecordBatch, hazard_columns, is_withdrawn
from core.sources.tables import (
    Choices,
    Reading,
    Rejection,
    Row,
    Schema,
    load_headings,
    read_tables,
    tidy,
)
from core.sources.tables.dates import read_date

FileKind = Literal["rasff_window", "own_table"]

MAX_ROWS = 100_000
MAX_CELL = 5_000
MAX_REFERENCE = 100

SCHEMA = Schema(
    "incidents",
    load_headings("incident_headings.csv", __file__),
    required=[{"date", "hazard", "product"}, {"date", "subject"}],
    dates={"date"},
    repeated={"hazard", "result"},
    max_rows=MAX_ROWS,
)

_EXPORT_ROLES = frozenset({"reference", "subject", "notifying country"})
# A spreadsheet takes a reference for a number, and may write it as 2.024,123.
_RASFF_REFERENCE = re.compile(r"'?([12])[.,' ]?([09]\d\d)[.,](\d{1,5}|[A-Z]{3})")
_FOUR_DIGITS_SINCE = 2005
_SCOPES = ("food", "feed", "food contact material")
_NOTHING = re.compile(r"|-+|n/?a|none|null|unknown", re.IGNORECASE)
_ESCAPED_SPACE = re.compile(r"\\[tnr]")
_SEMICOLON_OR_LINE = re.compile(r"[;\n](?![^()]{0,200}\))")


@dataclass(frozen=True, slots=True)
class IncidentFile:
    """A file's incidents. `reading` may hold open questions: call its `finish` before storing."""

    kind: FileKind
    batch: RecordBatch
    reading: Reading


def read_incident_file(data: bytes, name: str, choices: Choices | None = None) -> IncidentFile:
    """Read a CSV, XLSX, XLS or ODS file. `name` is for messages."""
    reading = read_tables(data, name, SCHEMA, choices)
    if not all(SCHEMA.fits(table.roles) for table in reading.tables):
        reading.finish()  # asks which columns to read
    records: list[Record] = []
    rejected: list[Rejection] = []
    exports = [table for table in reading.tables if table.roles >= _EXPORT_ROLES]
    for table in reading.tables:
        is_export = table in exports
        if not is_export:
            use_result_columns(table, SCHEMA)
        elif column := table.column("date"):
            reading.date_order(table, column, usual="day-first")
        rows = reading.rows(table)
        own_numbers = not is_export and _has_own_numbers(rows)
        for row in rows:
            try:
                cells = _cells(row, is_export=is_export)
                if not is_export:
                    check_is_find(cells, reading)
                record = _record(cells, is_export=is_export, own_numbers=own_numbers)
                records.append(replace(record, row=row.number))
            except InputError as error:
                rejected.append(Rejection(row.number, str(error)))
    if not records and not rejected:
        raise InputError(f"{name} has no rows below its header.")
    if len(exports) == len(reading.tables):
        return IncidentFile("rasff_window", RecordBatch(records, rejected), reading)
    notes = []
    if any("result" in table.roles for table in reading.tables):
        notes.append(
            "These rows are taken for incidents, which count as reported. If they are a lab's "
            "results, import them as observations instead."
        )
    if taken := [each for each in records if each.source == "RASFF"]:
        notes.append(
            f"References such as {taken[0].words.reference} ({len(taken):,} in all) are taken for "
            "RASFF's. If they are your own, put a letter before them."
        )
    records = _joined(records, rejected)
    return IncidentFile("own_table", RecordBatch(records, rejected, tuple(notes)), reading)


def _has_own_numbers(rows: Sequence[Row]) -> bool:
    """A team that counts 2025.001, 2025.002 never writes RASFF's four digits."""
    numbered = {row.cells.get("reference", "").upper() for row in rows}
    serials = [match[3] for text in numbered if (match := _RASFF_REFERENCE.fullmatch(text))]
    return len(serials) > 1 and all(len(each) < 4 and each.isdigit() for each in serials)


def _cells(row: Row, *, is_export: bool) -> dict[str, str]:
    """Return each role's text on one line, but for results, which keep a line for each column."""
    if row.fault:
        raise InputError(row.fault)
    if max(map(len, row.cells.values())) > MAX_CELL:
        raise InputError(f"It has a cell longer than the limit of {MAX_CELL:,} characters.")
    raw = {role: row.cells.get(role, "") for role in SCHEMA.headings}
    if is_export:
        raw["subject"] = _ESCAPED_SPACE.sub(" ", raw["subject"])
    else:
        raw["hazard"] = _SEMICOLON_OR_LINE.sub(JOIN, raw["hazard"])
    cells = {role: "" if _NOTHING.fullmatch(text) else tidy(text) for role, text in raw.items()}
    return cells | {"result": raw["result"]}


def _record(cells: dict[str, str], *, is_export: bool, own_numbers: bool) -> Record:
    date, reference = read_date(cells["date"]), cells["reference"]
    rasff = None if own_numbers else _rasff_reference(reference, None if is_export else date.year)
    if is_export and not reference:
        raise InputError("It has no reference.")
    if len(reference) > MAX_REFERENCE:
        raise InputError(f"Its reference is longer than {MAX_REFERENCE} characters.")
    words = Notification(
        date,
        reference=rasff or reference,
        # In a team's table, 'type' may as well be the type of test or of complaint.
        type=cells["type"] if is_export or cells["type"].lower() in _SCOPES else "",
        category=cells["category"],
        product=cells["product"],
        subject=cells["subject"],
        origin=cells["origin"],
        **hazard_columns(cells["hazard"]),
    )
    if not (is_export or words.subject or (words.hazards and words.product)):
        raise InputError(f"It names no {'product' if words.hazards else 'hazard'}.")
    withdrawn = is_withdrawn(cells["status"])
    if is_export or rasff:
        return Record("RASFF", words.reference.casefold(), words, withdrawn)
    return Record("own", "", words, withdrawn)


def _rasff_reference(text: str, year: int | None) -> str | None:
    """The reference, if it has RASFF's form and year, with the zeros that a number cell drops."""
    match = _RASFF_REFERENCE.fullmatch(text.upper())
    if not match:
        return None
    issued, serial = int(match[1] + match[2]), match[3]
    if year and abs(year - issued) > 1:
        return None
    digits = 4 if issued >= _FOUR_DIGITS_SINCE and serial.isdigit() else 3
    return f"{issued}.{serial.ljust(digits, '0')}"


def _joined(records: Sequence[Record], rejected: list[Rejection]) -> list[Record]:
    """Join the rows that differ only in hazard and share a reference: they are one incident."""
    joined: dict[object, Record] = {}
    for record in records:
        words = record.words
        own = words.reference.casefold(), words.product.casefold(), words.date, words.origin
        first = joined.setdefault(record.key or (own if words.reference else record.row), record)
        if first is record:
            continue
        both = dict.fromkeys(JOIN.join([first.words.hazards, words.hazards]).split(JOIN))
        if first.words.product.casefold() != words.product.casefold():
            reason = f"Row {first.row} has the same RASFF reference for another product."
            rejected.append(Rejection(record.row, reason))
        elif len(hazards := JOIN.join(filter(None, both))) > MAX_CELL:
            reason = f"Too many rows share their reference with row {first.row}."
            rejected.append(Rejection(record.row, reason))
        else:
            joined[record.key or own] = replace(
                first,
                words=replace(first.words, hazards=hazards, hazard_categories=""),
                withdrawn=record.withdrawn or first.withdrawn,
            )
    return list(joined.values())
