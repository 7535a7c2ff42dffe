"""Adding, undoing and reading a team's imports of limits."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from core.errors import InputError
from core.sources.limits.entries import ResidueLevel, Specification
from core.vocabulary.query import plain
from core.vocabulary.tables import entries
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.limits.schema import (
    limit_imports,
    limit_undos,
    residue_definitions,
    specifications,
)
from core.workspace.statements import chunks, insert_missing

MAX_REASON = 1000
SPECIFICATIONS, RESIDUE_LEVELS = "specifications", "residue levels"
_STANDS = limit_imports.c.id.not_in(sa.select(limit_undos.c.import_id))


@dataclass(frozen=True, slots=True)
class LimitImport:
    id: int
    kind: str  # SPECIFICATIONS or RESIDUE_LEVELS
    name: str
    as_of: datetime.date
    limits: int
    author: str
    recorded_at: datetime.datetime  # UTC
    undone_by: str | None = None
    undone_at: datetime.datetime | None = None


def limits_version(database: Database) -> int:
    """Grows with every import and every undo. Zero until the first."""
    counts = (sa.select(sa.func.count()).select_from(t) for t in (limit_imports, limit_undos))
    return sum(count for (count,) in database.rows(*counts))


class LimitStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def imports(self) -> list[LimitImport]:
        """Every import, newest first."""
        query = sa.select(limit_imports, *limit_undos.c["author", "recorded_at"])
        query = query.outerjoin(limit_undos).order_by(limit_imports.c.id.desc())
        return [LimitImport(*row) for row in self._database.rows(query)]

    def specifications(self) -> list[tuple[Specification, LimitImport]]:
        """Those of the imports that stand, oldest first."""
        names = [field.name for field in fields(Specification)]
        query = sa.select(limit_imports, *specifications.c[*names]).join(specifications)
        start = len(limit_imports.columns)
        return [
            (Specification(*row[start:-1], tuple(entries(row[-1]))), LimitImport(*row[:start]))  # type: ignore[call-arg]
            for row in self._database.rows(query.where(_STANDS).order_by(specifications.c.id))
        ]

    def definitions(self) -> list[tuple[int, str, LimitImport]]:
        """The number and text of each standing residue definition, oldest first."""
        query = sa.select(*residue_definitions.c["id", "definition"], limit_imports)
        query = query.join(limit_imports).where(_STANDS).order_by(residue_definitions.c.id)
        return [(row[0], row[1], LimitImport(*row[2:])) for row in self._database.rows(query)]

    def levels(self, numbers: Sequence[int]) -> list[ResidueLevel]:
        """The levels of the residue definitions with these numbers, oldest import first."""
        query = sa.select(*residue_definitions.c["definition", "levels"])
        queries = (
            query.where(residue_definitions.c.id.in_(some)).order_by(residue_definitions.c.id)
            for some in chunks(sorted(numbers))
        )
        return [
            ResidueLevel(definition, product, level, day and datetime.date.fromisoformat(day), law)
            for definition, levels in self._database.rows(*queries)
            for product, level, day, law in levels
        ]

    def add(
        self,
        name: str,
        as_of: datetime.date,
        own: Sequence[Specification],
        levels: Sequence[ResidueLevel],
    ) -> int:
        """Store either specifications or residue levels as one import, and return its number."""
        by_definition = defaultdict(list)
        for definition, product, level, day, law in levels:
            by_definition[definition].append([product, level, day and day.isoformat(), law])
        entry = {
            "kind": SPECIFICATIONS if own else RESIDUE_LEVELS,
            "name": name,
            "as_of": as_of,
            "limits": len(own or levels),
        }
        rows = [asdict(each) | {"forms": "|".join(each.forms)} for each in own]
        rows += ({"definition": key, "levels": each} for key, each in by_definition.items())
        with self._database.writing(Role.ANALYST) as connection:
            adding = limit_imports.insert().returning(limit_imports.c.id)
            number = connection.execute(adding, entry | self._database.signature()).scalar_one()
            table = specifications if own else residue_definitions
            connection.execute(table.insert(), [row | {"import_id": number} for row in rows])
        return number

    def undo(self, number: int, reason: str = "") -> None:
        """Stop using an import. It stays in the database, beside its undoing."""
        reason = plain(reason, "reason", MAX_REASON)
        if number not in (each.id for each in self.imports()):
            raise InputError(f"There is no import of limits number {number}.")
        with self._database.writing(Role.ANALYST) as connection:
            undone = {"import_id": number, "reason": reason, **self._database.signature()}
            insert_missing(connection, limit_undos.c.import_id, {number: undone})
