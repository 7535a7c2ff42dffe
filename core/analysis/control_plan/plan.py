"""The lines of a test plan: which hazards a material gets, and how each is rated."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from core.analysis.control_plan import ratings
from core.analysis.control_plan.plan_observed import own_evidence
from core.analysis.food.answer import FoodAnswer, FraudReport, HazardShare
from core.analysis.materials.decisions import CurrentDecisions, hazard_of
from core.analysis.materials.reading import ReadRow, record_size
from core.analysis.substance.describe_substance import counted, listed
from core.models.checkpoints import Checkpoints
from core.models.hazards.hazard_kinds import KINDS, stated_kinds
from core.models.methods.model import Methods
from core.vocabulary.places import Place
from core.vocabulary.substances import Substance, Substances
from core.workspace.materials.store import Decision
from core.workspace.reviews.store import Panel

FRAUDS = 2  # the most reported, for each material
METHODS = 2
# RASFF counts these as fraud, but no laboratory can find them.
_PAPERWORK = re.compile(r"certificate|document|analytical report|illegal import|border check")

Member = tuple[HazardShare, FoodAnswer]  # of a group of hazards, from one origin


@dataclass(frozen=True, slots=True)
class Finding:
    """What the prediction or the record says of one hazard in one material."""

    hazard: Substance
    kind: str
    likelihood: int
    share: float | None  # predicted, of the food's notifications; fraud has none
    weight: float  # breaks ties: the share times the notifications, or the reports of fraud
    evidence: str
    references: tuple[str, ...] = ()
    observed: str = ""  # the team's own results, in words
    found: bool = False  # in the team's own samples of this food


@dataclass(frozen=True, slots=True)
class PlanLine:
    row: ReadRow
    finding: Finding
    severity: int
    detectability: int
    override: Decision | None
    method: str
    reviews: tuple[Panel, ...] = ()  # on the hazard, or on members of its group, in this food

    @property
    def place(self) -> Place | None:
        """None for a line that the analyst added to a row that was not screened."""
        return self.row.answers[0].place if self.row.answers else None

    @property
    def sampled(self) -> bool:
        return not _PAPERWORK.search(self.finding.hazard.name)

    @property
    def score(self) -> int:
        return self.finding.likelihood * self.severity * self.detectability

    @property
    def computed(self) -> str:
        return ratings.rating(self.score)

    @property
    def rating(self) -> str:
        return self.override.value if self.override else self.computed


def make_plan(
    rows: Sequence[ReadRow], standing: CurrentDecisions, models: Checkpoints
) -> list[PlanLine]:
    """Most pressing first. The order does not depend on the order of the rows."""
    lines = [
        line for row in rows if row.status != "left out" for line in _lines(row, standing, models)
    ]
    return sorted(
        lines,
        key=lambda line: (
            ratings.RATINGS.index(line.rating),
            -line.score,
            -round(line.finding.weight, 2),
            -round(line.finding.share or 0, 4),
            line.row.key,
            line.finding.hazard.id,
        ),
    )


def _lines(row: ReadRow, standing: CurrentDecisions, models: Checkpoints) -> list[PlanLine]:
    kept = {hazard.id: hazard for hazard in standing.kept(row.key)}
    own = own_evidence(row.answers[0], models.substances) if row.answers else {}
    found = {key: results.hazard for key, results in own.items() if results.likelihood}
    lines: dict[str, PlanLine] = {}

    def levels(hazard: Substance, kind: str) -> tuple[int, int]:
        severity = standing.level("severity", row.key, hazard.id, kind)
        return severity, standing.level("detectability", row.key, hazard.id, kind)

    def add(finding: Finding) -> None:
        hazard = finding.hazard
        if results := own.get(hazard.id):
            likelihood = max(finding.likelihood, results.likelihood)
            note = results.note(finding.likelihood)
            finding = replace(
                finding, likelihood=likelihood, observed=note, found=hazard.id in found
            )
        override = standing.find("rating", row.key, hazard.id)
        method = _method(hazard, row, models.model(Methods.load))
        line = PlanLine(row, finding, *levels(hazard, finding.kind), override, method)
        if hazard.id not in lines or line.score > lines[hazard.id].score:
            lines[hazard.id] = line

    for rank, (hazard, members) in enumerate(_predicted(row.answers, models.substances)):
        leader = max(members, key=_likelihood)
        share, likelihood = leader[0], _likelihood(leader)
        if rank >= standing.settings.hazards and hazard.id not in kept and hazard.id not in found:
            severity, detectability = levels(hazard, share.kind)
            if likelihood * severity * detectability < ratings.HIGH:
                continue
        add(_prediction(hazard, leader, members))
    frauds = _frauds(row.answers[0].fraud if row.answers else (), models.substances)
    for rank, (hazard, reports) in enumerate(frauds):
        if rank < FRAUDS or hazard.id in kept or hazard.id in found:
            add(_fraud(hazard, reports))
    for hazard in found.values():
        if hazard.id not in lines:
            evidence = "Never notified in any food, so there is no prediction."
            add(Finding(hazard, _named_kind(hazard.name, "other"), 1, None, 0, evidence))
    for hazard in kept.values():
        if hazard.id not in lines:
            add(Finding(hazard, "other", 1, None, 0, "Added by the analyst, with no prediction."))
    return list(lines.values())


def _predicted(
    answers: Sequence[FoodAnswer], substances: Substances
) -> list[tuple[Substance, list[Member]]]:
    """Likeliest first, both among groups and within one, whichever origin makes it so."""
    pairs = [(share, answer) for answer in answers for share in answer.hazards]
    groups: dict[str, tuple[Substance, list[Member]]] = {}
    for pair in sorted(pairs, key=lambda pair: -pair[0].probability):
        hazard = hazard_of(pair[0].substance.name, pair[0].substance.id, substances)
        groups.setdefault(hazard.id, (hazard, []))[1].append(pair)
    return list(groups.values())


def _likelihood(member: Member) -> int:
    share, answer = member
    from_origin = answer.from_origin if answer.origin else None
    return ratings.likelihood(share.probability, record_size(answer), from_origin)


def _prediction(hazard: Substance, leader: Member, members: list[Member]) -> Finding:
    (share, answer), likelihood = leader, _likelihood(leader)
    evidence = [share.why if share.reported else f"Not reported in this food. {share.why}"]
    if share.substance.id != hazard.id:
        evidence.insert(0, f"Figures are for {share.substance.name}.")
    others = {each.substance.name: each.reported for each, _ in members if each.reported}
    others.pop(share.substance.name, None)
    if others:
        named = [f"{name} ({count:,})" for name, count in Counter(others).most_common(2)]
        evidence.append(f"Also reported as {listed(named + ['others'] * (len(others) > 2))}.")
    if any(each.rising for each, _ in members):
        evidence.append("Reports are rising.")
    if likelihood < ratings.level(share.probability, ratings.SHARE_BANDS):
        record = counted(record_size(answer), "notification")
        origin = f", {answer.from_origin:,} from {answer.origin}" * bool(answer.origin)
        evidence.append(f"Likelihood is capped by the food's record ({record}{origin}).")
    weight = share.probability * (answer.from_origin if answer.origin else record_size(answer))
    text = " ".join(evidence)
    return Finding(
        hazard, share.kind, likelihood, share.probability, weight, text, share.references
    )


def _frauds(
    reports: Sequence[FraudReport], substances: Substances
) -> list[tuple[Substance, list[FraudReport]]]:
    """Each group with its reports, the most reported first."""
    groups: dict[str, tuple[Substance, list[FraudReport]]] = {}
    for report in reports:
        if _PAPERWORK.search(report.substance.name):
            continue
        hazard = hazard_of(report.substance.name, report.substance.id, substances)
        groups.setdefault(hazard.id, (hazard, []))[1].append(report)
    return list(groups.values())


def _fraud(hazard: Substance, reports: list[FraudReport]) -> Finding:
    report = reports[0]  # members are often notified together, so their counts do not add up
    counts = [counted(report.notifications, "notification")] * bool(report.notifications)
    counts += [f"{counted(report.literature, 'record')} of the literature"] * bool(
        report.literature
    )
    evidence = f"Reported as fraud in this food in {listed(counts)}, last in {report.last_year}."
    if report.substance.id != hazard.id:
        evidence = f"Figures are for {report.substance.name}. {evidence}"
    total = report.notifications + report.literature
    kind = _named_kind(hazard.name, "fraud")
    return Finding(hazard, kind, ratings.level(total, ratings.FRAUD_BANDS), None, total, evidence)


@cache
def _named_kind(name: str, otherwise: str) -> str:
    """An illegal dye is known by its name, with no notification to state its kind."""
    stated = stated_kinds([name], np.zeros(0, dtype=int), [])[0]
    return "illegal dye" if stated == KINDS.index("illegal dye") else otherwise


def _method(hazard: Substance, row: ReadRow, methods: Methods) -> str:
    if _PAPERWORK.search(hazard.name):
        return "check of documents"
    own = methods.named(hazard.id, row.food.id) if row.food else None
    if not (counts := own or methods.named(hazard.id, None)):
        return ""
    named = ", ".join(f"{family} ({count})" for family, count in counts.most_common(METHODS))
    return named if own else f"{named}, in other foods"
