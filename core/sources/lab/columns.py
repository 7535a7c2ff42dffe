"""Which columns of a laboratory's table hold what."""

import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain

from core.errors import InputError
from core.sources.incidents import incident_files
from core.sources.lab.flags import purpose, tells
from core.sources.lab.wordings import meaning, read_result
from core.sources.tables.reader import Table, parse_table, tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import entries, read_table, words

MAX_RESULTS = 100_000
SIGNS = frozenset({"<", "<=", "\u2264", ">", ">=", "\u2265"})
_UNITS = ("mg/kg", "µg/kg", "ug/kg", "ng/g", "mg/l", "µg/l", "ug/l", "ppm", "ppb", "cfu/g")
_UNIT_IN_HEADING = re.compile(
    rf"[ ,]*(?:in )?[(\[]?({'|'.join(_UNITS)}|%|(?<=[(\[])\w+/\w{{1,4}})[)\]]?$", re.IGNORECASE
)
_OF_INCIDENTS = ("hazard", "hazards", "subject")

HEADINGS = {
    row["field"]: entries(row["headings"]) for row in read_table("lab_headings.csv", __file__)
}
for _field in ("result", "level"):
    HEADINGS[_field] += [f"{name} {u}" for name in (_field, *HEADINGS[_field]) for u in _UNITS]


@dataclass(frozen=True, slots=True)
class Layout:
    table: Table
    wide: list[int]  # the columns that are each a substance: none, if a column names them
    signs: list[int]  # '<' goes by many headings, and to miss it would turn a limit into a find
    # The columns that can overturn a result: under a substance's column, or under None for any.
    beside: Mapping[int | None, list[int]]

    def heading(self, at: int) -> str:
        return tidy(self.table.header.cells[at])

    @property
    def columns(self) -> Mapping[str, int]:
        others = chain(self.wide, self.signs, *self.beside.values())
        return {**self.table.columns, **{f"#{at}": at for at in others}}


def is_lab_results(data: bytes, name: str) -> bool:
    """A table that could be one of incidents is one, unless it shows what only a lab reports."""
    try:
        layout = lab_layout(data, name)
        columns = parse_table(data, name, incident_files.HEADINGS).columns.keys()
    except InputError:
        return False
    if not ({"date", "subject"} <= columns or {"date", "hazard", "product"} <= columns):
        return True
    table = layout.table
    if layout.wide or any(" ".join(words(cell)) in _OF_INCIDENTS for cell in table.header.cells):
        return False
    numbered = "reference" in table.columns and "reference" not in columns  # as by 'Sample ID'
    if numbered or layout.signs or {"limit", "detected"} & set(map(purpose, table.header.cells)):
        return True
    results = table.rows({x: table.columns[x] for x in ("result", "level") if x in table.columns})
    outcomes = map(read_result, {cell for row in results for cell in row.cells.values()})
    return any(outcome and not outcome.present for outcome in outcomes)


def lab_layout(data: bytes, name: str) -> Layout:
    table = _table(data, name)
    fields, headings = table.columns.keys(), list(map(tidy, table.header.cells))
    named, measured = fields & {"substance", "substance description"}, fields & {"result", "level"}
    others = _others(table)
    wide = [
        at
        for at, cells in others.items()
        if not (named or measured or at in table.columns.values())
        and headings[at]
        and not purpose(headings[at])
        and any(read_result(cell) or meaning(cell) == "doubt" for cell in cells)
    ]
    missing = ["“substance”"] * (not named and not wide) + ["“food”"] * ("place" not in fields)
    if missing := missing + ["“result”"] * (not measured and not wide):
        raise InputError(
            f"{name} has no column headed {' or '.join(missing)}: give a table with the columns "
            "substance, food, result and date, or with food, date and a column for each substance."
        )
    if not table.lines:
        raise InputError(f"{name} has no rows below its header.")
    others = {at: x for at, x in others.items() if at not in wide}
    signs = [at for at, x in others.items() if x & SIGNS and purpose(headings[at]) != "target"]
    telling = [at for at, x in others.items() if any(tells(headings[at], cell) for cell in x)]
    return Layout(table, wide, signs, _owned(telling, wide, headings) if wide else {None: telling})


@lru_cache(maxsize=4096)
def split_unit(heading: str) -> tuple[str, str]:
    heading = tidy(unicodedata.normalize("NFKC", heading[:MAX_NAME]))
    match = _UNIT_IN_HEADING.search(heading)
    return (heading[: match.start()], match[1]) if match else (heading, "")


def _owned(telling: list[int], wide: list[int], headings: list[str]) -> dict[int | None, list[int]]:
    """'Lead LOQ' is about lead, and each of several 'Flag' about the substance before it."""
    owners = {tuple(words(split_unit(headings[at])[0])): at for at in wide}
    counts = Counter(headings)
    beside: dict[int | None, list[int]] = {}
    for at in telling:
        named = words(split_unit(headings[at])[0])
        if not purpose(headings[at]) and "status" not in map(meaning, named):
            continue  # a substance that is only ever 'not tested' says nothing of the others
        before = bisect(wide, at) if counts[headings[at]] > 1 else 0
        owner = wide[before - 1] if before else owners.get(tuple(named[:-1]))
        beside.setdefault(owner, []).append(at)
    return beside


def _table(data: bytes, name: str) -> Table:
    """Headings match in either number, but “Sample” names one where “Samples” counts them."""
    table = parse_table(data, name, HEADINGS, MAX_RESULTS)
    columns = dict(table.columns)
    if "samples" in columns and words(table.header.cells[columns["samples"]]) == ["sample"]:
        columns.setdefault("reference", columns.pop("samples"))
    if "result" in columns and meaning(table.header.cells[columns["result"]]) == "present":
        columns.setdefault("positives", columns["result"])  # “Detected” may count samples too
    return replace(table, columns=columns)


def _others(table: Table) -> dict[int, set[str]]:
    """What each column holds that may say anything: most have no recognised heading."""
    read = {at for field, at in table.columns.items() if field not in ("note", "positives")}
    found: dict[int, set[str]] = {
        at: set() for at in range(len(table.header.cells)) if at not in read
    }
    for line in table.lines:
        for at, cell in enumerate(line.cells):
            if at in found:
                found[at].add(cell.strip())
    return found
