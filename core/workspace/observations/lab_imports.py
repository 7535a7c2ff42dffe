"""Which of a file's results are new, which revise a stored one, and which are already there."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import Entry, State, digest
from core.workspace.observations.writes import ObservationChange, stored_tokens, write
from core.workspace.schema import STANDING, observations
from core.workspace.statements import chunks


@dataclass(frozen=True, slots=True)
class Settled:
    changes: list[ObservationChange] = field(default_factory=list)
    conflicts: dict[str | None, int] = field(default_factory=dict)  # token -> a corrected result


def already_there(
    database: Database, tokens: Sequence[str], *, again: bool
) -> tuple[list[str], dict[str, State]]:
    """Each row's token, and the state of those that are stored.

    A retracted row that is imported `again` goes on under the digest of its token.
    """
    current, states = list(tokens), _states(database, tokens)
    while True:
        heirs = {each: digest(each) for each in current if states.get(each) == "retracted"}
        states |= _states(database, list(heirs.values()))
        if not (moved := {old: new for old, new in heirs.items() if again or new in states}):
            return current, {each: states[each] for each in current if each in states}
        current = [moved.get(each, each) for each in current]


def _states(database: Database, tokens: Sequence[str]) -> dict[str, State]:
    if not tokens:
        return {}
    row, later = observations.c, observations.alias()
    wanted = sa.select(row.token, STANDING, sa.exists().where(later.c.replaces == row.id))
    found = database.rows(*(wanted.where(row.token.in_(chunk)) for chunk in chunks(tokens)))
    return {
        token: "standing" if stands else "corrected" if replaced else "retracted"
        for token, stands, replaced in found
    }


def try_import(database: Database, entries: Sequence[Entry], in_file: Collection[str]) -> Settled:
    """What `store_import` would do."""
    if not database.exists():
        return Settled([ObservationChange(entry) for entry in entries])
    with database.reading() as connection:
        return _settle(connection, entries, in_file)


def store_import(database: Database, entries: Sequence[Entry], in_file: Collection[str]) -> Settled:
    """In one transaction. `in_file` has the token of every row, also of those left out."""
    with database.writing(Role.ANALYST) as connection:
        settled = _settle(connection, entries, in_file)
        write(connection, settled.changes, database.signature())
    return settled


def _settle(
    connection: sa.Connection, entries: Sequence[Entry], in_file: Collection[str]
) -> Settled:
    seen = stored_tokens(connection, [entry.token for entry in entries])
    new = [entry for entry in entries if entry.token not in seen]
    row, later = observations.c, observations.alias()
    by_hand = sa.select(later.c.id).where(later.c.replaces == row.id, later.c.token.is_(None))
    wanted = sa.select(row.sample_key, row.id, row.token, STANDING, by_hand.scalar_subquery())
    standing: dict[str | None, list[int]] = {}
    corrected: dict[str | None, int] = {}
    for chunk in chunks(sorted({entry.sample_key for entry in new if entry.sample_key})):
        earlier = connection.execute(wanted.where(row.sample_key.in_(chunk)).order_by(row.id))
        for key, number, token, stands, correction in earlier:
            if token in in_file:  # then the new row is a repeat test, and no revision of this
                continue
            if stands:
                standing.setdefault(key, []).append(number)
            elif correction:
                corrected[key] = correction
    settled = Settled()
    for entry in new:
        if numbers := standing.get(entry.sample_key):
            reason = f"Revised in {entry.details.source}."
            settled.changes.append(ObservationChange(entry, numbers.pop(0), reason))
        elif entry.sample_key in corrected:
            settled.conflicts[entry.token] = corrected[entry.sample_key]
        else:
            settled.changes.append(ObservationChange(entry))
    return settled
