"""Which result a column of limits, units, flags or remarks belongs to."""

from collections import Counter
from collections.abc import Mapping

from core.sources.lab.analytes import analyte_key
from core.sources.lab.headings import (
    ATTRIBUTE_FIELDS,
    Heading,
)
from core.sources.lab.measures import Measure
from core.sources.tables import Column, Reading

_ATTRIBUTES = (*ATTRIBUTE_FIELDS, "limit unit", "status", "note", "detected")


def attach_attributes(
    reading: Reading, headings: Mapping[Column, Heading], measures: list[Measure]
) -> None:
    """Give each measure its limit, unit, flags and the like."""
    taken = {column for each in measures for column in each.columns.values()}
    by_value = {each.value: each for each in measures}
    counts = Counter(each.field for each in headings.values())
    subjects: dict[str, list[Measure]] = {}
    for column, heading in headings.items():
        if heading.subject and (column in taken or heading.field in ("", "unused")):
            own = [by_value[column]] if column in by_value else []
            subjects.setdefault(analyte_key(heading.subject), []).extend(own)
    for column, heading in sorted(headings.items(), key=lambda pair: pair[1].rank):
        if column in taken or heading.field not in (*_ATTRIBUTES, "") or not measures:
            continue
        if len(measures) > 1 and not heading.field:
            owners = measures
        elif heading.field and analyte_key(heading.subject) in subjects:
            owners = subjects[analyte_key(heading.subject)]
        elif len(measures) == 1:
            owners = measures
        else:
            owners = _owners_by_position(column, headings, counts[heading.field], measures)
        for measure in owners:
            _add(reading, measure, column, heading.field)
            if len(owners) > 1:
                measure.shared.add(column)


def _owners_by_position(
    column: Column, headings: Mapping[Column, Heading], count: int, measures: list[Measure]
) -> list[Measure]:
    """Each of several "LOQ" columns goes with the result beside it. One alone may go with all."""
    heading = headings[column]
    before = [each for each in measures if each.value.at < column.at]
    after = measures[len(before) :]
    is_own = "substance" in measures[0].facts and (heading.field == "limit" or heading.subject)
    if heading.field == "note" or (
        count == 1 and not (before and after) and not (is_own and before)
    ):
        return measures
    first = min(x.at for x, each in headings.items() if each.field == heading.field)
    is_sign = heading.field == "flag" and not column.parts
    return after[:1] if is_sign or first < measures[0].value.at else before[-1:]


def _add(reading: Reading, measure: Measure, column: Column, name: str) -> None:
    if name in ("", "flag", "status", "note"):
        measure.remarks.append(column)
    other = measure.columns.setdefault(name, column) if name else column
    if name == "limit" and other is not column and not other.chosen:
        text = f"Both “{other.name}” and “{column.name}” hold limits. Which applies?"
        options = {each.name: each.name for each in (other, column)}
        if column.chosen or reading.ask(f"limit {column.name}", text, options) == column.name:
            measure.columns[name] = column
