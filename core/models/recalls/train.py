"""Count recalls, refused shipments and press reports by source, food, hazard, origin and month."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from core.models.hazard_reader.model import HazardMention, HazardReader
from core.models.recalls.model import (
    ANY_HAZARD,
    LISTED_DAYS,
    MonthlyCount,
    Recalls,
    SourceCoverage,
)
from core.models.recalls.products import product_names
from core.models.records.incident_foods import trained_reader
from core.models.training_context import Metrics, TrainingContext
from core.sources.incidents.recalls import RecallRecord, read_recalls
from core.vocabulary.categories import current_category

REFERENCES = 2  # for each source, food and hazard

FoodsOfNames = Callable[[Sequence[str], Sequence[str | None]], Sequence[str | None]]
"""Takes names and RASFF categories, and returns each food's id, or None where it is not sure."""


def train_recalls(context: TrainingContext, out: Path) -> Metrics:
    """Write the counts, and return the share of each source's events whose food was read."""

    def foods(names: Sequence[str], categories: Sequence[str | None]) -> list[str | None]:
        readings = trained_reader(context).read(names, categories=categories)
        return [each.food.id if each.food else None for each in readings]

    reader = HazardReader.from_records(context.substances, context.records)
    recalls = count_recalls(read_recalls(context.data), foods, reader)
    recalls.save(out)
    return {f"{name} read": each.counted / each.events for name, each in recalls.coverage.items()}


def count_recalls(
    records: Sequence[RecallRecord], read_foods: FoodsOfNames, reader: HazardReader
) -> Recalls:
    """Count each event once for a food and a hazard, in the month in which the event began."""
    began: dict[tuple[str, str], datetime.date] = {}
    for record in sorted(records, key=lambda each: each.date):
        began.setdefault((record.source, record.event), record.date)
    events: defaultdict[tuple[str, str, str], dict[str, RecallRecord]] = defaultdict(dict)
    kinds: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for record, food in zip(records, _foods(records, read_foods), strict=True):
        if food:
            events[food, record.source, ANY_HAZARD].setdefault(record.event, record)
            for hazard in _hazards(record, reader):
                events[food, record.source, hazard.name].setdefault(record.event, record)
                kinds[record.source, hazard.name][hazard.kind] += 1

    rows = []
    for (food, source, name), own in sorted(events.items()):
        kind = kinds[source, name].most_common(1)[0][0] if name else ""
        latest = sorted(own, key=lambda event: (began[source, event], event))[-REFERENCES:]
        cells: defaultdict[tuple[datetime.date, str], list[str]] = defaultdict(list)
        for event, record in own.items():
            cells[began[source, event].replace(day=1), record.origin].append(event)
        for (month, origin), members in sorted(cells.items()):
            cited = [own[x].reference for x in latest if x in members and own[x].reference and name]
            rows.append(MonthlyCount(source, food, name, kind, origin, month, len(members), cited))

    counted = {(source, event) for (_, source, _), own in events.items() for event in own}
    coverage = _coverage(began, counted)
    recent = max(day for (source, _), day in began.items() if source == "fda")
    recent -= datetime.timedelta(days=LISTED_DAYS)
    listed = [event for (source, event), day in began.items() if source == "fda" and day > recent]
    return Recalls(pa.Table.from_pylist([row._asdict() for row in rows]), coverage, sorted(listed))


def _foods(records: Sequence[RecallRecord], read_foods: FoodsOfNames) -> list[str | None]:
    names = [
        [(name, current_category(record.category)) for name in product_names(record.product)]
        for record in records
    ]
    distinct = list(dict.fromkeys(each for own in names for each in own))
    found = read_foods([name for name, _ in distinct], [category for _, category in distinct])
    foods = dict(zip(distinct, found, strict=True))
    return [next(filter(None, map(foods.get, own)), None) for own in names]


def _hazards(record: RecallRecord, reader: HazardReader) -> list[HazardMention]:
    named = [each for reason in record.reasons for each in reader.read(reason)]
    return named or reader.read(record.broad_reason)


def _coverage(
    began: Mapping[tuple[str, str], datetime.date], counted: set[tuple[str, str]]
) -> dict[str, SourceCoverage]:
    coverage = {}
    for source in sorted({source for source, _ in began}):
        days = {key: day.isoformat() for key, day in began.items() if key[0] == source}
        first, last = min(days.values()), max(days.values())
        coverage[source] = SourceCoverage(first, last, len(days), len(days.keys() & counted))
    return coverage
