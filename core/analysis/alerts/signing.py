"""Acknowledge alerts, and mark a list as reviewed. Both need the analyst role."""

from collections.abc import Collection

from core.analysis.alerts.answer import ListAlerts
from core.errors import InputError
from core.vocabulary.query import plain
from core.workspace.alerts.store import Acknowledgement, AlertLog, ListReview
from core.workspace.database import Database

MAX_NOTE = 1000


def acknowledge(answer: ListAlerts, ids: Collection[str], note: str, database: Database) -> None:
    """Record the open alerts with these `ids` as seen by the current user.

    An acknowledged alert opens again only if it gets new evidence. Raises InputError, and records
    nothing, if an id is not that of an open alert in `answer`.
    """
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
    """Record that the user has seen every alert in `answer`.

    Incidents that were imported after `answer` was computed still raise alerts. Raises InputError
    if `answer` was asked for from a chosen day, rather than from the last review.
    """
    if answer.since_is == "chosen":
        raise InputError("A review covers everything since the last one, so give it no first day.")
    note = plain(note, "note", MAX_NOTE)
    review = ListReview(answer.listing, answer.age.read_to["RASFF"], len(answer.alerts), note)
    AlertLog(database, answer.first_screening).review(answer.name, review)
