"""A laboratory's table of results: a row for each result, or a column for each substance."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.errors import InputError
from core.sources.lab.columns import MAX_RESULTS, SIGNS, Layout, lab_layout, split_unit
from core.sources.lab.flags import overruling, tells
from core.sources.lab.wordings import EITHER, decimal_mark, essence, meaning
from core.sources.tables.dates import Order, date_order, read_date
from core.sources.tables.reader import Rejection, Row, tidy
from core.vocabulary.query import MAX_NAME

Cells = Mapping[str, str]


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
    flag: str  # words from beside the result that overturn it, or put it in doubt


@dataclass(frozen=True, slots=True)
class LabFile:
    rows: list[LabRow]
    rejected: list[Rejection]
    notes: list[str]
    decimal: str  # the decimal mark, if the numbers show it
    wide: bool  # the substances are headings


class _Measure(NamedTuple):
    substance: str
    result: str
    level: str
    unit: str
    flag: str


def read_lab_file(data: bytes, name: str, dates: Order | None = None) -> LabFile:
    layout = lab_layout(data, name)
    table, columns = layout.table, layout.columns
    if "recorded by" in columns:
        raise InputError(
            f"{name} is a download of observations that are already recorded. To move a workspace, "
            "use `foodrisk export`."
        )
    rows = table.rows(columns)
    order = dates or date_order((tidy(row.cells.get("date")) for row in rows), None)
    decimal = _decimal(rows, layout)
    read: list[LabRow] = []
    rejected = []
    stated: dict[str, Cells] = {}  # a row of limits or of units holds for those below it
    for row in rows:
        if kind := _states(row, layout):
            stated[kind] = row.cells
            continue
        try:
            read += _results(row, layout, order, decimal, stated)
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
    return LabFile(read, rejected, notes, decimal, bool(layout.wide))


def fingerprints(file: LabFile) -> Iterator[tuple[tuple[object, ...], tuple[object, ...]]]:
    """For each row, what tells its result from any other, and its sample if that is certain.

    They come from the file's words alone, so neither the vocabulary nor an answer changes them.
    """
    alike: Counter[tuple[object, ...]] = Counter()
    for row in file.rows:
        # Many files count their samples from 1, so a number alone does not name one.
        named = row.reference, row.lot, row.substance or row.description, row.place
        sample = row.date, *map(essence, named)
        figures = (essence(text, file.decimal) for text in (row.result, row.level, row.flag))
        result = *sample, *figures, *map(essence, (row.unit, row.origin)), row.samples
        alike[result] += 1  # two samples can give one result, so the second such row is another
        yield (*result, alike[result]), sample if row.reference and (row.date or row.lot) else ()


def _decimal(rows: Sequence[Row], layout: Layout) -> str:
    """A workbook's number cells are read with a point, whatever its typed cells have."""
    if not layout.table.separator:
        return ""
    fields = ["result", "level", *(f"#{at}" for at in layout.wide)]
    shown = decimal_mark(row.cells.get(field, "") for row in rows for field in fields)
    return shown or EITHER * (layout.table.separator == ";")


def _states(row: Row, layout: Layout) -> str:
    if not layout.wide:
        return ""
    labels = (cell for field, cell in row.cells.items() if field in ("place", "date", "reference"))
    kinds = (meaning(split_unit(label)[0]) for label in labels)
    return next((kind for kind in kinds if kind in ("limit", "unit")), "")


def _results(
    row: Row, layout: Layout, order: Order, decimal: str, stated: Mapping[str, Cells]
) -> list[LabRow]:
    if row.fault:
        raise InputError(row.fault)
    cells = {field: tidy(text) for field, text in row.cells.items()}
    if any(len(cells.get(field, "")) > MAX_NAME for field in ("substance", "place")):
        raise InputError(f"It has a name longer than the limit of {MAX_NAME} characters.")
    found = _wide(cells, layout, decimal, stated) if layout.wide else _long(cells, layout, decimal)
    if not (measures := list(found)):
        raise InputError("It has no result.")
    if not cells["place"]:
        raise InputError("It names no food or shelf.")
    samples = _samples(cells)
    date = read_date(cells["date"], order) if "date" in cells else None
    description = cells.get("substance description", "")
    origin, lot, reference, note = (
        cells.get(field, "") for field in ("origin", "lot", "reference", "note")
    )
    about = date, samples, origin, lot, reference, note
    return [
        LabRow(row.number, name, description, cells["place"], result, level, unit, *about, flag)
        for name, result, level, unit, flag in measures
    ]


def _samples(cells: Cells) -> int:
    samples = essence(cells.get("samples") or "1")
    if not (samples.isdecimal() and len(samples) < 10):
        raise InputError(f"The number of samples, “{samples[:40]}”, is not a whole number.")
    found = essence(cells.get("positives", ""))
    if "samples" in cells and found.isdecimal() and found not in ("0", samples):
        raise InputError(
            f"It has {found[:10]} positive of {samples}: give a row for the samples that were "
            "present, and one for those that were absent."
        )
    return int(samples)


def _long(cells: Cells, layout: Layout, decimal: str) -> Iterator[_Measure]:
    if not (cells.get("substance") or cells.get("substance description")):
        raise InputError("It names no substance.")
    result, level = cells.get("result", ""), cells.get("level", "")
    if not (result or level):
        return
    sign = _sign(cells, layout)
    if level:
        level = f"{sign} {level}".strip()
    else:
        result = f"{sign} {result}".strip()
    columns = layout.table.columns
    substance, unit = split_unit(cells.get("substance", ""))
    headed = split_unit(layout.heading(columns.get("level", columns.get("result", 0))))[1]
    decisive = level if level and (not result or meaning(result) == "verdict") else result
    flag = overruling(decisive, _beside(cells, layout, None), decimal)
    unit = cells.get("unit") or unit or headed
    yield _Measure(substance, result or level, level if result else "", unit, flag)


def _wide(
    cells: Cells, layout: Layout, decimal: str, stated: Mapping[str, Cells]
) -> Iterator[_Measure]:
    """An empty cell is a test that was not made."""
    if _sign(cells, layout):
        raise InputError("A “<” or “>” stands in a column of its own: write it beside its number.")
    shared = _beside(cells, layout, None)
    for at in layout.wide:
        if not (result := cells[f"#{at}"]):
            continue
        substance, unit = split_unit(layout.table.header.cells[at])
        limit = [("LOQ", stated["limit"][f"#{at}"])] if "limit" in stated else []
        flag = overruling(result, [*_beside(cells, layout, at), *limit], decimal)
        if not flag and (flag := overruling(result, shared, decimal)):
            flag = f"{substance}, {flag}"  # it may be meant for another column
        unit = unit or cells.get("unit") or tidy(stated.get("unit", {}).get(f"#{at}"))
        yield _Measure(substance, result, "", unit, flag)


def _beside(cells: Cells, layout: Layout, owner: int | None) -> list[tuple[str, str]]:
    pairs = ((layout.heading(at), cells[f"#{at}"]) for at in layout.beside.get(owner, ()))
    return [(heading, cell[:MAX_NAME]) for heading, cell in pairs if tells(heading, cell)]


def _sign(cells: Cells, layout: Layout) -> str:
    return next((cells[f"#{at}"] for at in layout.signs if cells[f"#{at}"] in SIGNS), "")
