"""The one way in which observations are written, which keeps their tallies true."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.workspace.entries import DETAILS, FORM_SEPARATOR, Entry, digest_of
from core.workspace.observations.tallies import recount
from core.workspace.schema import observations, retractions, substances
from core.workspace.statements import already_stored, chunks, insert_missing


@dataclass(frozen=True, slots=True)
class ObservationChange:
    """A new observation, a retraction, or both at once, which is a correction."""

    entry: Entry | None
    retracts: int | None = None
    reason: str = ""


def write(
    connection: sa.Connection, changes: Sequence[ObservationChange], signature: Mapping[str, object]
) -> None:
    digests = _store_substances(connection, [each.entry for each in changes if each.entry])
    added = [
        {
            "substance": digests[entry.stored],
            "place_kind": entry.place.kind,
            "place": entry.place.id,
            "present": entry.present,
            **{name: getattr(entry.details, name) for name in DETAILS},
            "forms": FORM_SEPARATOR.join(entry.details.forms),
            "replaces": each.retracts,
            "reason": each.reason,
            "token": entry.token,
            "sample_key": entry.sample_key,
            **signature,
        }
        for each in changes
        if (entry := each.entry)
    ]
    retracted = [
        {"observation": each.retracts, "reason": each.reason, **signature}
        for each in changes
        if each.retracts
    ]
    for table, rows in ((observations, added), (retractions, retracted)):
        if rows:
            connection.execute(table.insert(), rows)
    changed = [(digests[each.entry.stored], each.entry.place.id) for each in changes if each.entry]
    pairs = sa.select(observations.c.substance, observations.c.place)
    for chunk in chunks([each.retracts for each in changes if each.retracts]):
        changed += map(tuple, connection.execute(pairs.where(observations.c.id.in_(chunk))))
    recount(connection, changed)


def stored_tokens(connection: sa.Connection, tokens: Sequence[str | None]) -> set[str]:
    return already_stored(connection, observations.c.token, filter(None, tokens))


def _store_substances(connection: sa.Connection, entries: Sequence[Entry]) -> dict[Query, str]:
    given = {entry.stored: entry.substance for entry in entries}
    digests = {stored: digest_of(stored) for stored in given}
    rows = {
        digests[stored]: {
            "digest": digests[stored],
            "name": stored.name,
            "text": stored.text,
            "substance_id": known.id if isinstance(known, Substance) else "",
            "cas": (known.cas or "") if isinstance(known, Substance) else "",
        }
        for stored, known in given.items()
    }
    insert_missing(connection, substances.c.digest, rows)
    return digests
