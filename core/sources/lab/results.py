"""Read a laboratory's file of results, whatever its layout."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, cast

from core.errors import InputError
from core.sources.lab.analytes import is_common_analyte
from core.sources.lab.columns import Layout
from core.sources.lab.facts import is_food
from core.sources.lab.headings import VALUE_FIELDS, read_heading
from core.sources.lab.item_codes import find_item_codes
from core.sources.lab.measures import Measure
from core.sources.lab.rows import LabRow, RowReader
from core.sources.lab.sampling_plans import judge_units
from core.sources.lab.schema import MAX_RESULTS, SCHEMA
from core.sources.lab.surroundings import find_lab_tables
from core.sources.lab.wordings import is_non_detect
from core.sources.tables import Account, Choices, Reading, Rejection, read_tables
from core.sources.tables.dates import Order, order_evidence, read_date
from core.sources.tables.files import MAX_ROWS

_ORDERS = {"day-first": "Day first", "month-first": "Month first"}


@dataclass(frozen=True, slots=True)
class LabFile:
    rows: list[LabRow]
    rejected: list[Rejection]
    account: Account
    remembered: Mapping[str, str]  # what was answered for earlier files of this layout


def read_lab_file(
    data: bytes,
    name: str,
    choices: Choices | None = None,
    is_item_code: Callable[[str], bool] | None = None,
) -> LabFile:
    """Read every table of results in a CSV file or workbook. `name` is for messages.

    With `is_item_code`, a column of the team's item codes is recognised under any heading.
    Raises OpenQuestionsError if the user must first say how to read a column, and InputError if
    the file holds no results. Unclear words in a row are left in its `finding`, to be asked about.
    """
    reading = read_tables(data, name, SCHEMA, choices)
    if any("recorded by" in table.roles for table in reading.tables):
        raise InputError(
            f"{name} is a download of observations that are already recorded. To move a workspace, "
            "use `foodrisk export`."
        )
    if is_item_code:
        for table in reading.tables:
            find_item_codes(table, is_item_code)
    found = find_lab_tables(reading)
    too_many = InputError(f"{name} has more than the limit of {MAX_RESULTS:,} results.")
    # Rows of limits are among these cells, so the exact number is checked below.
    if sum(_count_cells(layout) for layout, _ in found.tables) > 2 * MAX_RESULTS:
        raise too_many
    above = [each.value.text for table in reading.tables for each in table.properties]
    stated_date = cache(partial(_stated_date, reading, order_evidence([*found.dates, *above])[0]))
    rows: list[LabRow] = []
    rejected: list[Rejection] = []
    for layout, facts in found.tables:
        for each in RowReader(reading, layout, facts, found.listed_facts, stated_date).read():
            if isinstance(each, Rejection):
                rejected.append(each)
            else:
                rows.append(each)
            if len(rows) > MAX_RESULTS:
                raise too_many
    if undated := sum(row.date is None for row in rows):
        share = "The results" if undated == len(rows) else f"{undated:,} of the results"
        reading.note(f"{share} have no date, so the day of the import stands in.")
    account = reading.finish()
    if not rows:
        _explain_no_results(reading, rejected, has_tables=bool(found.tables))
    recall = reading.choices.recall
    return LabFile(_by_plans(rows), rejected, account, recall(account.layout) if recall else {})


def _by_plans(rows: list[LabRow]) -> list[LabRow]:
    """Judge the units of each lot together, where the file gives a sampling plan."""
    lots: dict[object, list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        if row.plan:
            lot = row.lot or row.reference or row.row
            lots[row.substance, row.place, lot, row.date, row.plan].append(at)
    for positions in lots.values():
        plan = rows[positions[0]].plan
        assert plan
        judged = judge_units(plan, [rows[at].finding for at in positions])
        for at, finding in zip(positions, judged, strict=True):
            rows[at] = replace(rows[at], finding=finding)
    return rows


def contents_of(
    data: bytes, name: str, choices: Choices | None = None
) -> Literal["results", "limits", "other"]:
    """Tell a table of a lab's results from one that has limits and no results, or neither."""
    choices = choices or Choices()
    columns = {x: role for x, role in choices.columns.items() if role in ("", *SCHEMA.headings)}
    try:
        schema = replace(SCHEMA, max_rows=MAX_ROWS)  # a longer file is still no list of incidents
        reading = read_tables(data, name, schema, replace(choices, columns=columns))
    except InputError:
        return "other"
    layouts = [layout for layout, _ in find_lab_tables(reading).tables]
    if any(_holds_results(layout, each) for layout in layouts for each in layout.measures):
        return "results"
    fields = ({read_heading(x.heading).field for x in table.columns} for table in reading.tables)
    return "limits" if any(each >= {"substance", "limit"} for each in fields) else "other"


def _count_cells(layout: Layout) -> int:
    positions = [each.value.at for each in layout.measures]
    return sum(bool(line[at].text) for line in layout.table.lines for at in positions)


def _holds_results(layout: Layout, measure: Measure) -> bool:
    """Whether a column shows that it holds results, and not some other numbers."""
    column = measure.value
    cells = (line[column.at].text for line in layout.table.lines[:1000])
    return bool(
        column.chosen
        or column is layout.columns.get("positives")
        or layout.units[column]
        or measure.columns.keys() & {"unit", "limit", "loq", "lod"}
        or any(read_heading(part).field in VALUE_FIELDS for part in column.parts)
        or is_common_analyte(measure.facts.get("substance", ""))
        or is_food(measure.facts.get("food", ""))
        or any(text.startswith("<") or is_non_detect(text) for text in cells)
    )


def _stated_date(reading: Reading, proved: set[Order], text: str) -> datetime.date:
    """Read a date from outside a table's columns. `proved` are the orders that such dates show."""
    own, is_ambiguous = order_evidence([text])
    shown = own or proved
    order = reading.choices.dates or (next(iter(shown)) if len(shown) == 1 else None)
    if is_ambiguous and not order and "." not in text[:6]:  # nobody writes 04.17.2025
        question = f"The date {text[:40]} could be day first or month first. Which is it?"
        order = cast("Order | None", reading.ask("dates", question, _ORDERS))
    return read_date(text, order or "day-first")


def _explain_no_results(reading: Reading, rejected: list[Rejection], *, has_tables: bool) -> None:
    """Raise an error if a whole column is missing. Otherwise each row gives its own reason."""
    if not any(table.lines for table in reading.tables):
        raise InputError(f"{reading.name} has no rows below its header.")
    reasons = {each.reason for each in rejected}
    for missing, is_missing in (
        ("result", not has_tables),
        ("food", reasons == {"It names no food or shelf."}),
        ("substance", reasons == {"It names no substance."}),
    ):
        if is_missing:
            raise InputError(
                f"{reading.name} has no column headed “{missing}”: give a table with the columns "
                "substance, food, result and date, or with food, date and a column for each "
                "substance."
            )
