"""A list's alerts in words and as JSON, the same on the page, in a terminal and in the digest."""

from collections.abc import Sequence

from core.analysis.alerts.answer import Alert, AlertKind, ListAlerts
from core.analysis.materials.reading import ReadRow
from core.analysis.screening.describe_lines import material_title
from core.wording import counted
from core.workspace.alerts.store import Acknowledgement

LABELS: dict[AlertKind, str] = {
    "new": "New hazard",
    "rising": "Rising",
    "incidents": "New incidents",
    "spread": "May spread",
}
CAUTION = (
    "Alerts rest on reported incidents, which follow where inspectors look, so no alert does not "
    "mean safe. Most warnings are not followed by a wave, and those of spread least often."
)


def period(answer: ListAlerts) -> str:
    if answer.since_is == "chosen":
        return f"from incidents dated {answer.since} or later"
    if answer.since_is == "reviewed":
        return f"since the review by {answer.review.author} on {answer.since}"
    return f"since the list was first saved on {answer.since}"


def headline(answer: ListAlerts) -> str:
    signed = f" {len(answer.acknowledged):,} acknowledged." if answer.acknowledged else ""
    if not answer.alerts:
        return f"No open alert {period(answer)}.{signed}"
    materials = len({alert.row.key for alert in answer.alerts})
    return (
        f"{counted(len(answer.alerts), 'alert')} for {materials:,} of "
        f"{counted(answer.watched, 'watched material')}, {period(answer)}.{signed}"
    )


def notes(answer: ListAlerts) -> list[str]:
    """Say what the alerts leave out."""
    said = []
    if answer.unwatched:
        rows = counted(len(answer.unwatched), "row")
        said.append(f"No alert can be raised for {rows}: unread, left out or not a named food.")
    if answer.covered:
        incidents = counted(answer.covered, "newly imported incident")
        said.append(f"The shipped counts already cover {incidents}, for which no alert is raised.")
    return said


def why_unwatched(row: ReadRow) -> str:
    if row.parts:
        return f"It is read as {row.read_as}, and alerts follow named foods only."
    return " ".join(row.notes)


def alert_title(alert: Alert) -> str:
    return f"{material_title(alert.row.material)}: {hazard_title(alert)}"


def hazard_title(alert: Alert) -> str:
    """Return the family's name, with those of the members that were reported."""
    members = [name for name in alert.members if name != alert.hazard.name]
    return f"{alert.hazard.name} ({', '.join(members)})" if members else alert.hazard.name


def by_family(alerts: Sequence[Alert]) -> dict[str, list[Alert]]:
    """Group alerts under the control plan's families, keeping their order."""
    groups: dict[str, list[Alert]] = {}
    for alert in alerts:
        groups.setdefault(alert.group.hazard.name, []).append(alert)
    return groups


def signature(entry: Acknowledgement) -> str:
    note = f": {entry.note}" if entry.note else "."
    return f"Acknowledged by {entry.author} on {entry.recorded_at:%Y-%m-%d}{note}"


def alerts_json(answer: ListAlerts, top: int = 0) -> dict[str, object]:
    """Return the answer with its first `top` open alerts, or with all for 0."""
    return {
        "list": answer.name,
        "since": answer.since.isoformat(),
        "since_is": answer.since_is,
        "alerts": list(map(_alert_json, answer.alerts[: top or None])),
        "acknowledged": list(map(_alert_json, answer.acknowledged)),
        "unwatched": [
            {"row": row.material.row, "material": row.material.name, "reason": why_unwatched(row)}
            for row in answer.unwatched
        ],
        "notes": notes(answer),
        "data_age": answer.age.as_json(),
        "model_version": answer.model_version,
    }


def _alert_json(alert: Alert) -> dict[str, object]:
    material, signed = alert.row.material, alert.acknowledgement
    return {
        "id": alert.id,
        "material": material.name,
        "row": material.row,
        "origins": alert.row.origins,
        "supplier": material.supplier,
        "code": material.code,
        "hazard": alert.hazard.name,
        "hazard_id": alert.hazard.id,
        "family": alert.group.hazard.name,
        "members": alert.members,
        "kinds": alert.kinds,
        "what": alert.what,
        "references": alert.references,
        "evidence": [
            {
                "source": each.source,
                "reference": each.reference,
                "date": f"{each.date:%Y-%m}" if each.shipped else each.date.isoformat(),
                "food": each.food,
                "origins": each.origins,
                "incidents": each.count,
                "text": each.text,
            }
            for each in alert.evidence
        ],
        "acknowledgement": signed
        and {"by": signed.author, "on": f"{signed.recorded_at:%Y-%m-%d}", "note": signed.note},
    }
