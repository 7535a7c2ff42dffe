"""What `foodrisk screen` prints."""

from dataclasses import asdict
from functools import lru_cache

from core.analysis.control_plan.plan import PlanLine, Vulnerability
from core.analysis.control_plan.schedule import Schedule, ScheduledTest, lab_test
from core.analysis.limits.describe_limits import limit_json
from core.analysis.materials.reading import ReadRow
from core.analysis.screening import Screening, describe_lines, describe_screening, tables
from core.analysis.substance.describe_substance import CAUTION
from core.cli.console import Json, first
from core.cli.reviews.verdicts import print_reasons, print_with_tallies, reviews_json

SHOWN = 10
_limit_json = lru_cache(maxsize=4096)(limit_json)  # many materials share a limit


def print_screening(screening: Screening) -> None:
    print(f"Control plan: {screening.name}\n{describe_screening.headline(screening)}\n")
    for label, text in (
        *describe_screening.facts(screening),
        *describe_screening.provenance(screening)[:3],
    ):
        print(f"{label}: {text}")
    flagged = [row for row in tables.by_status(screening.rows) if row.flagged]
    print()
    for row in first(flagged, SHOWN):
        title = describe_lines.material_title(row.material)
        print(f"Row {row.material.row}, {title}: {row.status}. {' '.join(row.notes)}")
    if len(flagged) > SHOWN:
        print(f"The report has {len(flagged) - SHOWN:,} more such rows.")
    print()
    if top := first(screening.plan, SHOWN):
        print_with_tallies(
            ["Top of the plan", "rating", "score", "basis"],
            (
                [
                    describe_screening.line_title(line),
                    f"{line.rating} (overridden)" if line.overridden else line.rating,
                    str(line.score),
                    describe_lines.basis(line),
                ]
                for line in top
            ),
            [sum(line.reviews, ()) for line in top],
        )
        print_reasons(dict.fromkeys(panel for line in top for panel in line.reviews))
    print(CAUTION)


def screening_json(screening: Screening) -> Json:
    settings, suppliers = screening.settings, tables.suppliers_sheet(screening)
    return {
        "list": screening.name,
        "source": screening.source,
        "date": screening.made_at.isoformat(timespec="seconds"),
        "cutoff": screening.cutoff,
        "data_age": screening.age.as_json(),
        "model_version": screening.model_version,
        "settings": {**asdict(settings), "samples": settings.samples},
        "materials": [_row_json(row) for row in screening.rows],
        "plan": [_line_json(line, screening) for line in screening.plan],
        "schedule": [_test_json(entry) for entry in screening.schedule.entries],
        "totals": _totals_json(screening.schedule),
        "fraud": [_fraud_json(each) for each in screening.fraud],
        "suppliers": [dict(zip(suppliers.columns, row, strict=True)) for row in suppliers.rows],
        "since": screening.since and screening.since.id,
        "changes": [asdict(change) for change in screening.changes],
        "unmatched": [
            {"topic": x.topic, "about": describe_screening.decision_subject(x), "value": x.value}
            for x in screening.standing.unmatched
        ],
    }


def _row_json(row: ReadRow) -> Json:
    material = row.material
    return {
        **{key: getattr(material, key) for key in ("row", "name", "origin", "supplier", "code")},
        "status": row.status,
        "food": row.food and {"id": row.food.id, "name": row.food.name},
        "foods": [{"id": x.food.id, "name": x.food.name} for x in row.parts if x.food],
        "kind": row.kind,
        "forms": row.reading.forms if row.reading else (),
        "origins": row.origins,
        "use": row.use or None,
        "alternatives": [each.name for each in row.alternatives],
        "notes": row.notes,
    }


def _line_json(line: PlanLine, screening: Screening) -> Json:
    finding, override = line.finding, line.override
    test = lab_test(finding.family.test, screening.standing)
    return {
        "row": line.row.material.row,
        "material": line.row.material.name,
        "hazard": {
            "id": finding.hazard.id,
            "name": finding.hazard.name,
            "kind": finding.kind,
            "members": [{"id": each.id, "name": each.name} for each in finding.members],
        },
        "basis": finding.basis,
        "textbook": finding.textbook or None,
        "limits": [_limit_json(limit) for limit in finding.limits],
        "rating": line.rating,
        "leads": line.leads,
        "score": line.score,
        "likelihood": line.likelihood,
        "severity": line.severity,
        "detectability": line.detectability,
        "probability": finding.share,
        "evidence": describe_lines.support(line),
        "observed": finding.observed or None,
        "found": finding.found,
        "reviews": reviews_json(*line.reviews),
        "references": finding.references,
        "test": test.name,
        "method": test.method,
        "override": override
        and {
            "reason": override.reason,
            "by": override.author,
            "computed": line.computed,
            "suspended": not line.overridden,
        },
    }


def _test_json(entry: ScheduledTest) -> Json:
    return {
        "row": entry.row.material.row,
        "material": entry.row.material.name,
        "test": entry.test.name,
        "hazards": [line.finding.hazard.id for line in entry.lines],
        "method": entry.test.method,
        "sample": entry.test.sample or None,
        "limit": describe_lines.scheduled_limits(entry) or None,
        "frequency": describe_lines.frequency(entry),
        "wanted": entry.wanted,
        "funded": entry.funded,
        "cost": entry.test.cost,
        "samples": entry.samples,
        "why": entry.why,
    }


def _totals_json(schedule: Schedule) -> Json:
    totals = {"tests": schedule.tests, "cost": schedule.cost, "coverage": schedule.coverage}
    return {**totals, "uncovered": len(schedule.uncovered)}


def _fraud_json(assessed: Vulnerability) -> Json:
    return {
        "row": assessed.row.material.row,
        "material": assessed.row.material.name,
        "scores": {name: score or None for name, score in asdict(assessed.scores).items()},
        "families": [
            {
                "name": line.finding.hazard.name,
                "adulterants": [each.name for each in line.finding.members],
                "rating": line.rating,
                "score": line.score,
                "evidence": describe_lines.support(line),
            }
            for line in assessed.lines
        ],
    }
