"""What `foodrisk screen` prints."""

from dataclasses import asdict

from core.analysis.control_plan.plan import PlanLine
from core.analysis.materials.reading import ReadRow
from core.analysis.screening import Screening, describe_screening, tables
from core.analysis.substance.describe_substance import CAUTION
from core.cli.console import Json, first
from core.cli.reviews.verdicts import print_reasons, print_with_tallies, reviews_json

SHOWN = 10


def print_screening(screening: Screening) -> None:
    print(f"Test plan: {screening.name}\n{describe_screening.headline(screening)}\n")
    for label, text in describe_screening.facts(screening):
        print(f"{label}: {text}")
    flagged = [row for row in tables.by_status(screening.rows) if row.flagged]
    print()
    for row in first(flagged, SHOWN):
        title = describe_screening.material_title(row.material)
        print(f"Row {row.material.row}, {title}: {row.status}. {' '.join(row.notes)}")
    if len(flagged) > SHOWN:
        print(f"The report has {len(flagged) - SHOWN:,} more such rows.")
    print()
    if top := first(screening.plan, SHOWN):
        print_with_tallies(
            ["Top of the plan", "rating", "score"],
            (
                [
                    f"{line.finding.hazard.name} in "
                    f"{describe_screening.material_title(line.row.material)}",
                    line.rating + " (overridden)" * bool(line.override),
                    str(line.score),
                ]
                for line in top
            ),
            [sum(line.reviews, ()) for line in top],
        )
        print_reasons(dict.fromkeys(panel for line in top for panel in line.reviews))
    print(CAUTION)


def screening_json(screening: Screening) -> Json:
    return {
        "list": screening.name,
        "source": screening.source,
        "date": screening.made_at.isoformat(timespec="seconds"),
        "cutoff": screening.cutoff,
        "model_version": screening.model_version,
        "settings": {**asdict(screening.settings), "samples": screening.settings.samples},
        "materials": [_row_json(row) for row in screening.rows],
        "plan": [_line_json(line) for line in screening.plan],
        "since": screening.since and screening.since.id,
        "changes": [asdict(change) for change in screening.changes],
        "unmatched": [
            {
                "topic": each.topic,
                "about": describe_screening.decision_subject(each),
                "value": each.value,
            }
            for each in screening.standing.unmatched
        ],
    }


def _row_json(row: ReadRow) -> Json:
    return {
        **{key: value for key, value in asdict(row.material).items() if key != "fault"},
        "status": row.status,
        "food": row.food and {"id": row.food.id, "name": row.food.name},
        "origins": row.origins,
        "notes": row.notes,
    }


def _line_json(line: PlanLine) -> Json:
    finding, override = line.finding, line.override
    return {
        "row": line.row.material.row,
        "material": line.row.material.name,
        "hazard": {"id": finding.hazard.id, "name": finding.hazard.name, "kind": finding.kind},
        "rating": line.rating,
        "score": line.score,
        "likelihood": finding.likelihood,
        "severity": line.severity,
        "detectability": line.detectability,
        "probability": finding.share,
        "evidence": finding.evidence,
        "observed": finding.observed or None,
        "found": finding.found,
        "reviews": reviews_json(*line.reviews),
        "references": finding.references,
        "method": line.method or None,
        "override": override
        and {"reason": override.reason, "by": override.author, "computed": line.computed},
    }
