"""A screening as tables, which the page and both reports only lay out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import get_args

from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import DEFAULTS, RATINGS
from core.analysis.materials.reading import ReadRow, RowStatus
from core.analysis.screening import Screening, describe_screening
from core.analysis.spreadsheet import Sheet

MAP_MATERIALS, MAP_HAZARDS = 30, 20
SHARE = "Predicted share"
OBSERVED = "Your own results (observed)"
VERDICTS = "Expert verdicts"


@dataclass(frozen=True, slots=True)
class HeatMap:
    materials: Sequence[ReadRow]
    hazards: Sequence[str]
    cells: Mapping[tuple[int, str], PlanLine]  # by row number and hazard
    caption: str


def plan_sheet(screening: Screening) -> Sheet:
    observed = any(line.finding.observed for line in screening.plan)
    reviewed = any(line.reviews for line in screening.plan)
    columns = {
        "Rank": 6,
        "Rating": 8,
        "Material": 18,
        "Hazard": 16,
        "Origin": 11,
        "Supplier": 13,
        "Row": 6,
        "Kind": 12,
        "Score": 6,
        "L": 3,
        "S": 3,
        "D": 3,
        SHARE: 10,
        **({VERDICTS: 30} if reviewed else {}),
        "Evidence (reported)": 44,
        **({OBSERVED: 30} if observed else {}),
        "Test method": 16,
        "Samples": 9,
        "Override": 18,
    }
    samples = screening.settings.samples
    rows = [
        (
            *(rank, line.rating, _named(line.row), line.finding.hazard.name),
            *(line.row.material.origin, line.row.material.supplier, line.row.material.row),
            *(line.finding.kind, line.score, line.finding.likelihood, line.severity),
            *(line.detectability, line.finding.share),
            *[describe_screening.verdicts(line)] * reviewed,
            evidence(line),
            *[line.finding.observed] * observed,
            line.method,
            samples if line.sampled else None,
            describe_screening.override_note(line),
        )
        for rank, line in enumerate(screening.plan, start=1)
    ]
    return Sheet("Plan", columns, rows)


def _named(row: ReadRow) -> str:
    return f"{row.material.name} [{row.material.code}]" if row.material.code else row.material.name


def evidence(line: PlanLine) -> str:
    """A line may be read alone, so it says when its row was not taken as written."""
    row, references = line.row, ", ".join(line.finding.references)
    parts = [
        "Its row needs checking." * (row.status == "check"),
        f"Read as {row.read_as}." * bool(row.status != "exact" and row.read_as),
        line.finding.evidence,
        f"Latest references, any origin: {references}." * bool(references),
    ]
    return " ".join(filter(None, parts))


def by_status(rows: Sequence[ReadRow]) -> list[ReadRow]:
    """Those that need attention come first."""
    return sorted(rows, key=lambda row: get_args(RowStatus).index(row.status))


def materials_sheet(rows: Sequence[ReadRow]) -> Sheet:
    columns = {"Row": 7, "Status": 13, "Material": 28, "Origin": 16, "Read as": 30, "Note": 56}
    return Sheet(
        "Materials",
        {**columns, "Supplier": 20, "Code": 12},
        [
            (
                m.row,
                row.status,
                m.name,
                m.origin,
                row.read_as,
                " ".join(row.notes),
                m.supplier,
                m.code,
            )
            for row in rows
            for m in [row.material]
        ],
    )


def changes_sheet(screening: Screening) -> Sheet:
    columns = {"Change": 18, "Material": 28, "Origin": 16, "Supplier": 20, "Hazard": 26}
    rows = [astuple(change) for change in screening.changes]
    return Sheet("Changes", {**columns, "Before": 28, "Now": 28}, rows)


def decisions_sheet(screening: Screening) -> Sheet:
    columns = {"Recorded (UTC)": 18, "By": 14, "Set": 14, "For": 44, "To": 16, "Reason": 44}
    rows = [
        (
            *(f"{each.recorded_at:%Y-%m-%d %H:%M}", each.author, each.topic),
            *(
                describe_screening.decision_subject(each),
                describe_screening.decision_value(each),
                each.reason,
            ),
            logged.state,
        )
        for logged in screening.log
        for each in [logged.decision]
    ]
    return Sheet("Decisions", {**columns, "State": 18}, rows)


def scales_sheet(screening: Screening) -> Sheet:
    columns = {"Kind": 24, "Severity": 10, "Detectability": 14, "Default": 12}
    rows = [
        (
            kind,
            int(screening.standing.value("severity", kind=kind) or default.severity),
            int(screening.standing.value("detectability", kind=kind) or default.detectability),
            f"S {default.severity}, D {default.detectability}",
            default.why,
        )
        for kind, default in DEFAULTS.items()
    ]
    return Sheet("Scales", {**columns, "Reason for the default (model-written)": 66}, rows)


def heat_map(screening: Screening) -> HeatMap:
    """The materials at the top of the plan, by the hazards that weigh most among them."""
    ranked = {line.row.material.row: line.row for line in screening.plan}
    shown = dict(list(ranked.items())[:MAP_MATERIALS])
    lines = [line for line in screening.plan if line.row.material.row in shown]
    # Each material's first hazard goes first, so that its worst cell is seldom off the map.
    leading = Counter({id(x.row): x.finding.hazard.name for x in reversed(lines)}.values())
    worst = {line.finding.hazard.name: RATINGS.index(line.rating) for line in reversed(lines)}
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.finding.hazard.name] += line.score
    chosen = sorted(totals, key=lambda name: (name not in leading, worst[name], -totals[name]))
    hazards = sorted(chosen[:MAP_HAZARDS], key=lambda name: (worst[name], -totals[name]))
    every = len({line.finding.hazard.name for line in screening.plan})
    return HeatMap(
        list(shown.values()),
        hazards,
        {(line.row.material.row, line.finding.hazard.name): line for line in lines},
        f"Shows {len(shown)} of {len(screening.rows):,} materials and {len(hazards)} of "
        f"{every:,} hazards, from the top of the plan. A number is the score, * marks an override "
        "and ? a row to check. A blank is not in the plan, which does not mean safe."
        + " † marks a find in your own samples."
        * any(line.finding.found for line in lines),
    )


def map_title(row: ReadRow) -> str:
    title = describe_screening.material_title(row.material)
    return f"{'? ' * row.flagged}{row.material.row} · {title}"


def cell_text(line: PlanLine) -> str:
    return f"{line.score}{'*' * bool(line.override)}{'†' * line.finding.found}"
