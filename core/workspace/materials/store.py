"""Named lists of materials: each screening as it stood, and every decision that was taken."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from core.errors import InputError
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.materials.schema import (
    decisions,
    screened_lines,
    screened_materials,
    screenings,
)

Topic = Literal[
    # About the list.
    "name",
    "archived",
    "prevalence",
    "confidence",
    "hazards",
    "budget",
    # About an entry of a model-written table, which `kind` names.
    "method",
    "cost",
    "textbook",
    "frequency",  # of a rating, or of one test of one material
    # About a material.
    "food",
    "origin",
    "left out",
    "use",
    "ingredients",
    "price",
    "supply chain",
    "detection",
    # About a hazard.
    "severity",
    "detectability",
    "rating",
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
    code: str = ""  # the material's item code
    reading: str = ""  # of a corrected food: its kind, food ids and forms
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
    ingredients: str = ""
    use: str = ""
    lots: str = ""


class PastRow(NamedTuple):
    """A row's text, with the first and the last screening of its list that held it."""

    name: str
    origin: str
    supplier: str
    code: str
    first: int
    last: int


class SavedLine(NamedTuple):
    row_number: int
    hazard: str
    hazard_id: str
    rating: str
    score: int


class MaterialLists:
    """Names of lists match in any letter case.

    Rows are stored under a key that never changes. Renaming and archiving are decisions.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def names(self, *, archived: bool = False) -> list[str]:
        """The lists in use, or else the archived ones. The last screened comes first."""
        latest = sa.select(sa.func.max(screenings.c.id)).group_by(screenings.c.list_key)
        query = sa.select(*screenings.c["list_key", "list_name"]).where(screenings.c.id.in_(latest))
        renamed, hidden = (dict(self._read(_values(topic))) for topic in ("name", "archived"))
        return [
            renamed.get(key, name)
            for key, name in self._read(query.order_by(screenings.c.id.desc()))
            if bool(hidden.get(key)) == archived
        ]

    def screenings(self, name: str) -> list[SavedScreening]:
        """The latest comes first."""
        query = sa.select(*(screenings.c[each.name] for each in fields(SavedScreening)))
        query = query.where(screenings.c.list_key == self._key(name))
        return [SavedScreening(*row) for row in self._read(query.order_by(screenings.c.id.desc()))]

    def past_rows(self, name: str) -> list[PastRow]:
        """Every distinct row that the list has held."""
        text = screened_materials.c["name", "origin", "supplier", "code"]
        query = (
            sa.select(*text, sa.func.min(screenings.c.id), sa.func.max(screenings.c.id))
            .join_from(screened_materials, screenings)
            .where(screenings.c.list_key == self._key(name))
        )
        return [PastRow(*row) for row in self._read(query.group_by(*text))]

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
        query = _decisions(self._key(name)).order_by(decisions.c.id)
        return [Decision(*row) for row in self._read(query)]

    def decide(self, name: str, taken: Sequence[Decision]) -> None:
        """Add decisions, unless they are this user's very last, as after a double click."""
        if not taken:
            return
        with self._database.writing(Role.ANALYST) as connection:
            key = _key_in(connection, name)
            last = _decisions(key).order_by(decisions.c.id.desc()).limit(len(taken))
            own = (
                row for row in connection.execute(last) if row.author == self._database.user.name
            )
            if [Decision(**row._asdict()) for row in own] != list(reversed(taken)):
                self._insert(connection, key, taken)

    def rename(self, name: str, new_name: str) -> None:
        """A name that another list has, archived or not, is an InputError."""
        with self._database.writing(Role.ANALYST) as connection:
            key, new_key = _key_in(connection, name), _key_in(connection, new_name)
            in_use = sa.select(screenings.c.id).where(screenings.c.list_key == new_key)
            if new_key != key and connection.scalar(in_use.limit(1)):
                raise InputError(f"Another list is called “{new_name}”.")
            self._insert(connection, key, [Decision("name", new_name)])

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
        after: int | None = None,
    ) -> None:
        """Add a screening, unless the list's latest has this very digest.

        Saving an archived list brings it back into use. With `after`, nothing is done unless the
        list is in use and that screening is still its latest.
        """
        with self._database.writing(Role.ANALYST) as connection:
            key = _key_in(connection, name)
            is_archived = dict(connection.execute(_values("archived")).all()).get(key)
            own = sa.select(screenings.c.id, screenings.c.digest).where(
                screenings.c.list_key == key
            )
            latest = connection.execute(own.order_by(screenings.c.id.desc()).limit(1)).first()
            if after and (is_archived or not latest or latest.id != after):
                return
            if is_archived:
                self._insert(connection, key, [Decision("archived", "")])
            if latest and latest.digest == digest:
                return
            added = screenings.insert().values(
                list_key=key,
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

    def _insert(self, connection: sa.Connection, key: str, taken: Sequence[Decision]) -> None:
        signed = {"list_key": key, **self._database.signature()}
        connection.execute(decisions.insert(), [asdict(each) | signed for each in taken])

    def _key(self, name: str) -> str:
        return _key_among(dict(self._read(_values("name"))), name)

    def _read(self, query: sa.Executable) -> list[tuple[Any, ...]]:
        return [tuple(map(_in_utc, row)) for row in self._database.rows(query)]


def _decisions(key: str) -> sa.Select[Any]:
    query = sa.select(*(decisions.c[each.name] for each in fields(Decision)))
    return query.where(decisions.c.list_key == key)


def _values(topic: Topic) -> sa.Select[str, str]:
    """Pairs of list key and value, oldest first, so that a dict of them holds the latest."""
    query = sa.select(decisions.c.list_key, decisions.c.value).where(decisions.c.topic == topic)
    return query.order_by(decisions.c.id)


def _in_utc(value: object) -> object:
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value


def _key_in(connection: sa.Connection, name: str) -> str:
    return _key_among(dict(connection.execute(_values("name")).all()), name)


def _key_among(renamed: dict[str, str], name: str) -> str:
    """The key of the list that now has this name, given the names of renamed lists by key."""
    key = name.casefold()
    for old_key, new_name in renamed.items():
        if new_name.casefold() == key:
            return old_key
    while key in renamed:
        key += "\t"  # the plain key belongs to a renamed list, and no name holds a tab
    return key
