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
    microbes_left_in,
    sourcing_of,
)
from core.analysis.collector import collector_paused
from core.analysis.control_plan.families import Family, family_of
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
from core.vocabulary.substances import Substance
from core.workspace.alerts.store import Acknowledgement, AlertLog, ListReview, last_listing
from core.workspace.database import Database
from core.workspace.materials.store import MaterialLists

AlertKind = WarningKind | Literal["incidents"]
KINDS: tuple[AlertKind, ...] = ("new", "rising", "incidents", "spread")  # most telling first


@dataclass(frozen=True, slots=True)
class Alert:
    """The news of one hazard family for one material."""

    row: ReadRow
    hazard: Substance
    group: Family  # what a control plan lists it under, such as pesticide residues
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


@collector_paused()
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
    model, complete_to = models.model(AlertModel.load), month_of(age.read_to["RASFF"])
    news_about = cache(UnseenNews(gathered.evidence, model.rule, complete_to).about)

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
            group = family_of(hazard, model.kinds.get(hazard.id, "other"), models.substances)
            latest = own[-1] if own else None
            if alert := _alert(row, hazard, group, news, {key for x in own for key in x.evidence}):
                alerts.append(replace(alert, acknowledgement=latest))
            elif alert := _alert(row, hazard, group, news, ()):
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


def _alert(
    row: ReadRow, hazard: Substance, group: Family, news: HazardNews, acknowledged: Collection[str]
) -> Alert | None:
    elsewhere = microbes_left_in(row) if group.microbiological else set()

    def is_open(each: AlertEvidence) -> bool:
        return each.key not in acknowledged and each.food not in elsewhere

    incidents = list(filter(is_open, news.incidents.values()))
    evidence = {each.key: each for each in incidents}
    strongest: dict[tuple[AlertKind, str], HazardWarning] = {}
    for warning, basis in news.warnings:
        if unseen := {each.key: each for each in basis if is_open(each)}:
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
    what = " ".join(sentence for _, sentence in said)
    if row.origins and not incidents and said[0][0] != "spread":
        what += f" None of the new ones is from {' or '.join(row.origins)}."
    return Alert(
        row,
        hazard,
        group,
        tuple(dict.fromkeys(kind for kind, _ in said)),
        what,
        sorted(evidence.values(), key=lambda each: (each.date, each.key), reverse=True),
    )


def _urgency(alert: Alert) -> tuple[object, ...]:
    """Severe hazards come first, and among equals what was found in the material's own origin."""
    return (
        alert.kinds == ("spread",),
        -alert.group.severity,
        "incidents" not in alert.kinds,
        KINDS.index(alert.kinds[0]),
        -sum(each.count for each in alert.evidence),
        alert.row.material.row,
        alert.hazard.name,
    )
