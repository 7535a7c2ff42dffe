"""Store imported incidents as their sources gave them, and the imports that they came in.

Rows are only ever added. Each import lists every incident that it holds. An import is "standing"
until it is undone, and an incident's standing entry is the one from the latest standing import that
lists it. So after an undo the workspace answers as if that import had never been made.
"""

import datetime
import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from core.errors import InputError
from core.vocabulary.query import plain
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.food_corrections.schema import food_corrections
from core.workspace.incidents.schema import (
    hazard_vectors,
    import_parts,
    import_undos,
    imports,
    incident_listings,
    incident_matches,
    incidents,
)
from core.workspace.statements import chunks, insert_missing

MAX_REASON = 1000
# Imports that changed nothing are ignored. Earlier releases recorded one for a repeated file, and
# it would keep the incidents in use after the first import was undone.
_CHANGED = sa.select(import_parts.c.import_id).where(
    import_parts.c.added + import_parts.c.updated > 0
)
_IN_FORCE = incident_listings.c.import_id.in_(
    _CHANGED.where(import_parts.c.import_id.not_in(sa.select(import_undos.c.import_id)))
)
_LATEST = sa.select(sa.func.max(incident_listings.c.id)).where(_IN_FORCE)
_STANDING = incidents.c.digest.in_(
    sa.select(incident_listings.c.incident).where(
        incident_listings.c.id.in_(_LATEST.group_by(incident_listings.c.identity))
    )
)


@dataclass(frozen=True)
class IncidentEntry:
    """One revision of one incident, in its source's words."""

    identity: str  # shared by all its revisions
    source: str
    withdrawn: bool
    date: datetime.date
    reference: str
    type: str
    category: str
    product: str
    subject: str
    hazards: str
    hazard_categories: str
    origin: str

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of all fields, which is the entry's primary key."""
        words = [str(getattr(self, field.name)) for field in fields(self)]
        return hashlib.sha256(json.dumps(words).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class IncidentMatch:
    """An entry's food, hazards and origins in one model version's vocabulary. It is a cache."""

    scope: str
    product: str
    food: str | None
    category: str | None
    substances: Sequence[str]  # ids
    new_hazards: Sequence[str]  # names that the vocabulary lacks
    origins: Sequence[str]
    words: str  # for searching


@dataclass(frozen=True, slots=True)
class Watched:
    """Selects the incidents of some foods or products, and the recent ones of any food."""

    foods: Collection[str]  # ids
    recent: datetime.date | int  # dated from this day on, or listed after this listing
    products: Collection[str] = ()

    def condition(self) -> sa.ColumnElement[bool]:
        if isinstance(self.recent, datetime.date):
            recent = incidents.c.date >= self.recent
        else:
            listed = sa.select(incident_listings.c.identity)
            recent = incidents.c.identity.in_(listed.where(incident_listings.c.id > self.recent))
        match = incident_matches.c
        return match.food.in_(self.foods) | match.product.in_(self.products) | recent


@dataclass(frozen=True, slots=True)
class ImportBatch:
    """One transaction of an import: a whole file, or one period of an update."""

    added: int
    updated: int
    unchanged: int
    rejected: Sequence[tuple[int, str]]
    settled_to: datetime.date | None = None  # the next update starts after this day
    read_to: datetime.date | None = None  # the service has been read without a gap up to this day


@dataclass(frozen=True, slots=True)
class Import:
    """One import of incidents, and who undid it, if anyone has."""

    id: int
    kind: str
    name: str
    author: str
    recorded_at: datetime.datetime  # UTC
    undone_by: str | None
    undone_at: datetime.datetime | None
    undone_because: str | None
    parts: Sequence[ImportBatch]

    @property
    def added(self) -> int:
        return sum(part.added for part in self.parts)

    @property
    def updated(self) -> int:
        return sum(part.updated for part in self.parts)


class Incidents:
    """Reads and writes a workspace's imported incidents. `model` is always a model version."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def version(self) -> int:
        """Return a counter that starts at zero and grows with every import and every undo.

        Once there are imports, it also grows with every correction of a food's name.
        """
        return next((row[0] for row in self.database.rows(_version())), 0)

    def current(self, identities: Collection[str]) -> dict[str, IncidentEntry]:
        """Return the standing entry of each of these identities that has one."""
        listed = sa.select(incidents).join(incident_listings).order_by(incident_listings.c.id)
        queries = (
            listed.where(_IN_FORCE, incident_listings.c.identity.in_(chunk))
            for chunk in chunks(identities)
        )
        return {row.identity: IncidentEntry(*row[1:]) for row in self.database.rows(*queries)}

    def own_entries(self) -> list[tuple[int, IncidentEntry]]:
        """Return the team's own standing entries, each with the last import that listed it."""
        query = (
            sa.select(incident_listings.c.import_id, incidents)
            .join_from(incidents, incident_listings)
            .where(_IN_FORCE, incidents.c.source == "own")
            .order_by(incident_listings.c.id)
        )
        latest = {row.identity: row for row in self.database.rows(query)}
        return [(row[0], IncidentEntry(*row[2:])) for row in latest.values()]

    def imports_listing(self, count: int) -> list[int]:
        """Return the numbers of the standing imports that list exactly `count` incidents."""
        number = incident_listings.c.import_id
        query = sa.select(number).where(_IN_FORCE).group_by(number).having(sa.func.count() == count)
        return [row[0] for row in self.database.rows(query.order_by(number))]

    def listed_by(self, number: int) -> list[IncidentEntry]:
        """Return the entries that one import lists, in its wording."""
        query = sa.select(incidents).join(incident_listings)
        rows = self.database.rows(query.where(incident_listings.c.import_id == number))
        return [IncidentEntry(*row[1:]) for row in rows]

    def still_listed(self, number: int) -> dict[int, int]:
        """Return how many of an import's incidents each other standing import lists too."""
        own, other = incident_listings.alias(), incident_listings.c.import_id
        shared = incident_listings.c.identity.in_(
            sa.select(own.c.identity).where(own.c.import_id == number)
        )
        query = (
            sa.select(other, sa.func.count(incident_listings.c.identity.distinct()))
            .where(_IN_FORCE, other != number, shared)
            .group_by(other)
            .order_by(other)
        )
        return {row[0]: row[1] for row in self.database.rows(query)}

    def add(
        self,
        into: int | tuple[str, str],
        part: ImportBatch,
        matched: Mapping[IncidentEntry, IncidentMatch],
        model: str,
        version: int,
    ) -> int | None:
        """Store one batch of an import, and return the import's number.

        `into` is an existing import's number, or the (kind, name) of a new one. If the workspace is
        no longer at `version`, nothing is stored and None is returned.
        """
        with self.database.writing(Role.ANALYST) as connection:
            if connection.scalar(_version()) != version:
                return None
            if not isinstance(into, int):
                started = imports.insert().values(
                    kind=into[0], name=into[1], **self.database.signature()
                )
                into = int(connection.execute(started.returning(imports.c.id)).scalar_one())
            connection.execute(import_parts.insert().values(import_id=into, **_values(part)))
            rows = {entry.digest: {"digest": entry.digest, **_values(entry)} for entry in matched}
            insert_missing(connection, incidents.c.digest, rows)
            _insert_matches(connection, matched, model)
            if listings := [
                {"import_id": into, "incident": entry.digest, "identity": entry.identity}
                for entry in matched
            ]:
                connection.execute(incident_listings.insert(), listings)
            return into

    def undo(self, number: int, reason: str = "") -> None:
        """Stop counting an import. Its rows are kept, and the undo is recorded with `reason`."""
        reason = plain(reason, "reason", MAX_REASON)
        if number not in (row.id for row in self.database.rows(sa.select(imports.c.id))):
            raise InputError(f"There is no import number {number}.")
        with self.database.writing(Role.ANALYST) as connection:
            undone = {"import_id": number, "reason": reason, **self.database.signature()}
            insert_missing(connection, import_undos.c.import_id, {number: undone})

    def history(self) -> list[Import]:
        """Return every import, undone ones included, newest first."""
        query = (
            sa.select(
                imports,
                import_undos.c.author,
                import_undos.c.recorded_at,
                import_undos.c.reason,
                *(import_parts.c[field.name] for field in fields(ImportBatch)),
            )
            .select_from(imports.join(import_parts).outerjoin(import_undos))
            .order_by(imports.c.id.desc(), import_parts.c.id)
        )
        parts: dict[tuple[Any, ...], list[ImportBatch]] = {}
        for row in self.database.rows(query):
            parts.setdefault(tuple(row[:8]), []).append(ImportBatch(*row[8:]))
        return [Import(*head, parts=own) for head, own in parts.items()]  # type: ignore[misc]

    def update_parts(self, kind: str) -> list[ImportBatch]:
        """Return the batches of the standing updates from the service `kind`, up to any gap."""
        updates = [each for each in self.history() if each.kind == kind]
        undone = [(each.id, each.undone_at) for each in updates if each.undone_at]
        return [
            part
            for each in updates
            # Undoing an update leaves a gap before the updates that had continued from it.
            if not any(number <= each.id and each.recorded_at <= when for number, when in undone)
            for part in each.parts
        ]

    def read_to(self, kind: str) -> datetime.date | None:
        """Return the day up to which updates have read a service, or None if none has."""
        days = (part.read_to or part.settled_to for part in self.update_parts(kind))
        return max(filter(None, days), default=None)

    def unmatched(self, model: str) -> list[IncidentEntry]:
        """Return the standing entries that have no `IncidentMatch` for this model version."""
        # Not `NOT IN`, which PostgreSQL runs in quadratic time once the list is long.
        matched = sa.exists().where(
            incident_matches.c.incident == incidents.c.digest, incident_matches.c.model == model
        )
        query = sa.select(incidents).where(~matched, _STANDING)
        return [IncidentEntry(*row[1:]) for row in self.database.rows(query)]

    def add_matches(self, matched: Mapping[IncidentEntry, IncidentMatch], model: str) -> None:
        """Cache the matches that this model version has made."""
        with self.database.writing(Role.VIEWER) as connection:  # a cache: viewers may write it
            _insert_matches(connection, matched, model)

    def standing(
        self,
        model: str,
        words: Sequence[str] = (),
        beyond: tuple[str, datetime.date] | None = None,
        only: Watched | None = None,
    ) -> list[tuple[IncidentEntry, IncidentMatch]]:
        """Return the standing entries that contain all `words`, with their matches, newest first.

        `beyond` is a (source, day): that source's incidents up to that day are left out.
        """
        query = (
            sa.select(
                incidents, *(incident_matches.c[field.name] for field in fields(IncidentMatch))
            )
            .join(incident_matches)
            .where(incident_matches.c.model == model, _STANDING)
            .where(*(incident_matches.c.words.icontains(word, autoescape=True) for word in words))
        )
        if beyond:
            query = query.where((incidents.c.source != beyond[0]) | (incidents.c.date > beyond[1]))
        if only:
            query = query.where(only.condition())
        width = len(incidents.c)
        rows = self.database.rows(query)
        found = [(IncidentEntry(*row[1:width]), IncidentMatch(*row[width:])) for row in rows]
        # Sorted here, since the order of text on a server depends on its language.
        return sorted(found, key=lambda pair: (pair[0].date, pair[0].identity), reverse=True)

    def products(self, model: str) -> list[str]:
        """Return the distinct names of the matched entries' products."""
        query = sa.select(incident_matches.c.product).where(incident_matches.c.model == model)
        return [row[0] for row in self.database.rows(query.distinct())]

    def vectors(self, encoder: str) -> dict[str, bytes]:
        """Return the cached text embedding of each new hazard's name, as bytes, by name."""
        query = sa.select(hazard_vectors).where(hazard_vectors.c.encoder == encoder)
        return {row.name: row.vector for row in self.database.rows(query)}

    def add_vectors(self, vectors: Mapping[str, bytes], encoder: str) -> None:
        """Cache the embeddings of new hazards' names, so that answers need not load the encoder."""
        rows = {
            name: {"name": name, "encoder": encoder, "vector": vector}
            for name, vector in vectors.items()
        }
        with self.database.writing(Role.VIEWER) as connection:  # a cache: viewers may write it
            same = hazard_vectors.c.encoder == encoder
            insert_missing(connection, hazard_vectors.c.name, rows, same)


def _version() -> sa.Select[Any]:
    parts, undos, corrections = (
        sa.select(sa.func.count()).select_from(table).scalar_subquery()
        for table in (import_parts, import_undos, food_corrections)
    )
    return sa.select(parts + undos + sa.case((parts > 0, corrections), else_=0))


def _values(item: IncidentEntry | IncidentMatch | ImportBatch) -> dict[str, object]:
    return {field.name: getattr(item, field.name) for field in fields(item)}


def _insert_matches(
    connection: sa.Connection, matched: Mapping[IncidentEntry, IncidentMatch], model: str
) -> None:
    rows = {
        entry.digest: {"incident": entry.digest, "model": model, **_values(match)}
        for entry, match in matched.items()
    }
    same = incident_matches.c.model == model
    insert_missing(connection, incident_matches.c.incident, rows, same)
