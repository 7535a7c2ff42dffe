"""Imported incidents and imports, as people read them."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.analysis.incidents.extension import match_again, why_not_counted
from core.analysis.incidents.importing import ImportReport
from core.analysis.substance.describe_substance import counted, listed
from core.analysis.substance.evidence import YearCount
from core.models.checkpoints import Checkpoints
from core.sources.incidents.records import JOIN
from core.vocabulary.foods import FOODS
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.tables import words
from core.workspace.incidents.store import IncidentEntry, IncidentMatch, Incidents

MOST_NAMED = 10


@dataclass(frozen=True, slots=True)
class ImportedRecord:
    date: datetime.date
    source: str
    reference: str
    wording: str  # the source's own
    hazards: tuple[str, ...]
    food: str  # or else what it is instead, such as feed
    origins: tuple[str, ...]
    not_counted: str | None  # why it is in no answer


def browse(search: str, shipped: Checkpoints, store: Incidents) -> list[ImportedRecord]:
    """The standing incidents with words that begin as all of these do, newest first."""
    search = plain(search, "search", MAX_NAME)
    match_again(shipped, store)
    terms = [f" {word}" for word in words(search)]
    found = store.standing(shipped.manifest.version, terms)
    substance = shipped.substances.resolve(search) if terms else None
    if substance and (name := words(substance.name)) != words(search):  # E102 finds tartrazine
        named = store.standing(shipped.manifest.version, [f" {' '.join(name)} "])
        both = dict(found) | {
            each: match for each, match in named if substance.id in match.substances
        }
        found = sorted(both.items(), key=lambda pair: pair[0].date, reverse=True)
    return evidence(found, shipped)


def evidence(
    matched: Iterable[tuple[IncidentEntry, IncidentMatch]], shipped: Checkpoints
) -> list[ImportedRecord]:
    names = {substance.id: substance.name for substance in shipped.substances}
    return [
        ImportedRecord(
            entry.date,
            entry.source,
            entry.reference,
            _wording(entry),
            (*(names[each] for each in match.substances), *match.new_hazards),
            FOODS[FOOD_POSITION[match.food]].name if match.food else f"({match.scope})",
            tuple(match.origins),
            why_not_counted(entry, match, shipped),
        )
        for entry, match in matched
    ]


def incidents_by_year(models: Checkpoints, shipped: Checkpoints) -> list[YearCount]:
    """Each incident in food counts once for each of its hazards."""
    reports = shipped.records.reports
    totals = np.bincount(reports["year"], reports["count"])
    added = Counter(each.date.year for each in models.imported for _ in each.substances)
    return [
        *(YearCount(int(year), "Shipped", int(totals[year])) for year in np.flatnonzero(totals)),
        *(YearCount(year, "Imported", count) for year, count in sorted(added.items())),
    ]


def summary(report: ImportReport) -> str:
    return (
        f"{counted(report.added, 'incident')} added, {report.updated:,} updated and "
        f"{report.unchanged:,} unchanged; {counted(len(report.rejected), 'row')} rejected."
    )


def remarks(report: ImportReport, shipped: Checkpoints) -> list[str]:
    """What the user should know about an import beyond its counts."""
    said = list(report.notes)
    if reasons := [f"{count:,} {reason}" for reason, count in report.not_counted.items()]:
        said.append(f"Kept as evidence, but counted in no answer: {'; '.join(reasons)}.")
    if report.new_hazards:
        named = []
        for name in report.new_hazards[:MOST_NAMED]:
            near = shipped.substances.suggest(name, 1)
            named.append(f"{name} (nearest known: {near[0].name})" if near else name)
        if more := len(report.new_hazards) - len(named):
            named.append(f"{more:,} more")
        said.append(f"Hazards new to the vocabulary: {listed(named)}.")
    return said


def _wording(entry: IncidentEntry) -> str:
    subject = entry.subject.casefold()
    more = (text for text in (entry.hazards, entry.product) if text.casefold() not in subject)
    return " | ".join(filter(None, [entry.subject, " in ".join(more)])).replace(JOIN, "; ")
