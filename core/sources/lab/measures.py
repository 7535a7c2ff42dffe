"""Which columns of a lab's table hold results, and what each is the result of."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from core.sources.lab.analytes import analyte_key, is_common_analyte
from core.sources.lab.facts import Facts, column_facts, is_food
from core.sources.lab.headings import (
    SAMPLE_FIELDS,
    Heading,
    field_of,
    split_limit,
)
from core.sources.tables import Column, Reading, Table, shorten
from core.sources.tables.dates import iso_date

_AFLATOXINS = ("b1", "b2", "g1", "g2")
_UNKNOWN_COLUMN = {"result": "Results", "limit": "Limits", "loq": "LOQs", "other": "Something else"}


@dataclass(slots=True)
class Measure:
    """The columns that give one result in each row."""

    value: Column
    facts: Facts = field(default_factory=dict)  # its substance, or its sample, by field
    columns: dict[str, Column] = field(default_factory=dict)  # by field, with `value`
    remarks: list[Column] = field(default_factory=list)  # flags, notes and unknown columns
    shared: set[Column] = field(default_factory=set)  # those that other measures have too


def ask_field(reading: Reading, column: Column, meanwhile: str = "result") -> str:
    """Ask what a column of numbers holds. `meanwhile` stands in until the user answers."""
    text = f"What does the column “{shorten(column.name)}” hold?"
    answer = reading.ask(f"column {column.name}", text, _UNKNOWN_COLUMN) or meanwhile
    return "unused" if answer == "other" else answer


def wide_measures(
    reading: Reading,
    headings: dict[Column, Heading],
    facts: Facts,
    named: list[Column],
    unknown: list[Column],
) -> list[Measure]:
    """A measure for each substance among the headings, or else one for a column of results."""
    plain = [x for x in named if not headings[x].subject and headings[x].field != "detected"]
    if plain and ("substance" in facts or not any(is_common_analyte(x.heading) for x in unknown)):
        return _plain_measures(reading, headings, plain)
    measures: dict[object, Measure] = {}
    is_family = {headings[x].subject.casefold() for x in unknown}.issuperset(_AFLATOXINS)
    for column in sorted([*named, *unknown], key=lambda each: each.at):
        subject, name = headings[column].subject, headings[column].field or "result"
        if not subject:
            continue
        subject, stated = split_limit(subject)
        if is_family and subject.casefold() in (*_AFLATOXINS, "total", "sum"):
            subject = f"Aflatoxin {subject}"
        key: object = analyte_key(subject)
        if key in measures and name in measures[key].columns:  # a second test of the substance
            key = column
        measure = measures.setdefault(key, Measure(column, {"substance": subject, **stated}))
        measure.columns[name] = column
    return list(measures.values())


def numbered_measures(
    reading: Reading,
    headings: Mapping[Column, Heading],
    columns: dict[str, Column],
    named: list[Column],
) -> list[Measure]:
    """A measure for each pair in "Residue 1", "Level 1", "Residue 2", "Level 2".

    If several columns of substances do not pair with the results, the user picks one.
    """
    substances = [column for column, x in headings.items() if x.field == "substance"]
    if len(substances) < 2:
        return []
    if len(substances) == len(named):
        pairs = zip(substances, named, strict=True)
        return [Measure(x, {}, {"substance": name, headings[x].field: x}) for name, x in pairs]
    options = {column.name: column.name for column in substances}
    name = reading.ask("substance column", "Which column holds the substance?", options)
    columns["substance"] = next((x for x in substances if x.name == name), substances[0])
    return []


def long_measures(
    reading: Reading,
    table: Table,
    headings: dict[Column, Heading],
    columns: Mapping[str, Column],
    facts: Facts,
    named: list[Column],
    unknown: list[Column],
) -> list[Measure]:
    """One measure for the column of results, or one for each sample of a transposed table."""
    values = [x for x in named if headings[x].field != "detected"] or named
    rows_are_samples = bool(columns.keys() & {"food", "sample", "reference", "code"})
    stated = {} if rows_are_samples else column_facts(table, values or unknown)
    subjects = {
        headings[x].subject for x in values if len(x.parts) > 1 or is_food(headings[x].subject)
    }
    # "Calculated value" alone may hold the results, or may not.
    if (
        len(values) == 1
        and not (stated or subjects or values[0].chosen)
        and headings[values[0]].is_partial
    ):
        values, unknown, rows_are_samples = [], values, True
    if values and (
        rows_are_samples or not (stated or len(subjects) > 1 or any(map(is_food, subjects)))
    ):
        return _plain_measures(reading, headings, values)
    corner = columns["substance"].parts if "substance" in columns else ()
    label = next((x for x in map(field_of, corner) if x in SAMPLE_FIELDS), "")
    measures = []
    for column in values or unknown:
        own, subject = dict(stated.get(column, {})), headings[column].subject
        has_food = bool((own.keys() | facts.keys()) & {"food", "code"})
        if subject and not rows_are_samples:
            own = _sample_named(subject, label, has_food=has_food) | own
        if not (own or values or column.chosen):
            headings[column] = replace(headings[column], field=ask_field(reading, column))
            if headings[column].field != "result":
                continue
        measures.append(Measure(column, own, {headings[column].field or "result": column}))
    return measures


def _sample_named(heading: str, label: str, *, has_food: bool) -> Facts:
    """What the heading of a transposed table's column says of its sample. Empty if unclear."""
    first, _, rest = heading.partition(" ")
    if rest and field_of(first) == "lot":
        return {"lot": rest}
    if not label and iso_date(heading, "day-first") and not heading.isdigit():
        return {"date": heading}
    if label or is_food(heading) or not has_food:
        return {label or "food": heading}
    return {"reference": heading} if any(map(str.isdigit, heading)) else {}


def _plain_measures(
    reading: Reading, headings: dict[Column, Heading], values: list[Column]
) -> list[Measure]:
    """A result and a level are read together. Of several of either, the user picks."""
    by_field: dict[str, list[Column]] = {}
    for column in values:
        by_field.setdefault(headings[column].field, []).append(column)
    picked = {}
    for name, found in by_field.items():
        found = [column for column in found if column.chosen] or found
        options = {column.name: column.name for column in found} | {"all": "Each is a result"}
        text = f"Several columns could hold the {name}. Which does?"
        answer = reading.ask(f"{name} column", text, options) if len(found) > 1 else None
        if answer == "all" or (len(found) > 1 and found[0].chosen):
            return [Measure(column, {}, {name: column}) for column in found]
        picked[name] = next((x for x in found if x.name == answer), found[0])
        headings |= {x: Heading("unused") for x in by_field[name] if x is not picked[name]}
    return [Measure(next(iter(picked.values())), {}, picked)]
