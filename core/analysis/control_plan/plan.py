"""The lines of a control plan: which hazards each material gets, and how each is rated."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import Family, family_of, singled_out
from core.analysis.control_plan.finding import Basis, Finding
from core.analysis.control_plan.fraud import FraudScores
from core.analysis.control_plan.knowledge import HazardEvidence
from core.analysis.control_plan.own_results import PRACTICES, OwnEvidence, is_recent, last_failure
from core.analysis.limits.book import LimitBook
from core.analysis.materials.decisions import CurrentDecisions
from core.analysis.materials.identity import ANY
from core.analysis.materials.reading import ReadRow
from core.analysis.suppliers.matching import supplier_key
from core.analysis.suppliers.material_results import ResultSeries
from core.models.checkpoints import Checkpoints
from core.vocabulary.places import Place
from core.vocabulary.substances import Substances
from core.workspace.materials.store import Decision
from core.workspace.reviews.store import Panel


@dataclass(frozen=True, slots=True)
class PlanLine:
    row: ReadRow
    finding: Finding
    likelihood: int
    severity: int
    detectability: int
    override: Decision | None = None
    own: OwnEvidence | None = None
    leads: bool = False  # after a recent breach, or a find of something prohibited
    adjustment: str = ""  # how the material's use or fraud scores changed the levels
    reviews: tuple[Panel, ...] = ()  # on the hazard, or on members of its family, in this food

    @property
    def place(self) -> Place | None:
        """None unless the material is one known food."""
        return Place("food", self.row.food.id) if self.row.food else None

    @property
    def score(self) -> int:
        return self.likelihood * self.severity * self.detectability

    @property
    def computed(self) -> str:
        return "high" if self.leads else ratings.rating(self.score)

    @property
    def situation(self) -> str:
        """What an override stores as `computed`: the rating, and any failure that it knew of."""
        failed = self.own.last_failure if self.own and self.leads else None
        return f"high after the failure of {failed}" if failed else self.computed

    @property
    def overridden(self) -> bool:
        """An override holds against a failure only if it was decided in view of that failure."""
        return bool(self.override and (not self.leads or self.override.computed == self.situation))

    @property
    def rating(self) -> str:
        return self.override.value if self.override and self.overridden else self.computed


@dataclass(frozen=True, slots=True)
class Vulnerability:
    """One material's exposure to fraud."""

    row: ReadRow
    scores: FraudScores
    lines: Sequence[PlanLine]  # one for each family of adulterants, the highest score first


@dataclass(frozen=True, slots=True)
class ControlPlan:
    lines: Sequence[PlanLine]  # most pressing first, whatever the order of the rows
    fraud: Sequence[Vulnerability]  # the most vulnerable first


def make_plan(
    rows: Sequence[ReadRow],
    results: Sequence[Sequence[ResultSeries]],
    decisions: CurrentDecisions,
    models: Checkpoints,
    book: LimitBook,
    today: date,
) -> ControlPlan:
    """Plan for `rows`, given each one's `results`.

    A row that was not read gets only what the team has found in it or the analyst has rated.
    """
    knowledge = HazardEvidence(rows, models, book, decisions.rules_off())
    rated = {each.id: knowledge.notifications.line_for(each) for each in decisions.kept(ANY)}
    lines: list[PlanLine] = []
    fraud: list[Vulnerability] = []
    for row, series, related in zip(rows, results, _same_supplier(rows, results), strict=True):
        if row.status == "left out":
            continue
        kept = [
            knowledge.notifications.line_for(hazard)
            for hazard in decisions.kept(row.key)
            if row.key != ANY
        ]
        own = _own_evidence(series, related, kept, knowledge, book, models.substances, today)
        observed = [each.family for each in own.values() if each.observed]
        found = knowledge.findings(row, [*kept, *observed], decisions.settings.hazards)
        # A pesticide with levels of its own for the whole list leaves the line of its screen.
        members = (member for each in found.planned.values() for member in each.members)
        if singled := [rated[member.id] for member in members if member.id in rated]:
            found = knowledge.findings(
                row, [*kept, *observed, *singled], decisions.settings.hazards
            )
        planned = {
            key: _line(row, finding, own.get(key), decisions, today)
            for key, finding in found.planned.items()
        }
        assessed = [
            planned.get(each.hazard.id) or _line(row, each, None, decisions, today)
            for each in found.fraud
        ]
        # The analyst's scores can raise a seldom reported fraud into the plan.
        planned |= {x.finding.hazard.id: x for x in assessed if x.score >= ratings.HIGH}
        lines += planned.values()
        assessed += [line for line in planned.values() if line.finding.kind == "illegal dye"]
        if row.parts:
            scores = fraud_scores(row, decisions)
            fraud.append(Vulnerability(row, scores, sorted(assessed, key=_priority)))
    fraud.sort(key=lambda each: (-max((x.score for x in each.lines), default=0), each.row.key))
    return ControlPlan(sorted(lines, key=_priority), fraud)


def fraud_scores(row: ReadRow, decisions: CurrentDecisions) -> FraudScores:
    return FraudScores(
        int(decisions.value("price", row.key) or 0),
        int(decisions.value("supply chain", row.key) or 0),
        int(decisions.value("detection", row.key) or 0),
    )


def _priority(line: PlanLine) -> tuple[object, ...]:
    return (
        not line.leads,
        ratings.RATINGS.index(line.rating),
        -line.score,
        -line.finding.reports,
        -round(line.finding.share or 0, 4),
        line.row.key,
        line.finding.hazard.id,
    )


def _same_supplier(
    rows: Sequence[ReadRow], results: Sequence[Sequence[ResultSeries]]
) -> list[list[ResultSeries]]:
    """For each row, the breaches and finds in its supplier's other items of the same food.

    A result that names no supplier has that of the row to which it surely belongs.
    """
    suppliers = [supplier_key(row.material.supplier) for row in rows]
    supplied = {
        (supplier, lot.result.id)
        for supplier, series in zip(suppliers, results, strict=True)
        for each in series
        if each.match == "own" and not each.supplier
        for lot in each.history
    }

    def from_supplier(supplier: str, series: Sequence[ResultSeries]) -> Iterator[ResultSeries]:
        for each in series:
            if each.match != "other":
                continue
            if supplier_key(each.supplier) == supplier:
                yield each
            elif lots := tuple(x for x in each.history if (supplier, x.result.id) in supplied):
                yield replace(each, history=lots)

    return [
        list(from_supplier(supplier, series)) if supplier else []
        for supplier, series in zip(suppliers, results, strict=True)
    ]


def _own_evidence(
    series: Sequence[ResultSeries],
    same_supplier: Sequence[ResultSeries],
    kept: Sequence[Family],
    knowledge: HazardEvidence,
    book: LimitBook,
    substances: Substances,
    today: date,
) -> dict[str, OwnEvidence]:
    """By the id of the line's hazard. A pesticide, drug or dye that failed gets its own line."""

    def lines_of(each: ResultSeries) -> tuple[Family, Family, bool]:
        """The substance's own line, that of its screen, and whether any find is a failure."""
        banned = bool(each.found) and book.is_banned(each.substance)
        kind = "veterinary drug" if banned else knowledge.notifications.kind(each.substance)
        family = singled_out(each.substance, kind, substances)
        wider = family_of(each.substance, kind, substances)
        return family, wider if wider.test else family, banned or family.prohibited

    of_supplier: dict[Family, list[ResultSeries]] = defaultdict(list)
    for each in same_supplier:
        family, _, forbidden = lines_of(each)
        if family.kind in PRACTICES and is_recent(last_failure(each, forbidden), today):
            of_supplier[family].append(each)
    noted = [each.history for failures in of_supplier.values() for each in failures]
    groups: dict[Family, list[ResultSeries]] = defaultdict(list)
    apart: dict[Family, list[ResultSeries]] = defaultdict(list)
    prohibited = set()
    for each in series:
        if each.match == "other" and each.history in noted:
            continue
        family, wider, forbidden = lines_of(each)
        failed = each.match != "other" and last_failure(each, forbidden)
        if not (failed or family in kept or family in of_supplier):
            family = wider
        elif forbidden:
            prohibited.add(family)
        groups[family].append(each)
        if family.hazard != wider.hazard and each.match != "other":
            apart[wider].append(each)
    return {
        family.hazard.id: OwnEvidence(
            family,
            [each for each in groups[family] if each.match != "other"],
            [each for each in groups[family] if each.match == "other"],
            family in prohibited,
            of_supplier[family],
            apart[family],
        )
        for family in dict.fromkeys([*apart, *of_supplier, *groups])
    }


def _line(
    row: ReadRow,
    finding: Finding,
    own: OwnEvidence | None,
    decisions: CurrentDecisions,
    today: date,
) -> PlanLine:
    family, key = finding.family, row.key
    line = PlanLine(
        row,
        finding,
        finding.likelihood,
        decisions.level("severity", key, family) or family.severity,
        decisions.level("detectability", key, family)
        or ratings.DEFAULTS[family.kind].detectability,
        decisions.find("rating", key, family.hazard.id),
    )
    if family.microbiological and row.use:
        line = _for_use(line, row.use)
    elif family.kind == "fraud":
        line = _for_fraud(line, fraud_scores(row, decisions))
    if line.adjustment:  # a level that the analyst set for this very line has the last word
        line = replace(
            line,
            severity=int(decisions.value("severity", key, family.hazard.id) or line.severity),
            detectability=int(
                decisions.value("detectability", key, family.hazard.id) or line.detectability
            ),
        )
    if not own:
        return line
    observed: set[Basis] = {"observed"} if own.observed else set()
    sources = finding.sources | observed
    return replace(
        line,
        finding=replace(finding, sources=sources, observed=own.note, found=own.found),
        likelihood=max(line.likelihood, own.likelihood(today)),
        own=own,
        leads=own.leads(today),
    )


def _for_use(line: PlanLine, use: str) -> PlanLine:
    if use == ratings.READY_TO_EAT:
        note = "Ready to eat: no later step controls it, so detectability is one higher."
        return replace(line, detectability=min(5, line.detectability + 1), adjustment=note)
    if use == ratings.SUPPLIER_TREATED:
        note = "Treated by the supplier: likelihood is at most 2, and tests verify the treatment."
        return replace(line, likelihood=min(2, line.likelihood), adjustment=note)
    note = "A kill step on site controls it, so detectability is 1."
    return replace(line, detectability=1, adjustment=note)


def _for_fraud(line: PlanLine, scores: FraudScores) -> PlanLine:
    if scores == FraudScores():
        return line
    return replace(
        line,
        likelihood=scores.likelihood(line.likelihood),
        detectability=scores.detection or line.detectability,
        adjustment="Your scores for price, supply chain and detection apply.",
    )
