"""Shipped and imported incidents in one form, each marked as seen by the team or not."""

import datetime
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from core.analysis.incidents.coverage import is_covered, shipped_cutoff
from core.analysis.incidents.matching import (
    further_foods,
    match_entries,
    standing_matches,
    with_corrections,
)
from core.models.alerts.model import AlertModel
from core.models.alerts.rule import first_day, month_of
from core.models.checkpoints import Checkpoints
from core.vocabulary.hazard_families import hazard_family
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import entries, words
from core.workspace.alerts.store import ListReview, listed_after
from core.workspace.database import Database
from core.workspace.incidents.store import IncidentEntry, IncidentMatch, Incidents, Watched

UNRECOGNISED = Substance("unrecognised-hazard", "unrecognised hazard")


@dataclass(frozen=True, slots=True)
class AlertEvidence:
    """One hazard family in one imported incident, or in one month of the shipped counts."""

    key: str  # the same for every revision of an incident
    source: str
    date: datetime.date  # of shipped counts, the first day of their month
    food: str  # its id
    hazard: Substance
    origins: tuple[str, ...]
    reference: str
    unseen: bool
    count: int = 1
    shipped: bool = False
    members: tuple[str, ...] = ()  # the names of the family's substances that it reports
    text: str = ""  # in the source's words
    counts: bool = True  # False if the incident counts for another food, or for a blend


@dataclass
class GatheredEvidence:
    evidence: list[AlertEvidence] = field(default_factory=list)
    covered: int = 0  # unseen imports left out because the shipped counts hold them


def gather_evidence(
    foods: Collection[str],
    seen: ListReview | datetime.date,
    models: Checkpoints,
    database: Database,
) -> GatheredEvidence:
    """Return every incident of these foods, or nothing if none can be unseen.

    With a review, what has arrived since is unseen, whatever its date. With a day, whatever is
    dated from then on is unseen, and of the shipped counts that day's whole month.
    """
    by_date = isinstance(seen, datetime.date)
    since = seen if isinstance(seen, datetime.date) else seen.cutoff + datetime.timedelta(days=1)
    arrived = {} if isinstance(seen, datetime.date) else listed_after(database, seen.listing)
    reaches_shipped = since <= shipped_cutoff(models)
    found = GatheredEvidence()
    if not (by_date or arrived or reaches_shipped):
        return found
    found.evidence += _shipped(foods, since if reaches_shipped else datetime.date.max, models)

    def is_new(entry: IncidentEntry) -> bool:
        return entry.date >= since if by_date else arrived.get(entry.identity, entry) != entry

    watched = Watched(foods, seen if isinstance(seen, datetime.date) else seen.listing)
    matches = standing_matches(models, Incidents(database), only=watched)
    every = [pair for pair in matches if not pair[0].withdrawn]
    new = [pair for pair in every if is_new(pair[0]) and not is_covered(pair[0], models)]
    further = further_foods(new, models, database)
    standing = [
        (entry, match)
        for entry, match in every
        if match.food in foods or not further.get(entry, set()).isdisjoint(foods)
    ]
    revised = (old for entry, _ in standing if (old := arrived.get(entry.identity)) != entry)
    matched = match_entries([old for old in revised if old and not old.withdrawn], models)
    old_matches = dict(with_corrections(matched.items(), models, database))
    for entry, match in standing:
        old, unseen = arrived.get(entry.identity, entry), is_new(entry)
        if is_covered(entry, models):
            found.covered += unseen and not by_date
            continue
        known = _already_said(old_matches.get(old) if old else None, match, models.substances)
        for family, members in _families(match, models.substances).items():
            is_unseen = unseen and family not in known
            own = _imported(entry, match, family, members, unseen=is_unseen)
            others = sorted(further.get(entry, set()) - {own.food})
            found.evidence += [own, *(replace(own, food=x, counts=False) for x in others)]
    return found


def family_with_id(hazard_id: str, name: str, substances: Substances) -> Substance:
    """Return the family of a stored hazard, which today's vocabulary may have renamed or lack."""
    known = substances.named(hazard_id) or substances.named(name)
    return hazard_family(known, substances) if known else Substance(hazard_id, name)


def _shipped(
    foods: Collection[str], since: datetime.date, models: Checkpoints
) -> Iterator[AlertEvidence]:
    family = cache(lambda key: family_with_id(key, key.replace("-", " "), models.substances))
    for row in models.model(AlertModel.load).rows(foods):
        day = first_day(row.month)
        yield AlertEvidence(
            f"shipped {row.food} {day:%Y-%m} {row.origins} {row.notifications}",
            "RASFF",
            day,
            row.food,
            family(row.hazard),
            tuple(entries(row.origins)),
            row.reference,
            unseen=row.month >= month_of(since),
            count=row.notifications,
            shipped=True,
        )


def _imported(
    entry: IncidentEntry,
    match: IncidentMatch,
    family: Substance,
    members: list[str],
    *,
    unseen: bool,
) -> AlertEvidence:
    return AlertEvidence(
        entry.identity,
        entry.source,
        entry.date,
        match.food or "",
        family,
        tuple(match.origins),
        entry.reference,
        unseen,
        members=tuple(members),
        text=entry.subject or ": ".join(filter(None, [match.product, entry.hazards])),
    )


def _families(match: IncidentMatch, substances: Substances) -> dict[Substance, list[str]]:
    """Return the names of an incident's hazards by family."""
    named = [substances.named(each) or Substance(each, each) for each in match.substances]
    for name in match.new_hazards:
        named.append(substances.named(name) or Substance("-".join(words(name)), name))
    families: dict[Substance, list[str]] = {}
    for each in named:
        families.setdefault(hazard_family(each, substances), []).append(each.name)
    return families or {UNRECOGNISED: []}


def _already_said(
    old: IncidentMatch | None, new: IncidentMatch, substances: Substances
) -> Collection[Substance]:
    """Return the families for which a revision adds nothing: no other food and no other origin."""
    if old and old.food == new.food and (not old.origins or set(new.origins) <= set(old.origins)):
        return _families(old, substances)
    return ()
