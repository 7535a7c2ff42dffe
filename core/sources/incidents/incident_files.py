"""RASFF Window's exports, and a team's own table of incidents."""

import hashlib
import re
from collections import Counter
from dataclasses import replace
from typing import Literal

from core.errors import InputError
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN, Record, RecordBatch, hazard_columns, is_withdrawn
from core.sources.lab.wordings import meaning, read_result
from core.sources.tables.dates import Order, date_order, read_date
from core.sources.tables.reader import Rejection, Row, Table, parse_table, tidy

FileKind = Literal["rasff_window", "own_table"]

MAX_ROWS = 100_000
MAX_CELL = 5_000
MAX_REFERENCE = 100

HEADINGS = {
    "reference": ("ref", "reference number", "incident id", "id", "case number", "case"),
    "date": ("incident date", "notification date", "date reported", "report date", "sample date"),
    "hazard": ("substance", "contaminant", "adulterant", "analyte", "finding"),
    "product": ("product name", "food", "raw material", "material", "commodity", "ingredient"),
    "subject": ("title", "description", "summary"),
    "origin": ("country of origin", "origin country", "country"),
    "category": ("product category",),
    "type": (),
    "status": (),
    "result": ("outcome",),
    "notifying country": (),
}

# A spreadsheet takes a reference for a number, and may write it as 2.024,123.
_RASFF_REFERENCE = re.compile(r"'?([12])[.,' ]?([09]\d\d)[.,](\d{1,5}|[A-Z]{3})")
_FOUR_DIGITS_SINCE = 2005
_SCOPES = ("food", "feed", "food contact material")
_NOTHING = re.compile(r"|-+|n/?a|none|null|unknown", re.IGNORECASE)
_NOT_FOUND = re.compile(
    r"(?:absent|negative|undetected|(?:not|none|no .*) (?:detected|found|present))\b.*"
    r"|[^*,;]* (?:not (?:detected|found)|negative)"
    r"|n\.?d\.?|neg\.?|pass(?:ed)?|ok|compliant|conform(?:s|ing)?|satisfactory"
    r"|(?:<|below (?:the )?(?=lo[dq]|limit|mrl)).*|0(?:[.,]0+)?",
    re.IGNORECASE,
)
_NOTHING_FOUND = "Nothing was found, so it is no incident: record it as an observation."
_ESCAPED_SPACE = re.compile(r"\\[tnr]")
_SEMICOLON_OR_LINE = re.compile(r"[;\n](?![^()]{0,200}\))")


def read_incident_file(
    data: bytes, name: str, dates: Order | None = None
) -> tuple[FileKind, RecordBatch]:
    table = parse_table(data, name, HEADINGS, MAX_ROWS)
    is_export = {"reference", "subject", "notifying country"} <= table.columns.keys()
    _check_columns(table, name)
    rows = table.rows()
    written = (tidy(row.cells["date"]) for row in rows)
    order = dates or date_order(written, "day-first" if is_export else None)

    # A team that counts 2025.001, 2025.002 never writes RASFF's four digits.
    numbered = {row.cells.get("reference", "").upper() for row in rows}
    serials = [match[3] for text in numbered if (match := _RASFF_REFERENCE.fullmatch(text))]
    own_numbers = len(serials) > 1 and all(len(each) < 4 and each.isdigit() for each in serials)

    records: list[Record] = []
    rejected = []
    first: dict[str, tuple[int, int]] = {}  # own reference -> its place in `records`, and its row
    alike: Counter[str] = Counter()
    for row in rows:
        try:
            record = _record(row, order, is_export=is_export, own_numbers=own_numbers)
            if not record.words.reference:
                # Two lots can fail alike on one day, so the second such row is a second incident.
                alike[record.key] += 1
                record = replace(record, key=f"{record.key}-{alike[record.key]}")
            elif not is_export:
                at, number = first.setdefault(record.key, (len(records), row.number))
                if at < len(records):
                    records[at] = _joined(records[at], record, number)
                    continue
            records.append(record)
        except InputError as error:
            rejected.append(Rejection(row.number, str(error)))

    notes = [f"The sheet “{sheet}” was not read: import it apart." for sheet in table.other_sheets]
    if order == "month-first":
        notes.append("Dates were read month first.")
    if not is_export and (
        "result" in table.columns or any(each.reason == _NOTHING_FOUND for each in rejected)
    ):
        notes.append(
            "These rows are taken for incidents, which count as reported. If they are a lab's "
            "results, import them instead with --observations or on the Observations page."
        )
    if not is_export and (taken := [each for each in records if each.source == "RASFF"]):
        notes.append(
            f"References such as {taken[0].words.reference} ({len(taken):,} in all) are taken for "
            "RASFF's. If they are your own, put a letter before them."
        )
    return "rasff_window" if is_export else "own_table", RecordBatch(
        records, rejected, tuple(notes)
    )


def _check_columns(table: Table, name: str) -> None:
    needed = ["date"] if "subject" in table.columns else ["date", "hazard", "product"]
    if missing := [f"“{field}”" for field in needed if field not in table.columns]:
        raise InputError(
            f"{name} has no column headed {' or '.join(missing)}: give a RASFF Window export, or "
            "a table with the columns date, hazard and product."
        )
    if not table.lines:
        raise InputError(f"{name} has no rows below its header.")


def _record(row: Row, order: Order, *, is_export: bool, own_numbers: bool) -> Record:
    if row.fault:
        raise InputError(row.fault)
    if max(map(len, row.cells.values())) > MAX_CELL:
        raise InputError(f"It has a cell longer than the limit of {MAX_CELL:,} characters.")
    raw = {field: row.cells.get(field, "") for field in HEADINGS}
    if is_export:
        raw["subject"] = _ESCAPED_SPACE.sub(" ", raw["subject"])
    else:
        raw["hazard"] = _SEMICOLON_OR_LINE.sub(JOIN, raw["hazard"])
    raw = {field: "" if _NOTHING.fullmatch(text) else text for field, text in raw.items()}
    cells = {field: tidy(text) for field, text in raw.items()}

    date = read_date(cells["date"], order)
    rasff = _rasff_reference(cells["reference"], None if is_export else date.year)
    if own_numbers and not is_export:
        rasff = None
    if is_export and not cells["reference"]:
        raise InputError("It has no reference.")
    if len(cells["reference"]) > MAX_REFERENCE:
        raise InputError(f"Its reference is longer than {MAX_REFERENCE} characters.")
    said = cells["result"], cells["hazard"] * (not is_export)
    outcome = read_result(cells["result"])
    if any(_NOT_FOUND.fullmatch(text) for text in said) or (outcome and not outcome.present):
        raise InputError(_NOTHING_FOUND)
    if meaning(cells["result"]) == "void":
        raise InputError(f"Its result, “{cells['result']}”, is no find.")
    words = Notification(
        date,
        reference=rasff or cells["reference"],
        # In a team's table, 'type' may as well be the type of test or of complaint.
        type=cells["type"] if is_export or cells["type"].lower() in _SCOPES else "",
        category=cells["category"],
        product=cells["product"],
        subject=cells["subject"],
        origin=cells["origin"],
        **hazard_columns(raw["hazard"]),
    )
    if not (is_export or words.subject or (words.hazards and words.product)):
        raise InputError(f"It names no {'product' if words.hazards else 'hazard'}.")
    key = words.reference.casefold() or _fingerprint(words)
    withdrawn = is_withdrawn(cells["status"])
    return Record("RASFF" if is_export or rasff else "own", key, words, withdrawn, row.number)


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


def _fingerprint(words: Notification) -> str:
    parts = (str(words.date), words.product, words.hazards, words.subject, words.origin)
    return hashlib.sha256("\n".join(parts).casefold().encode()).hexdigest()[:24]


def _joined(first: Record, later: Record, row: int) -> Record:
    """A laboratory's table has a row for each hazard found in one sample."""
    if first.words.product.casefold() != later.words.product.casefold():
        raise InputError(f"Row {row} has the same reference for another product.")
    hazards = dict.fromkeys(JOIN.join([first.words.hazards, later.words.hazards]).split(JOIN))
    if len(joined := JOIN.join(filter(None, hazards))) > MAX_CELL:
        raise InputError(f"Too many rows share their reference with row {row}.")
    words = replace(first.words, hazards=joined, hazard_categories="")
    return replace(first, words=words, withdrawn=later.withdrawn or first.withdrawn)
