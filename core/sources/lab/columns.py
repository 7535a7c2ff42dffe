"""The layout of a lab's table: what each of its columns holds.

A long table has a row for each result. A wide one has a row for each sample and a column for each
substance, and a transposed one has a row for each substance and a column for each sample.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from core.sources.lab.analytes import analyte_key, is_common_analyte
from core.sources.lab.attributes import attach_attributes
from core.sources.lab.facts import Facts, is_food
from core.sources.lab.headings import (
    SAMPLE_FIELDS,
    VALUE_FIELDS,
    Heading,
    field_of,
    has_limit_word,
    read_heading,
    split_unit,
)
from core.sources.lab.measures import (
    Measure,
    ask_field,
    long_measures,
    numbered_measures,
    wide_measures,
)
from core.sources.lab.sampling_plans import plan_columns, unit_columns
from core.sources.lab.tick_columns import is_tick_column
from core.sources.lab.wordings import (
    SIGNS,
    is_non_detect,
    is_result,
    is_yes_or_no,
    meaning,
    means,
    mentions_result,
    read_result,
    says_nothing,
)
from core.sources.tables import Column, Reading, Table
from core.sources.tables.dates import iso_date
from core.vocabulary.hazard_families import family_name

_ROW_FIELDS = (*SAMPLE_FIELDS, "substance", "substance description", "samples", "positives")


@dataclass(slots=True)
class Layout:
    table: Table
    columns: dict[str, Column]  # those that describe a whole row, by field
    measures: list[Measure]  # empty if the table holds no results
    units: Mapping[Column, str]  # as the headings give them
    plan: Mapping[str, Column] = field(default_factory=dict)  # the columns n, c, m and M

    @property
    def is_wide(self) -> bool:
        return bool(self.measures) and "substance" in self.measures[0].facts


def find_layout(reading: Reading, table: Table, facts: Facts) -> Layout:
    """Give the table's columns their roles, and ask about those that its headings leave open."""
    texts = cache(lambda column: {line[column.at].text for line in table.lines} - {""})
    headings, plan = _headings(table), plan_columns(table)
    lot_units = unit_columns(table, has_plan=bool(plan)) if "substance" in table.roles else []
    for letter, column in plan.items():
        name = "limit" if letter == "M" else "unused"
        headings[column] = Heading(name, unit=headings[column].unit)
    headings |= {x: Heading("result", unit=headings[x].unit) for x in lot_units}
    columns = {x.field: column for column, x in headings.items() if x.field in _ROW_FIELDS}
    if corner := _corner_of_transposed(table, headings, columns):
        columns = {"substance": corner}
        headings[corner] = Heading("substance")
    subjects = Counter(analyte_key(each.subject) for each in headings.values())
    for column, heading in headings.items():
        if column.chosen or heading.field in _ROW_FIELDS:
            continue
        if is_tick_column(column.heading, texts(column)):
            heading = Heading("flag")
        heading = _by_cells(heading, texts(column), has_substance="substance" in columns)
        if heading.field == "substance":
            columns["substance"] = column
        elif _is_doubtful_limit(column, heading, subjects) and texts(column):
            heading = replace(heading, field=ask_field(reading, column, "limit"))
        headings[column] = heading
    if "date" not in {*columns, *facts}:
        dated = [x for x, each in headings.items() if not each.field and _are_dates(texts(x))]
        headings |= dict.fromkeys(dated, Heading("unused"))
        if chosen := _ask_date(reading, dated):
            columns["date"], headings[chosen] = chosen, Heading("date")

    named = [column for column, x in headings.items() if x.field in VALUE_FIELDS]
    unknown = [
        column
        for column, heading in headings.items()
        if not heading.field
        and (any(map(is_result, texts(column))) or is_common_analyte(heading.subject))
    ]
    if lot_units:
        measures = [Measure(column, {}, {"result": column}) for column in lot_units]
    elif not named and {"substance", "positives"} <= columns.keys():
        measures = [Measure(columns["positives"], {}, {"detected": columns["positives"]})]
    elif "substance" in columns or "substance description" in columns:
        measures = numbered_measures(reading, headings, columns, named) or long_measures(
            reading, table, headings, columns, facts, named, unknown
        )
    else:
        others = (x for x, each in headings.items() if not each.field and x not in unknown)
        unknown += [x for x in others if family_name(headings[x].subject) or _are_worded(texts(x))]
        measures = wide_measures(reading, headings, facts, named, unknown)
    attach_attributes(reading, headings, measures)
    units = {column: heading.unit for column, heading in headings.items()}
    layout = Layout(table, columns, measures, units, plan)
    _show_roles(layout, headings)
    return layout


def _are_worded(cells: set[str]) -> bool:
    """Whether most filled cells word a result in a way that will have to be asked about."""
    filled = [x for x in cells if not (says_nothing(x) or means(x, "untested"))]
    return 2 * sum(map(mentions_result, filled)) > len(filled)


def _are_dates(cells: set[str]) -> bool:
    return bool(cells) and all(
        not read_result(x) and (iso_date(x, "day-first") or iso_date(x, "month-first"))
        for x in cells
    )


def _ask_date(reading: Reading, dated: Sequence[Column]) -> Column | None:
    """Ask which column of dates under an unknown heading, if any, dates the samples."""
    if not dated:
        return None
    options = {column.name: column.name for column in dated} | {"none": "None of these"}
    answer = reading.ask("date column", "Which column holds the date of the samples?", options)
    return next((column for column in dated if column.name == answer), None)


def _by_cells(heading: Heading, cells: set[str], *, has_substance: bool) -> Heading:
    """The heading, corrected by what its column holds."""
    if not heading.field and cells & SIGNS and not any(x[-1].isdigit() for x in cells):
        return Heading("flag", heading.subject)
    if heading.field in ("loq", "lod") and cells and all(map(is_yes_or_no, cells)):
        return Heading("flag")  # such as "Above LOQ"
    if not heading.field and means(heading.subject, "quality"):
        return Heading("unused")
    if not heading.field and all(says_nothing(x) or means(x, "untested") for x in cells):
        return replace(heading, field="unused")
    if not cells or heading.field not in ("", "result", "verdict", "limit"):
        return heading
    sample = sorted(cells)[:50]
    meanings = set(map(meaning, sample))
    if not has_substance and 2 * sum(map(is_common_analyte, sample)) > len(sample):
        return Heading("substance")  # such as "Target" on a sheet of PCR results
    if heading.field == "result" and heading.exact and not has_substance:
        return Heading("verdict") if meanings <= {"pass", "fail"} else heading
    if heading.field in ("limit", "verdict") and meanings <= {"present", "absent"}:
        if all(len(cell) < 5 and not is_non_detect(cell) for cell in sample):
            return replace(heading, field="verdict")  # yes or no, as under "Exceeds MRL?"
        if heading.field == "verdict":
            return replace(heading, field="detected")
    return heading


def _is_doubtful_limit(column: Column, heading: Heading, subjects: Mapping[str, int]) -> bool:
    """Whether a heading only has a word such as "Max", as "Max temperature" does."""
    if heading.field != "limit" or not heading.is_partial or has_limit_word(column.heading):
        return False
    subject = heading.subject
    return not (
        field_of(subject) or is_common_analyte(subject) or subjects[analyte_key(subject)] > 1
    )


def _headings(table: Table) -> dict[Column, Heading]:
    """Read each column's heading. The table reader has chosen among those that describe a row."""
    tops = Counter(column.parts[0] for column in table.columns if column.parts)
    lowest = Counter(column.parts[-1] for column in table.columns if column.parts)
    headings = {}
    for column in table.columns:
        parts = column.parts
        alone = len(parts) > 1 and (tops[parts[0]] == 1 or lowest[parts[-1]] > 1)
        heading = _stacked_heading(parts, join=alone)
        if column.chosen or column.role in _ROW_FIELDS:
            heading = replace(heading, field=column.role or "unused")
        elif heading.field == "substance" and heading.unit:  # "Residue (mg/kg)" beside "Pesticide"
            heading = replace(heading, field="level")
        elif heading.field == "food" and any(means(x.text, "void") for x in table.cells(column)):
            heading = Heading("status")  # a "Sample type" beside the product, with blanks or swabs
        elif heading.field in _ROW_FIELDS:
            heading = Heading("unused")
        headings[column] = heading
    return headings


def _stacked_heading(parts: Sequence[str], *, join: bool) -> Heading:
    """Read "Lead" over "LOQ", or "Heavy metals (mg/kg)" over "Lead".

    With `join`, the lowest name does not identify the column, as "Run 1" under "Lead" does not.
    """
    if len(parts) < 2:
        return read_heading(parts[0]) if parts else Heading()
    read = [read_heading(part) for part in parts if split_unit(part)[0]]
    unit = next(filter(None, (split_unit(part)[1] for part in reversed(parts))), "")
    names = [each.subject for each in read if each.subject and not means(each.subject, "group")]
    names = names or [each.subject for each in read if each.subject]
    subject = names[-1] if names else ""
    is_member = subject[1:].isdigit() or len(subject) == 1 or means(subject, "summary")
    if len(names) > 1 and (is_member or (join and not is_common_analyte(subject))):
        subject = " ".join(names[-2:])  # "Aflatoxin" over "B1" or "Total"
    fields = [each.field for each in read if each.field and each.field not in _ROW_FIELDS]
    if fields[-2:] == ["limit", "unit"]:
        return Heading("limit unit", subject, unit)
    qualifying = [each for each in fields if each not in VALUE_FIELDS]  # "Limit" over "Value"
    return Heading((qualifying or fields or [""])[-1], subject, unit)


def _corner_of_transposed(
    table: Table, headings: Mapping[Column, Heading], columns: Mapping[str, Column]
) -> Column | None:
    """The first column, if it lists substances although its heading labels the header's row."""
    first = table.columns[0]
    if "substance" in columns or table.transposed or set(columns.values()) - {first}:
        return None
    down = [line[first.at].text for line in table.lines[:50]]
    across = [each.subject for each in headings.values() if each.subject]
    turned = sum(map(is_common_analyte, down)) + sum(map(is_food, across))
    upright = sum(map(is_common_analyte, across)) + sum(map(is_food, down))
    return first if turned > upright else None


def _show_roles(layout: Layout, headings: Mapping[Column, Heading]) -> None:
    roles = {column: (name, "") for name, column in layout.columns.items()}
    for measure in layout.measures:
        roles |= {x: (headings[x].field, "") for x in measure.remarks}
        roles |= {column: (name, "") for name, column in measure.columns.items()}
    roles |= dict.fromkeys(layout.plan.values(), ("limit", "sampling plan"))
    for column in layout.table.columns:
        if not layout.measures:
            column.use("", "the table holds no results")
        else:
            column.use(*roles.get(column, ("", "")))
