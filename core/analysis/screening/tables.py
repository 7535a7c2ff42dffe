"""A screening as tables, which the page and both reports only lay out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import get_args

from core.analysis.control_plan.lab_tests import TESTS
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import DEFAULTS
from core.analysis.control_plan.schedule import ScheduledTest, lab_test
from core.analysis.control_plan.textbook import RULES
from core.analysis.materials.reading import ReadRow, RowStatus
from core.analysis.screening import Screening, describe_lines, describe_screening
from core.analysis.spreadsheet import Cell, ReportTable
from core.analysis.suppliers.tables import failures_sheet, supplier_lines, supplier_sheet
from core.wording import some_of

SHARE = "Predicted share"
OBSERVED = "Your own results (observed)"
VERDICTS = "Expert verdicts"

# Heading, width in characters, and the cell of a line.
_PLAN_COLUMNS: tuple[tuple[str, int, Callable[[PlanLine], Cell]], ...] = (
    ("Rating", 8, lambda line: line.rating),
    ("Material", 22, lambda line: _named(line.row)),
    ("Hazard", 18, describe_lines.hazard_title),
    ("Basis", 16, describe_lines.basis),
    ("Origin", 10, lambda line: line.row.material.origin),
    ("Supplier", 13, lambda line: line.row.material.supplier),
    ("Row", 6, lambda line: line.row.material.row),
    ("Kind", 12, lambda line: line.finding.kind),
    ("Score", 6, lambda line: line.score),
    ("L", 3, lambda line: line.likelihood),
    ("S", 3, lambda line: line.severity),
    ("D", 3, lambda line: line.detectability),
    (SHARE, 10, lambda line: line.finding.share),
    (OBSERVED, 34, lambda line: line.finding.observed),
    (VERDICTS, 30, describe_lines.verdicts),
    ("Evidence", 60, describe_lines.evidence),
    ("Limit", 36, describe_lines.limits),
    ("Test", 16, lambda line: line.finding.family.test),
    ("Override", 20, describe_lines.override_note),
)


def plan_sheet(screening: Screening) -> ReportTable:
    """The columns for own results and verdicts appear only if there are any."""
    plan = screening.plan
    unused = {
        OBSERVED: not any(line.finding.observed for line in plan),
        VERDICTS: not any(line.reviews for line in plan),
    }
    columns = [column for column in _PLAN_COLUMNS if not unused.get(column[0])]
    rows = [(rank, *(cell(line) for *_, cell in columns)) for rank, line in enumerate(plan, 1)]
    return ReportTable(
        "Plan", {"Rank": 6, **{heading: width for heading, width, _ in columns}}, rows
    )


def _named(row: ReadRow) -> str:
    return f"{row.material.name} [{row.material.code}]" if row.material.code else row.material.name


def priorities_sheet(screening: Screening, most: int) -> ReportTable:
    """The first materials of the plan, each with the hazards of its highest rating."""
    lines: dict[int, list[PlanLine]] = defaultdict(list)
    for line in screening.plan:
        lines[line.row.material.row].append(line)
    first_test: dict[object, ScheduledTest] = {}
    for entry in screening.schedule.entries:
        first_test.setdefault(entry.row.key, entry)
    rows = []
    for own in list(lines.values())[:most]:
        first, entry = own[0], first_test[own[0].row.key]
        hazards = [describe_lines.hazard_title(x) for x in own if x.rating == first.rating]
        rows.append(
            (
                first.rating,
                describe_lines.material_title(first.row.material),
                some_of(hazards, 2),
                describe_lines.main_reason(first),
                f"{entry.test.name}, {describe_lines.frequency(entry)}",
            )
        )
    columns = {"Rating": 9, "Material": 34, "Hazards": 30, "Why": 17}
    return ReportTable("Priorities", {**columns, "First test": 26}, rows)


def schedule_sheet(screening: Screening) -> ReportTable:
    """A row for each test of each material, in the order of `schedule.entries`."""
    columns = {"Rating": 8, "Material": 24, "Test": 20, "Frequency": 14, "Tests a year": 8}
    columns |= {"Cost a year": 8, "For": 34, "Limit": 50, "Method": 30, "Sample": 22}
    rows = [
        (
            entry.lines[0].rating,
            _named(entry.row),
            entry.test.name,
            describe_lines.frequency(entry),
            entry.funded if entry.wanted else None,
            round(entry.funded * entry.test.cost) if entry.wanted else None,
            describe_lines.analytes(entry),
            describe_lines.scheduled_limits(entry),
            entry.test.method,
            entry.test.sample,
            entry.row.material.origin,
            entry.row.material.supplier,
            entry.why,
        )
        for entry in screening.schedule.entries
    ]
    return ReportTable(
        "Schedule", {**columns, "Origin": 10, "Supplier": 14, "Why so often": 24}, rows
    )


def quote_sheet(screening: Screening) -> ReportTable:
    """The year's tests summed over materials, as a laboratory would price them."""
    by_test: dict[str, list[ScheduledTest]] = defaultdict(list)
    for entry in screening.schedule.entries:
        if entry.funded:
            by_test[entry.test.name].append(entry)
    rows = []
    for name, entries in sorted(by_test.items()):
        test, count = entries[0].test, sum(entry.funded for entry in entries)
        foods = dict.fromkeys(_matrix(entry.row) for entry in entries)
        about = name, test.method, test.sample, some_of(list(foods), 6)
        rows.append((*about, len(entries), count, test.cost, round(count * test.cost)))
    columns = {"Test": 24, "Method": 40, "Sample": 28, "Matrices": 44, "Materials": 10}
    return ReportTable(
        "Quote", {**columns, "Tests a year": 9, "Cost each": 8, "Cost a year": 9}, rows
    )


def _matrix(row: ReadRow) -> str:
    return row.parts[0].name if len(row.parts) == 1 else row.material.name


def uncovered_sheet(screening: Screening) -> ReportTable:
    rows = [
        (
            entry.lines[0].rating,
            describe_lines.material_title(entry.row.material),
            entry.test.name,
            describe_lines.analytes(entry),
            entry.test.cost,
        )
        for entry in screening.schedule.uncovered
    ]
    columns = {"Rating": 8, "Material": 36, "Test": 26, "For": 50, "Cost each": 10}
    return ReportTable("Uncovered", columns, rows)


def fraud_sheet(screening: Screening) -> ReportTable:
    """A row for each material and family of adulterants, and one for a material with none."""
    rows: list[tuple[Cell, ...]] = []
    for each in screening.fraud:
        title = describe_lines.material_title(each.row.material)
        scores = [score or None for score in astuple(each.scores)]
        for line in each.lines:
            finding = line.finding
            textbook = f"Textbook (model-written): {finding.textbook}" if finding.reasons else ""
            evidence = f"{finding.evidence} {textbook}".strip()
            levels = line.score, line.likelihood, *scores
            rows.append((line.rating, title, finding.hazard.name, *levels, evidence))
        if not each.lines:
            rows.append(("", title, "none on record", None, None, *scores, ""))
    columns = {"Rating": 8, "Material": 30, "Fraud": 24, "Score": 7, "L": 4, "Price": 6}
    return ReportTable(
        "Fraud", {**columns, "Supply chain": 8, "Detection": 10, "Evidence": 70}, rows
    )


def suppliers_sheet(screening: Screening) -> ReportTable:
    return supplier_sheet(screening.supplied, screening.results)


def failed_lots_sheet(screening: Screening) -> ReportTable:
    return failures_sheet(supplier_lines(screening.supplied, screening.results), screening.former)


def by_status(rows: Sequence[ReadRow]) -> list[ReadRow]:
    """Those that need attention come first."""
    return sorted(rows, key=lambda row: get_args(RowStatus).index(row.status))


def materials_sheet(rows: Sequence[ReadRow]) -> ReportTable:
    columns = {"Row": 7, "Status": 13, "Material": 28, "Origin": 16, "Read as": 30, "Note": 56}
    return ReportTable(
        "Materials",
        {**columns, "Supplier": 20, "Code": 12, "Use": 14},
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
                row.use,
            )
            for row in rows
            for m in [row.material]
        ],
    )


def changes_sheet(screening: Screening) -> ReportTable:
    columns = {"Change": 18, "Material": 28, "Origin": 16, "Supplier": 20, "Hazard": 26}
    rows = [astuple(change) for change in screening.changes]
    return ReportTable("Changes", {**columns, "Before": 28, "Now": 28}, rows)


def decisions_sheet(screening: Screening) -> ReportTable:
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
    return ReportTable("Decisions", {**columns, "State": 18}, rows)


def scales_sheet(screening: Screening) -> ReportTable:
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
    return ReportTable("Scales", {**columns, "Reason for the default (model-written)": 66}, rows)


def tests_sheet(screening: Screening) -> ReportTable:
    tests = [lab_test(name, screening.standing) for name in TESTS]
    rows = [(x.name, x.method, x.cost, x.sample) for x in tests if x.in_laboratory]
    return ReportTable("Tests", {"Test": 28, "Method": 60, "Cost": 8, "Sample": 40}, rows)


def textbook_sheet(screening: Screening) -> ReportTable:
    off = screening.standing.rules_off()
    rows = [
        (
            rule.name not in off,
            rule.name,
            ", ".join(f"{x} ({y})" for x, y in rule.hazards),
            rule.why,
        )
        for rule in RULES
    ]
    columns = {"In use": 8, "Rule": 34, "Hazards (likelihood)": 56, "Reason (model-written)": 56}
    return ReportTable("Textbook", columns, rows)
