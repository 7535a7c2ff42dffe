"""Recording a lab import, finding what a file may repeat, and undoing an import."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import sqlalchemy as sa

from core.errors import InputError
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import Entry, Observation, checked_text
from core.workspace.lab_imports.schema import lab_import_undos, lab_imports
from core.workspace.observations.store import read_observations
from core.workspace.observations.writes import ObservationChange, write
from core.workspace.schema import STANDING, observations
from core.workspace.statements import chunks

_row = observations.c
_UNDONE = sa.select(lab_import_undos.c.lab_import)


@dataclass(frozen=True, slots=True)
class LabImport:
    id: int
    name: str
    added: int
    updated: int
    author: str
    recorded_at: datetime.datetime  # UTC
    undone_by: str | None
    undone_because: str | None

    @property
    def number(self) -> str:
        """Such as "L3". The letter tells it from an import of incidents."""
        return f"L{self.id}"


@dataclass(frozen=True, slots=True)
class RepeatCandidate:
    """An observation that a row of a file may repeat or revise."""

    observation: Observation
    from_file: bool  # it is as a file gave it, and was not entered or corrected by a person


class LabImports:
    """Lists the imports of lab files in a workspace, and undoes them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def history(self) -> list[LabImport]:
        """Every lab import, newest first."""
        query = sa.select(
            *lab_imports.c["id", "name", "added", "updated", "author", "recorded_at"],
            *lab_import_undos.c["author", "reason"],
        ).select_from(lab_imports.outerjoin(lab_import_undos))
        return [LabImport(*row) for row in self._database.rows(query.order_by(sa.desc("id")))]

    def undo(self, number: str, reason: str = "") -> None:
        """Retract an import's results, with their corrections, and restore what it revised.

        A result that a later import has revised stays, since that import states it.
        """
        reason = checked_text(reason, "reason")
        found = next((each for each in self.history() if each.number == number.upper()), None)
        if not found:
            raise InputError(f"There is no import number {number[:20]}.")
        with self._database.writing(Role.ANALYST) as connection:
            undone = set(connection.scalars(_UNDONE))
            if found.id in undone:
                return
            signature = self._database.signature()
            undoing = {"lab_import": found.id, "reason": reason, **signature}
            connection.execute(lab_import_undos.insert(), undoing)
            why = f"Import {found.number} was undone. {reason}".strip()
            standing = read_observations(connection, (_row.lab_import == found.id) & STANDING)
            earlier = _earlier_entries(connection, standing, undone | {found.id})
            changes = [ObservationChange(earlier.get(each.id), each.id, why) for each in standing]
            write(connection, changes, signature)


def record_import(
    connection: sa.Connection,
    database: Database,
    name: str,
    fingerprint: str,
    changes: Sequence[tuple[Entry, int | None]],
) -> str:
    """Store each entry, in place of the observation beside it if any. Returns the number: "L3"."""
    signature = database.signature()
    updated = sum(revises is not None for _, revises in changes)
    counts = {"added": len(changes) - updated, "updated": updated}
    new = lab_imports.insert().values(name=name, fingerprint=fingerprint, **counts, **signature)
    number = connection.execute(new.returning(lab_imports.c.id)).scalar_one()
    numbered = [
        ObservationChange(
            replace(entry, details=replace(entry.details, lab_import=number)),
            revises,
            f"Revised in {name}." if revises else "",
        )
        for entry, revises in changes
    ]
    write(connection, numbered, signature)
    return f"L{number}"


def imported_rows(connection: sa.Connection, fingerprint: str) -> dict[str, bool]:
    """The key of each row that was imported from this very file, and whether it was retracted."""
    later = observations.alias()
    counts = STANDING | sa.exists().where(later.c.replaces == _row.id)
    query = sa.select(_row.sample_key, counts).where(
        _row.lab_import.in_(_imports_of(fingerprint)), _row.sample_key.is_not(None)
    )
    return {key: not stays for key, stays in connection.execute(query.order_by(_row.id))}


def stored_results(
    connection: sa.Connection, substances: Collection[str], name: str, fingerprint: str
) -> list[RepeatCandidate]:
    """The observations of these substances (digests) or from a file of this name, oldest first.

    Left out are those of this very file, those of undone imports, and those that a later import
    has revised.
    """
    later = observations.alias()
    revised = sa.exists().where(later.c.replaces == _row.id, later.c.sample_key.is_not(None))
    excluded = _row.lab_import.in_(_UNDONE) | _row.lab_import.in_(_imports_of(fingerprint))
    others = (_row.lab_import.is_(None) | ~excluded) & ~revised
    found: dict[int, RepeatCandidate] = {}
    for wanted in (*map(_row.substance.in_, chunks(substances)), _row.source == name):
        is_keyed = _row.sample_key.is_not(None) | (_row.token.is_not(None) & (_row.source != ""))
        keyed = dict(connection.execute(sa.select(_row.id, is_keyed).where(wanted, others)).all())
        if keyed.keys() - found.keys():
            for each in read_observations(connection, wanted & others):
                found[each.id] = RepeatCandidate(each, bool(keyed[each.id]))
    return [found[number] for number in sorted(found)]


def unrecorded_files(connection: sa.Connection) -> dict[str, int]:
    """How many results came from each file that was imported before imports were recorded."""
    query = sa.select(_row.source, sa.func.count()).group_by(_row.source)
    unrecorded = _row.lab_import.is_(None), _row.token.is_not(None), _row.source != ""
    return dict(connection.execute(query.where(*unrecorded)).all())


def _imports_of(fingerprint: str) -> sa.Select[int]:
    same = lab_imports.c.fingerprint == fingerprint
    return sa.select(lab_imports.c.id).where(same, lab_imports.c.id.not_in(_UNDONE))


def _earlier_entries(
    connection: sa.Connection, standing: Sequence[Observation], undone: Collection[int]
) -> dict[int, Entry]:
    """For each observation that has one, its latest earlier version from no undone import."""
    found: dict[int, Entry] = {}
    waiting = {each.replaces: each.id for each in standing if each.replaces}
    while waiting:
        further = {}
        for chunk in chunks(waiting):
            keys = sa.select(_row.id, _row.sample_key).where(_row.id.in_(chunk))
            key_of = dict(connection.execute(keys).all())
            for old in read_observations(connection, _row.id.in_(chunk)):
                if old.details.lab_import not in undone:
                    said = old.substance, old.place, old.present, old.details
                    found[waiting[old.id]] = Entry(*said, sample_key=key_of[old.id])
                elif old.replaces:
                    further[old.replaces] = waiting[old.id]
        waiting = further
    return found
