"""What has happened to a saved list since its last review? Asking changes nothing."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from core.analysis.alerts.data_age import DataAge, data_age
from core.analysis.alerts.describe_evidence import incidents_sentence, warning_sentence
from core.analysis.alerts.evidence import AlertEvidence, family_with_id, gather_evidence
from core.analysis.alerts.matching import (
    HazardNews,
    UnseenNews,
    foods_that_count_for,
    sourcing_of,
)
from core.analysis.materials.decisions import current_decisions
from core.analysis.materials.identity import Key, material_key
from core.analysis.materials.lists import list_name, saved_list
from core.analysis.materials.reading import ReadRow, read_rows
from core.errors import InputError
from core.models.alerts.model import AlertModel
from core.models.alerts.rule import HazardWarning, WarningKind, month_of, related_foods
from core.models.checkpoints import Checkpoints
from core.models.common.manifest import digest
from core.sources.tables import dates
from core.vocabulary.query import plain
from core.vocabulary.substances import Substance
from core.workspace.alerts.store import Acknowledgement, AlertLog, ListReview, last_listing
from core.workspace.database import Database
from core.workspace.materials.store import MaterialLists

MAX_NOTE = 1000
AlertKind = WarningKind | Literal["incidents"]
KINDS: tuple[AlertKind, ...] = ("new", "rising", "incidents", "spread")  # most pressing first


@dataclass(frozen=True, slots=True)
class Alert:
    """The news of one hazard family for one material."""

    row: ReadRow
    hazard: Substance
    kinds: tuple[AlertKind, ...]  # in the order of KINDS
    what: str
    evidence: Sequence[AlertEvidence]  # newest first
    acknowledgement: Acknowledgement | None = None  # the latest; if it is open, of older evidence

    @property
    def id(self) -> str:
        """It changes with the evidence, so that nothing is acknowledged unseen."""
        return digest([*self.row.key, self.hazard.id, *(x.key for x in self.evidence)])[:8]

    @property
    def references(self) -> list[str]:
        return list(dict.fromkeys(each.reference for each in self.evidence if each.reference))

    @property
    def members(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.evidence for name in each.members))


@dataclass(frozen=True, slots=True)
class ListAlerts:
    name: str
    since: datetime.date
    since_is: Literal["chosen", "reviewed", "saved"]
    review: ListReview  # the last one, or one that stands for the first saving of the list
    alerts: Sequence[Alert]  # the open ones, most pressing first
    acknowledged: Sequence[Alert]
    watched: int  # materials
    unwatched: Sequence[ReadRow]
    covered: int  # new imports that raise no alert, because the shipped counts hold them
    age: DataAge
    model_version: str
    first_screening: int
    listing: int  # the last imported incident that this answer has taken into account


def list_alerts(
    name: str, models: Checkpoints, database: Database, since: datetime.date | None = None
) -> ListAlerts:
    """Return the alerts of a saved list: what has arrived since its last review, whatever its date.

    Until a list is first reviewed, its first saving counts as the review. With `since`, the
    alerts are instead about the incidents that are dated on or after that day.
    """
    if since and not dates.EARLIEST <= since <= dates.today():
        raise InputError(f"The first day must lie between {dates.EARLIEST} and today.")
    name, materials = list_name(name), saved_list(name, database).materials
    first = MaterialLists(database).screenings(name)[-1]
    log = AlertLog(database, first.id)
    saved = ListReview(
        last_listing(database, first.recorded_at),
        datetime.date.fromisoformat(first.cutoff),
        author=first.author,
        recorded_at=first.recorded_at,
    )
    review = [saved, *log.reviews()][-1]
    # Read before the incidents, so that a review never covers an import that it did not show.
    listing, age = last_listing(database), data_age(models, database)

    decisions = current_decisions(name, materials, database)
    rows = read_rows(materials, decisions, models, database)
    watched = {row.key: row for row in reversed(rows) if sourcing_of(row)}
    bought = {food for row in watched.values() for food, _ in sourcing_of(row)}
    foods = {x for food in bought for x in (*foods_that_count_for(food), *related_foods(food))}
    gathered = gather_evidence(foods, since or review, models, database)
    rule = models.model(AlertModel.load).rule
    news_about = cache(UnseenNews(gathered.evidence, rule, month_of(age.read_to["RASFF"])).about)

    signed: defaultdict[tuple[Key, str], list[Acknowledgement]] = defaultdict(list)
    for each in log.acknowledgements():
        hazard = family_with_id(each.hazard_id, each.hazard, models.substances)
        material = material_key(each.material, each.origin, each.supplier, each.code)
        for key in decisions.rows.match(material):
            signed[key, hazard.id].append(each)
    alerts, acknowledged = [], []
    for row in watched.values():
        for hazard, news in news_about(sourcing_of(row)).items():
            own = signed.get((row.key, hazard.id), [])
            latest = own[-1] if own else None
            if alert := _alert(row, hazard, news, {key for x in own for key in x.evidence}):
                alerts.append(replace(alert, acknowledgement=latest))
            elif alert := _alert(row, hazard, news, ()):
                acknowledged.append(replace(alert, acknowledgement=latest))
    return ListAlerts(
        name=name,
        since=since or (review.recorded_at or first.recorded_at).date(),
        since_is="chosen" if since else "saved" if review is saved else "reviewed",
        review=review,
        alerts=sorted(alerts, key=_urgency),
        acknowledged=sorted(acknowledged, key=_urgency),
        watched=len(watched),
        unwatched=[row for row in rows if not sourcing_of(row)],
        covered=gathered.covered,
        age=age,
        model_version=models.manifest.version,
        first_screening=first.id,
        listing=listing,
    )


def acknowledge(answer: ListAlerts, ids: Collection[str], note: str, database: Database) -> None:
    """Sign these open alerts as seen. Each returns only with evidence that it does not have now."""
    by_id, note = {alert.id: alert for alert in answer.alerts}, plain(note, "note", MAX_NOTE)
    if unknown := [each for each in ids if each not in by_id]:
        raise InputError(
            f"Nothing was acknowledged: “{answer.name}” has no open alert “{unknown[0]}”. "
            "An alert's id changes when it gets new evidence, so look at the alerts again."
        )
    entries = [
        Acknowledgement(
            material.name,
            material.origin,
            material.supplier,
            material.code,
            alert.hazard.name,
            alert.hazard.id,
            alert.what,
            [each.key for each in alert.evidence],
            note,
        )
        for alert in map(by_id.__getitem__, dict.fromkeys(ids))
        for material in [alert.row.material]
    ]
    AlertLog(database, answer.first_screening).acknowledge(answer.name, entries)


def mark_reviewed(answer: ListAlerts, note: str, database: Database) -> None:
    """Sign all of this answer as seen. What has been imported since it was given stays new."""
    if answer.since_is == "chosen":
        raise InputError("A review covers everything since the last one, so give it no first day.")
    note = plain(note, "note", MAX_NOTE)
    review = ListReview(answer.listing, answer.age.read_to["RASFF"], len(answer.alerts), note)
    AlertLog(database, answer.first_screening).review(answer.name, review)


def _alert(
    row: ReadRow, hazard: Substance, news: HazardNews, acknowledged: Collection[str]
) -> Alert | None:
    incidents = [each for key, each in news.incidents.items() if key not in acknowledged]
    evidence = {each.key: each for each in incidents}
    strongest: dict[tuple[AlertKind, str], HazardWarning] = {}
    for warning, basis in news.warnings:
        if unseen := {each.key: each for each in basis if each.key not in acknowledged}:
            evidence |= unseen
            about = warning.kind, warning.source
            both = warning, strongest.get(about, warning)
            strongest[about] = max(both, key=lambda each: each.notifications)
    if not evidence:
        return None
    said = [(kind, warning_sentence(warning)) for (kind, _), warning in strongest.items()]
    if incidents:
        said.append(("incidents", incidents_sentence(incidents)))
    said.sort(key=lambda pair: KINDS.index(pair[0]))
    return Alert(
        row,
        hazard,
        tuple(dict.fromkeys(kind for kind, _ in said)),
        " ".join(sentence for _, sentence in said),
        sorted(evidence.values(), key=lambda each: (each.date, each.key), reverse=True),
    )


def _urgency(alert: Alert) -> tuple[int, int, int, str]:
    incidents = sum(each.count for each in alert.evidence)
    return KINDS.index(alert.kinds[0]), -incidents, alert.row.material.row, alert.hazard.name
