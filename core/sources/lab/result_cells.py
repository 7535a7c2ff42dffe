"""Gather the cells that bear on one result: from its row, its headings and rows of limits."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from core.sources.lab.columns import Layout
from core.sources.lab.facts import LISTED_LIMIT, SECTION, Facts
from core.sources.lab.headings import VALUE_FIELDS, split_unit
from core.sources.lab.legends import read_legend
from core.sources.lab.limit_rows import LimitRows
from core.sources.lab.measures import Measure
from core.sources.lab.outcomes import Remark, ResultCells
from core.sources.lab.sampling_plans import stated_plan
from core.sources.lab.schema import NUMBER_FIELDS
from core.sources.lab.tick_columns import ticked_words
from core.sources.lab.wordings import means, read_result, says_nothing, warning_in
from core.sources.tables import Cell, Column, Line, Reading, plain_numbers, tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.units import read_unit


class CellReader:
    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._reading, self._layout = reading, layout
        self._is_wide = layout.is_wide
        self.limit_rows = LimitRows(reading, layout)
        self._odd_names = _odd_names(layout) if self._is_wide else set()
        self._controls = _control_names(layout)
        self.text = cache(self._text_reader)
        lines, table = layout.table.lines, layout.table
        results = {line[each.value.at].text for each in layout.measures for line in lines}
        self._legend = read_legend(reading, table, results)

    def read(self, line: Line, measure: Measure, facts: Facts) -> ResultCells | None:
        """The cells of one result, or None if the test was not made, as an empty cell says."""
        cells = {name: self.text(x)(line[x.at]) for name, x in measure.columns.items()}
        cells |= {name: self._legend.read(cells[name]) for name in VALUE_FIELDS if name in cells}
        values = [text for name in VALUE_FIELDS if (text := cells.get(name))]
        remarks = [
            Remark(x.heading or x.name, x.role, text[:MAX_NAME], x in measure.shared)
            for x in measure.remarks
            if (text := ticked_words(x.heading, self.text(x)(line[x.at])))
            and not says_nothing(text)
        ]
        if len(self._layout.measures) > 1 and all(means(text, "untested") for text in values):
            values = []
        if not (values or any(map(_may_be_the_result, remarks))):
            return None

        stated, units = self.limit_rows.cells_for(line, measure, facts)
        for name, cell in stated.items():
            cells[name] = cells.get(name) or self.text(measure.value)(cell)
        if "flag" in stated and not says_nothing(cells["flag"]):
            remarks.append(Remark("Flag", "flag", cells["flag"]))
        said = read_result(values[0]) if values and self._legend.doubts_levels else None
        if said and said.level:
            doubt = f"{values[0]}, given the table's note"
            remarks.append(Remark(facts.get("substance", "Level"), "flag", doubt))
        sample = facts.get("reference") or facts.get("sample", "")
        if section := facts.get(SECTION):
            remarks.append(Remark("Under", "flag", section, shared=True))
        if odd := next((x for x in (sample, facts.get("lot")) if x in self._odd_names), None):
            remarks.append(Remark("Sample", "flag", odd, shared=True))
        if sample in self._controls:
            remarks.append(Remark("Sample", "status", "a quality control"))
        elif len(name := sample.rstrip("0123456789 -")) > 2 and means(name, "void"):  # "Blank 2"
            remarks.append(Remark("Sample", "status", sample))

        units |= {
            name: x for name, column in measure.columns.items() if (x := self._layout.units[column])
        }
        headed = (
            units.get("level") or units.get("result") or split_unit(facts.get("substance", ""))[1]
        )
        # One column of units cannot be right for substances whose headings give their own.
        is_shared = self._is_wide and measure.columns.get("unit") in measure.shared
        unit = (headed if is_shared else "") or cells.get("unit") or headed
        # A limit above the table is for one substance, and so is one in a heading.
        is_general = self._is_wide or "substance" in self._layout.columns
        around = measure.facts.get("limit") or ("" if is_general else facts.get("limit", ""))
        number, verdict = self.text(measure.value), measure.columns.get("verdict")
        unit = unit or facts.get("unit", "")
        if self._legend.basis and (known := read_unit(unit)) and not known.basis:
            unit = f"{unit} {self._legend.basis}"
        if plan := self.plan(line, measure):
            cells["limit"] = plan["M"]
        return ResultCells(
            result=cells.get("result", ""),
            level=cells.get("level", ""),
            detected=cells.get("detected", ""),
            unit=unit,
            limit=cells.get("limit") or number(Cell(around)) or facts.get(LISTED_LIMIT, ""),
            limit_unit=cells.get("limit unit") or units.get("limit", ""),
            loq=cells.get("loq") or number(Cell(facts.get("loq", ""))),
            loq_unit=units.get("loq") or units.get("lod", ""),
            lod=cells.get("lod", ""),
            verdict=cells.get("verdict", ""),
            verdict_heading=verdict.heading if verdict else "Verdict",
            shared_verdict=verdict in measure.shared if verdict else not self._is_wide,
            remarks=tuple(remarks),
        )

    def plan(self, line: Line, measure: Measure) -> dict[str, str]:
        """The cells n, c, m and M of a sampling plan, if there is one. Without M, m stands in."""
        cells = {name: self.text(x)(line[x.at]) for name, x in self._layout.plan.items()}
        if not cells and (column := measure.columns.get("limit")):
            cells = stated_plan(self.text(column)(line[column.at]))
        return cells | {"M": cells["m"]} if cells and says_nothing(cells["M"]) else cells

    def as_written(self, line: Line, measure: Measure, unit: str) -> str:
        """The result in the lab's own words."""
        columns = (measure.columns[x] for x in ("flag", *VALUE_FIELDS) if x in measure.columns)
        return tidy(" ".join([*(line[x.at].text[:MAX_NAME] for x in columns), unit]))

    def _text_reader(self, column: Column) -> Callable[[Cell], str]:
        """A function from a cell of this column to its text, with decimal points in numbers."""
        if column.role in NUMBER_FIELDS:
            mark = self._reading.decimal_mark(self._layout.table, column)
            return cache(lambda cell: tidy(plain_numbers(cell, mark)))
        return cache(lambda cell: tidy(cell.text))


def _odd_names(layout: Layout) -> set[str]:
    """Words among a table's sample or lot numbers. They may label a row of some other figures."""
    odd: set[str] = set()
    for name in ("reference", "lot", *(["sample"] if "food" in layout.columns else [])):
        if column := layout.columns.get(name):
            texts = {line[column.at].text for line in layout.table.lines}
            worded = {x for x in texts if len(x) > 3 and not any(map(str.isdigit, x))}
            odd |= worded if any(any(map(str.isdigit, x)) for x in texts) else set()
    return odd


def _control_names(layout: Layout) -> set[str]:
    """Sample numbers such as "QC-1" or "CRM T04312", unless most of the table's are like that."""
    if not (column := layout.columns.get("reference") or layout.columns.get("sample")):
        return set()
    names = {tidy(line[column.at].text) for line in layout.table.lines} - {""}
    starts = {name: re.split(r"[\W\d_]", name, maxsplit=1)[0].casefold() for name in names}
    counts = Counter(starts.values())
    rare = {x for x, count in counts.items() if 2 * count <= len(names) and means(x, "control")}
    return {name for name, start in starts.items() if start in rare}


def _may_be_the_result(remark: Remark) -> bool:
    """Some labs leave the result empty, and write "ND" or "LOQ" as its flag or type."""
    is_doubt = remark.field == "status" and warning_in(remark.text) == "doubt"
    return not remark.shared and (remark.field == "flag" or is_doubt)
