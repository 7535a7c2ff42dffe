"""Imported incidents and imports, as people read them."""

import datetime
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.incidents.coverage import why_not_counted
from core.analysis.incidents.extension import summary_of_imports
from core.analysis.incidents.identity import IncidentRepeat, RepeatAnswer
from core.analysis.incidents.importing import ImportReport
from core.analysis.incidents.matching import standing_matches
from core.analysis.substance.evidence import YearCount
from core.models.checkpoints import Checkpoints
from core.models.common.storage import Columns
from core.models.records.model import ImportedIncident
from core.sources.incidents.records import JOIN
from core.vocabulary.countries import countries
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.tables import words
from core.wording import counted, listed
from core.workspace.incidents.store import IncidentEntry, IncidentMatch, Incidents

MOST_NAMED = 10
ANSWERS: dict[RepeatAnswer, str] = {
    "revision": "the row replaces the stored incident",
    "new": "the row is another incident",
    "skip": "keep the stored incident, and leave the row out",
}
_MAX_COUNTRY_WORDS = 5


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
    """Return the standing incidents with words that begin as all of these do, newest first.

    Any name of a country or a substance will do: "Turkey E102" finds tartrazine from Türkiye.
    """
    search = plain(search, "search", MAX_NAME)
    found: dict[IncidentEntry, IncidentMatch] = {}
    for origin, rest in [(None, search), *_without_a_country(search)]:
        substance = shipped.substances.resolve(rest) if words(rest) else None
        readings: list[tuple[str | None, list[str]]] = [
            (None, [f" {word}" for word in words(rest)])
        ]
        if substance and words(substance.name) != words(rest):
            readings.append((substance.id, [f" {' '.join(words(substance.name))} "]))
        for hazard, terms in readings:
            terms += [f" {word} " for word in words(origin or "")]
            found |= {
                entry: match
                for entry, match in standing_matches(shipped, store, terms)
                if origin in (None, *match.origins) and hazard in (None, *match.substances)
            }
    return evidence(sorted(found.items(), key=lambda pair: pair[0].date, reverse=True), shipped)


def _without_a_country(search: str) -> list[tuple[str, str]]:
    """Return the first country that a search names, with the search's other words."""
    parts = search.split()
    for length in range(1, _MAX_COUNTRY_WORDS + 1):
        for start in range(len(parts) - length + 1):
            if named := countries(" ".join(parts[start : start + length])):
                rest = [*parts[:start], *parts[start + length :]]
                return [(named[0], " ".join(word for word in rest if word.lower() != "from"))]
    return []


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
            FOOD_BY_ID[match.food].name if match.food else f"({match.scope})",
            tuple(match.origins),
            why_not_counted(entry, match, shipped),
        )
        for entry, match in matched
    ]


def incidents_by_year(models: Checkpoints, shipped: Checkpoints) -> list[YearCount]:
    """Each incident in food counts once for each of its hazards."""
    reports = shipped.records.reports
    totals = np.bincount(reports["year"], reports["count"])
    added = Counter(summary_of_imports(models, "dates", _dates)["hazard_years"].tolist())
    return [
        *(YearCount(int(year), "Shipped", int(totals[year])) for year in np.flatnonzero(totals)),
        *(YearCount(year, "Imported", count) for year, count in sorted(added.items())),
    ]


def imported_in_food(models: Checkpoints) -> tuple[int, str]:
    """Return how many imported incidents count for a food, and the ISO date of the latest."""
    days = summary_of_imports(models, "dates", _dates)["days"]
    return len(days), str(days.max()) if len(days) else ""


def _dates(imported: Sequence[ImportedIncident]) -> Columns:
    return {
        "days": np.array([each.date for each in imported], dtype="datetime64[D]"),
        "hazard_years": np.array([x.date.year for x in imported for _ in x.substances], dtype=int),
    }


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


def describe_repeat(repeat: IncidentRepeat) -> tuple[str, str]:
    """Return the stored incident in a line, and how the file's row differs from it."""
    stored = repeat.stored
    name = " ".join(filter(None, [stored.reference, f"({stored.date})", _wording(stored)]))
    changes = (f"{key}: “{old}” becomes “{new}”" for key, (old, new) in repeat.differences.items())
    return name, "; ".join(changes).replace(JOIN, ", ") or "no difference"


def describe_undo(number: int, store: Incidents) -> str:
    """Say that an import is undone, and which of its incidents other imports still hold."""
    others = [
        f"import {other} holds {counted(count, 'incident')} of it too"
        for other, count in store.still_listed(number).items()
    ]
    stay = f" What other imports hold still counts: {listed(others)}." if others else ""
    return f"Import {number} is undone.{stay}"


def _wording(entry: IncidentEntry) -> str:
    subject = entry.subject.casefold()
    more = (text for text in (entry.hazards, entry.product) if text.casefold() not in subject)
    return " | ".join(filter(None, [entry.subject, " in ".join(more)])).replace(JOIN, "; ")
