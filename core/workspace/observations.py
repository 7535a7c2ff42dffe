"""Recording, reading and retracting the team's own results."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert

from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.database import Database
from core.workspace.schema import observations, retractions, substances
from core.workspace.users import Role

_STANDING = observations.c.id.not_in(sa.select(retractions.c.observation))


@dataclass(frozen=True, slots=True)
class Observation:
    id: int
    place: Place
    present: bool
    author: str
    recorded_at: datetime


class Observations:
    def __init__(self, database: Database) -> None:
        self._database = database

    def record(self, substance: Query, place: Place, *, present: bool) -> None:
        digest = _digest(substance)
        with self._database.writing(Role.ANALYST) as connection:
            connection.execute(
                insert(substances)
                .values(digest=digest, name=substance.name, text=substance.text)
                .on_conflict_do_nothing()
            )
            connection.execute(
                observations.insert().values(
                    substance=digest,
                    place_kind=place.kind,
                    place=place.id,
                    present=present,
                    **self._database.signature(),
                )
            )

    def retract(self, observation: int) -> None:
        """Stop counting an observation. It stays in the database, beside its retraction."""
        with self._database.writing(Role.ANALYST) as connection:
            if not connection.scalar(sa.exists().where(observations.c.id == observation).select()):
                raise InputError(f"There is no observation number {observation}.")
            connection.execute(
                insert(retractions)
                .values(observation=observation, **self._database.signature())
                .on_conflict_do_nothing()
            )

    def substances(self) -> list[Query]:
        """Everything with a standing observation, as it was named or described."""
        if not self._database.exists():
            return []
        observed = sa.exists().where(observations.c.substance == substances.c.digest, _STANDING)
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(substances).where(observed))
            return [Query(row.name, row.text) for row in rows]

    def of(self, stored: Collection[Query]) -> list[Observation]:
        """The standing observations of some of `substances()`, oldest first."""
        if not stored:
            return []
        wanted = observations.c.substance.in_([_digest(substance) for substance in stored])
        with self._database.reading() as connection:
            rows = connection.execute(
                sa.select(observations).where(wanted, _STANDING).order_by(observations.c.id)
            )
            return [
                Observation(
                    row.id,
                    Place(row.place_kind, row.place),
                    row.present,
                    row.author,
                    row.recorded_at.replace(tzinfo=UTC),
                )
                for row in rows
            ]


def _digest(substance: Query) -> str:
    return hashlib.sha256(json.dumps([substance.name, substance.text]).encode()).hexdigest()
