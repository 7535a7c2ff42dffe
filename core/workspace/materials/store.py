"""Named lists of materials: each screening as it stood, and every decision that was taken."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.materials.schema import (
    decisions,
    screened_lines,
    screened_materials,
    screenings,
)

Topic = Literal[
    "food", "origin", "severity", "detectability", "rating", "prevalence", "confidence", "hazards"
]


@dataclass(frozen=True, slots=True)
class Decision:
    """A correction, setting or override. It replaces any earlier one about the same thing.

    What it is about is given in words, so that neither re-sorting nor retraining orphans it.
    """

    topic: Topic
    value: str  # empty to withdraw the earlier one
    material: str = ""
    origin: str = ""
    supplier: str = ""
    hazard: str = ""
    hazard_id: str = ""
    kind: str = ""
    reason: str = ""
    computed: str = ""  # the rating that an override replaced
    author: str = field(default="", compare=False)
    recorded_at: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class SavedScreening:
    id: int
    list_name: str
    source: str
    model_version: str
    cutoff: str
    author: str
    recorded_at: datetime


class SavedMaterial(NamedTuple):
    row_number: int
    name: str
    origin: str
    supplier: str
    code: str
    fault: str
    read_as: str


class SavedLine(NamedTuple):
    row_number: int
    hazard: str
    hazard_id: str
    rating: str
    score: int


class MaterialLists:
    """Names of lists match in any letter case."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self) -> list[str]:
        """The last screened comes first."""
        latest = sa.select(sa.func.max(screenings.c.id)).group_by(screenings.c.list_key)
        query = sa.select(screenings.c.list_name).where(screenings.c.id.in_(latest))
        return [name for (name,) in self._read(query.order_by(screenings.c.id.desc()))]

    def screenings(self, name: str) -> list[SavedScreening]:
        """The latest comes first."""
        query = sa.select(*(screenings.c[each.name] for each in fields(SavedScreening)))
        query = query.where(screenings.c.list_key == _key(name)).order_by(screenings.c.id.desc())
        return [SavedScreening(*row) for row in self._read(query)]

    def materials(self, screening: int) -> list[SavedMaterial]:
        table = screened_materials
        query = sa.select(*table.c[SavedMaterial._fields]).where(table.c.screening == screening)
        return [SavedMaterial(*row) for row in self._read(query.order_by(table.c.row_number))]

    def lines(self, screening: int) -> list[SavedLine]:
        table = screened_lines
        query = sa.select(*table.c[SavedLine._fields]).where(table.c.screening == screening)
        return sorted(SavedLine(*row) for row in self._read(query))  # the table has no order

    def decisions(self, name: str) -> list[Decision]:
        """Oldest first, replaced and withdrawn ones included."""
        return [Decision(*row) for row in self._read(_decisions(name).order_by(decisions.c.id))]

    def decide(self, name: str, taken: Sequence[Decision]) -> None:
        """Add decisions, unless they are this user's very last, as after a double click."""
        if not taken:
            return
        last = _decisions(name).order_by(decisions.c.id.desc()).limit(len(taken))
        with self._database.writing(Role.ANALYST) as connection:
            own = (
                row for row in connection.execute(last) if row.author == self._database.user.name
            )
            if [Decision(**row._asdict()) for row in own] == list(reversed(taken)):
                return
            signed = {"list_key": _key(name), **self._database.signature()}
            connection.execute(decisions.insert(), [asdict(each) | signed for each in taken])

    def record(
        self,
        name: str,
        materials: Sequence[SavedMaterial],
        lines: Sequence[SavedLine],
        *,
        source: str,
        model_version: str,
        cutoff: str,
        digest: str,
    ) -> None:
        """Add a screening, unless the list's latest has this very digest."""
        latest = sa.select(screenings.c.digest).where(screenings.c.list_key == _key(name))
        with self._database.writing(Role.ANALYST) as connection:
            if connection.scalar(latest.order_by(screenings.c.id.desc()).limit(1)) == digest:
                return
            added = screenings.insert().values(
                list_key=_key(name),
                list_name=name,
                source=source,
                model_version=model_version,
                cutoff=cutoff,
                digest=digest,
                **self._database.signature(),
            )
            screening = connection.scalar(added.returning(screenings.c.id))
            for table, rows in ((screened_materials, materials), (screened_lines, lines)):
                if values := [{"screening": screening, **row._asdict()} for row in rows]:
                    connection.execute(table.insert(), values)

    def _read(self, query: sa.Executable) -> list[tuple[Any, ...]]:
        return [tuple(map(_in_utc, row)) for row in self._database.rows(query)]


def _decisions(name: str) -> sa.Select[Any]:
    query = sa.select(*(decisions.c[each.name] for each in fields(Decision)))
    return query.where(decisions.c.list_key == _key(name))


def _in_utc(value: object) -> object:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value


def _key(name: str) -> str:
    return name.casefold()
