"""Turn the lines of one table into results, each with its sample."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from core.errors import InputError
from core.sources.lab.analytes import is_common_analyte
from core.sources.lab.columns import Layout
from core.sources.lab.facts import (
    SECTION,
    TITLE,
    Facts,
    facts_of,
    heads_other_figures,
    is_food,
    is_label_line,
    line_pairs,
    restated,
)
from core.sources.lab.headings import field_of, split_unit
from core.sources.lab.measures import Measure
from core.sources.lab.outcomes import ParsedResult, ResultCells, read_finding
from core.sources.lab.result_cells import CellReader
from core.sources.lab.sampling_plans import SamplingPlan, read_plan
from core.sources.lab.wordings import (
    comparable,
    is_result,
    is_yes_or_no,
    means,
    names_absence,
    says_nothing,
)
from core.sources.tables import Line, Reading, Rejection, Row, is_ditto, tidy
from core.sources.tables.dates import read_date
from core.sources.tables.headings import is_value
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import words

_SAMPLE_NAMES = ("food", "sample", "reference", "code")
_SUBSTANCE = frozenset(["substance", "substance description"])
_CODE = re.compile(r"\S*\d\S*|\S+ \d+|\w{1,2}")  # a sample's number, as against its name


@dataclass(frozen=True, slots=True)
class LabRow:
    """One result, with its names as the laboratory wrote them."""

    row: int
    substance: str
    description: str  # of the substance
    place: str
    written: str  # the result's own cells
    finding: ParsedResult
    date: datetime.date | None = None
    samples: int = 1
    origin: str = ""
    lot: str = ""
    reference: str = ""
    note: str = ""
    supplier: str = ""
    code: str = ""
    # A heading or a title may name anything, so these names are taken only if they are known.
    substance_is_heading: bool = False
    place_is_title: bool = False
    plan: SamplingPlan | None = None


class RowReader:
    """Reads a table from top to bottom.

    `facts` are those stated around it, and `listed` gives those of the file's other tables.
    `stated_date` reads a date that is in either of these.
    """

    def __init__(
        self,
        reading: Reading,
        layout: Layout,
        facts: Facts,
        listed: Callable[[Facts], Facts],
        stated_date: Callable[[str], datetime.date],
    ) -> None:
        self._reading, self._layout, self._table = reading, layout, layout.table
        self._facts, self._listed = facts, listed
        self._cells = CellReader(reading, layout)
        self._stated_date, self._column_date = stated_date, cache(self._read_column_date)
        self._names = [x.at for name, x in layout.columns.items() if name in _SAMPLE_NAMES]
        self._above: Facts = {}  # the last row of results
        self._fault = ""  # of every further row

    def read(self) -> Iterator[LabRow | Rejection]:
        for row in self._reading.rows(self._table):
            if reason := self._reason_to_skip(row.line):
                self._reading.skip(self._table, row.line, reason)
                continue
            try:
                yield from self._results(row)
            except InputError as error:
                yield Rejection(row.number, str(error))

    def _reason_to_skip(self, line: Line) -> str:
        """Why a line holds no sample's results, or else an empty string."""
        if kind := self._cells.limit_rows.kinds.get(line):
            return "not used" if kind == "unused" else f"read as the {kind} of the results"
        if any(
            line[at].text[-1:].isalpha() and means(line[at].text, "summary") for at in self._names
        ):
            return "a summary of other rows"
        has_result = any(is_result(line[each.value.at].text) for each in self._layout.measures)
        if has_result and (self._names or not is_label_line(line)):
            return ""
        if self._heads_other_results(line):
            self._fault = f"Row {line.number} has new headings: repeat the whole header there."
            return ""
        texts = [line[at].text for at in line.filled()]
        is_section = len(texts) == 1 and heads_other_figures(texts[0])
        if is_section or (len(texts) == 1 and means(texts[0], "group")):
            self._facts = self._facts | {SECTION: tidy(texts[0]) if is_section else ""}
            return "a heading over the rows below"
        stated, columns = facts_of(line_pairs(line)), self._layout.columns
        if not stated and len(texts) == 1 and self._may_name_food(texts[0]):
            stated = {TITLE: tidy(texts[0])}
        if stated and not stated.keys() & columns.keys():
            if not any(stated.keys() & each.facts.keys() for each in self._layout.measures):
                self._facts, self._above = restated(self._facts, stated), {}
            return "read as a description of the samples"
        if len(texts) > 1 and any(field_of(line[x.at].text) == name for name, x in columns.items()):
            self._fault = f"Row {line.number} looks like a header: put an empty row above it."
        return ""

    def _heads_other_results(self, line: Line) -> bool:
        """Whether a line of words puts other substances or foods over the columns of results."""
        if any(is_value(line[at]) for at in line.filled()):
            return False
        for measure in self._layout.measures:
            text, substance = line[measure.value.at].text, measure.facts.get("substance", "")
            # "Salmonella Agona" under "Salmonella" is a result.
            is_other = words(text)[:1] != words(substance)[:1]
            if substance and is_other and is_common_analyte(text):
                return True
            if "food" in measure.facts and is_food(text) and text != measure.facts["food"]:
                return True
        return False

    def _may_name_food(self, text: str) -> bool:
        """Whether a line with this one cell may be a heading that names the food below it."""
        across = (name for each in self._layout.measures for name in each.facts)
        if {*self._layout.columns, *across} & {"food", "code"}:
            return False
        return is_food(text) or ("food" not in self._facts and not self._names)

    def _results(self, row: Row) -> list[LabRow]:
        if fault := row.fault or self._fault:
            raise InputError(fault)
        own = self._own_cells(row.line)
        if self._layout.is_wide and self._layout.columns and not own:
            raise InputError("It names no sample, lot or food.")  # it may hold limits
        found = []
        for measure in self._layout.measures:
            if len(measure.columns) == 1 and not (
                measure.remarks or row.line[measure.value.at].text
            ):
                continue  # most cells of a pesticide screen
            facts = measure.facts | own
            if column := measure.columns.get("substance"):
                facts["substance"] = tidy(row.line[column.at].text)
            if not _CODE.fullmatch(facts.get("sample", "0")):
                facts.setdefault("food", facts["sample"])
            facts = self._facts | self._listed(self._facts | facts) | facts
            if cells := self._cells.read(row.line, measure, facts):
                found.append(self._result(row, measure, facts, cells))
        if not found:
            raise InputError("It has no result.")
        return found

    def _own_cells(self, line: Line) -> Facts:
        """The line's cells by field. A row that describes no sample continues the one above."""
        above = self._above
        own = {
            name: above.get(name, "") if is_ditto(text) else text
            for name, column in self._layout.columns.items()
            if (text := self._cells.text(column)(line[column.at]))
        }
        if label := self._cells.limit_rows.result_labels.get(line):
            own.pop(label, None)
        is_bare = own.keys() <= _SUBSTANCE and (label or not self._layout.is_wide)
        is_same_sample = "food" not in own and own.get("reference", 0) == above.get("reference")
        if is_bare or is_same_sample:
            own = {name: x for name, x in above.items() if name not in _SUBSTANCE} | own
        self._above = own
        return own

    def _result(self, row: Row, measure: Measure, facts: Facts, cells: ResultCells) -> LabRow:
        substance = split_unit(facts.get("substance", ""))[0]
        description = facts.get("substance description", "")
        place, is_title = _place(facts)
        if max(len(facts.get("substance", "")), len(place)) > MAX_NAME:
            raise InputError(f"It has a name longer than the limit of {MAX_NAME} characters.")
        if not (substance or description):
            raise InputError("It names no substance.")
        if not place:
            raise InputError("It names no food or shelf.")
        sample, note = facts.get("sample", ""), measure.columns.get("note")
        samples = _samples(facts, cells)
        if measure.value is self._layout.columns.get("positives") and cells.detected.isdecimal():
            cells = cells._replace(detected="present" if cells.detected.strip("0") else "absent")
        finding = read_finding(cells)
        if names_absence(substance) and is_yes_or_no(said := cells.result or cells.detected):
            finding = replace(finding, unclear_result=f"{substance}: {said}")
        return LabRow(
            row.number,
            substance,
            description,
            place,
            self._cells.as_written(row.line, measure, cells.unit),
            finding,
            date=self._date(facts.get("date", "")),
            samples=samples,
            origin=facts.get("origin", ""),
            lot=facts.get("lot", ""),
            reference=facts.get("reference") or (sample if sample != place else ""),
            note=tidy(row.line[note.at].text) if note else "",
            supplier=facts.get("supplier", ""),
            code=facts.get("code", ""),
            substance_is_heading="substance" not in self._layout.columns,
            place_is_title=is_title,
            plan=read_plan(plan) if (plan := self._cells.plan(row.line, measure)) else None,
        )

    def _date(self, text: str) -> datetime.date | None:
        if text and text == self._above.get("date"):
            return self._column_date(text)
        return None if says_nothing(text) else self._stated_date(text)

    def _read_column_date(self, text: str) -> datetime.date | None:
        order = self._reading.date_order(self._table, self._layout.columns["date"])
        return None if says_nothing(text) else read_date(text, order)


def _place(facts: Facts) -> tuple[str, bool]:
    """The words that name the food, and whether they are only a title or a sample's number."""
    place, title = facts.get("food", ""), facts.get(TITLE, "")
    if place and is_food(title) and list(facts).index(TITLE) > list(facts).index("food"):
        return f"{place} or {title}", True  # a heading below "Product: ..." names another food
    if named := place or facts.get("code", ""):
        return named, False
    return title if is_food(title) else facts.get("sample") or title, True


def _samples(facts: Facts, cells: ResultCells) -> int:
    if "samples" not in facts:
        return 1
    samples = comparable(facts["samples"])
    if not (samples.isdecimal() and len(samples) < 10):
        raise InputError(f"The number of samples, “{samples[:40]}”, is not a whole number.")
    found = comparable(facts.get("positives") or cells.detected)
    if found.isdecimal() and found not in ("0", samples):
        raise InputError(
            f"It has {found[:10]} positive of {samples}: give a row for the samples that were "
            "present, and one for those that were absent."
        )
    return int(samples)
