"""Every signed entry of every table, as one list."""

import datetime
import functools
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from core.workspace.database import Database
from core.workspace.food_corrections.schema import food_corrections
from core.workspace.incidents.schema import import_parts, import_undos, imports
from core.workspace.limits.schema import limit_imports, limit_undos
from core.workspace.materials.schema import decisions, screened_materials, screenings
from core.workspace.reviews.schema import reviews
from core.workspace.schema import observations, restores, retractions, substances
from core.workspace.statements import chunks

Kind = Literal[
    "observation",
    "correction",
    "retraction",
    "lab file",
    "review",
    "import",
    "undoing",
    "screening",
    "decision",
    "food name",
    "limits",
    "limits undoing",
    "restore",
]


@dataclass(frozen=True, slots=True)
class Filter:
    kinds: tuple[Kind, ...] = ()  # none for all
    author: str | None = None
    first_day: datetime.date | None = None  # UTC
    last_day: datetime.date | None = None
    words: tuple[str, ...] = ()  # all of them, anywhere in an entry


def _observed(table: sa.FromClause, prefix: str = "") -> list[sa.ColumnElement[Any]]:
    """What an observation says."""
    own = "place_kind place present date samples level unit origin lot reference note source"
    named = sa.select(substances).where(substances.c.digest == table.c.substance).correlate(table)
    return [
        *(table.c[name].label(prefix + name) for name in own.split()),
        *(named.with_only_columns(each).label(prefix + each.name) for each in _NAME_AND_TEXT),
    ]


def _signed(table: sa.Table, *more: sa.ColumnElement[Any]) -> sa.Select[Any]:
    (number,) = table.primary_key.columns
    return sa.select(number.label("number"), table.c.author, table.c.recorded_at, *more)


_NAME_AND_TEXT = substances.c.name, substances.c.text
_old = observations.alias("old")
_later = observations.alias("later")
_row = observations.c
_ENTERED = _signed(observations, *_observed(observations)).where(_row.replaces.is_(None))
_list_name = sa.select(screenings.c.list_name).where(screenings.c.list_key == decisions.c.list_key)

QUERIES: dict[Kind, sa.Select[*tuple[Any, ...]]] = {
    "observation": _ENTERED.where(_row.source == ""),
    "lab file": _ENTERED.where(_row.source != ""),
    "correction": _signed(
        observations, _row.reason, _row.replaces, *_observed(observations), *_observed(_old, "old_")
    ).join_from(observations, _old, _old.c.id == _row.replaces),
    "retraction": _signed(retractions, retractions.c.reason, *_observed(observations))
    .join_from(retractions, observations)
    .where(~sa.exists().where(_later.c.replaces == retractions.c.observation)),
    "review": _signed(
        reviews,
        *_NAME_AND_TEXT,
        *reviews.c["place_kind", "place", "verdict", "reason", "rank", "model_version"],
    ).join_from(reviews, substances),
    "import": _signed(
        imports,
        imports.c.kind,
        imports.c.name,
        *(
            sa.select(sa.func.sum(count))
            .where(import_parts.c.import_id == imports.c.id)
            .label(name)
            for name, count in import_parts.c["added", "updated", "unchanged"].items()
        ),
    ),
    "undoing": _signed(
        import_undos, import_undos.c.reason, imports.c.kind, imports.c.name
    ).join_from(import_undos, imports),
    "screening": _signed(
        screenings,
        *screenings.c["list_name", "model_version", "cutoff"],
        sa.select(sa.func.count())
        .where(screened_materials.c.screening == screenings.c.id)
        .label("materials"),
    ),
    "decision": _signed(
        decisions,
        *decisions.c["topic", "value", "material", "origin", "supplier", "hazard", "kind"],
        *decisions.c["reason", "computed"],
        sa.func.coalesce(
            _list_name.order_by(screenings.c.id.desc()).limit(1).scalar_subquery(),
            decisions.c.list_key,
        ).label("list_name"),
    ),
    "food name": _signed(food_corrections, *food_corrections.c["name", "reading", "reason"]),
    "limits": _signed(limit_imports, *limit_imports.c["kind", "name", "limits", "as_of"]),
    "limits undoing": _signed(
        limit_undos, limit_undos.c.reason, *limit_imports.c["kind", "name"]
    ).join_from(limit_undos, limit_imports),
    "restore": _signed(restores, *restores.c["name", "sha256", "rows"]),
}
# One line for a whole file, whose results would otherwise bury everything else.
_LAB_FILES = (
    sa.select(
        sa.func.min(_row.id).label("number"),
        _row.author,
        _row.recorded_at,
        _row.source,
        sa.func.max(_row.id).label("last"),
        sa.func.count().label("results"),
    )
    .where(_row.replaces.is_(None), _row.source != "")
    .group_by(_row.recorded_at, _row.author, _row.source)
)


def entries(
    database: Database, wanted: Filter, skip: int, limit: int
) -> tuple[int, list[tuple[Kind, sa.Row[Any]]]]:
    """How many match, and some of them, newest first. A search by words looks inside lab files."""
    if not database.exists():
        return 0, []
    queries = QUERIES.copy()
    if not wanted.words:
        queries["lab file"] = _LAB_FILES
    sources = {kind: queries[kind].subquery() for kind in wanted.kinds or queries}
    kinds = list(sources)
    keys = sa.union_all(
        *(
            sa.select(sa.literal(at).label("kind"), *source.c["recorded_at", "number"]).where(
                *_conditions(source, wanted)
            )
            for at, source in enumerate(sources.values())
        )
    ).subquery()
    newest = sa.select(keys.c.kind, keys.c.number).order_by(
        keys.c.recorded_at.desc(), keys.c.number.desc(), keys.c.kind
    )
    with database.reading() as connection:
        total = connection.execute(sa.select(sa.func.count()).select_from(keys)).scalar_one()
        page = connection.execute(newest.offset(min(skip, total)).limit(limit)).all()
        rows = {
            (at, row.number): row
            for at, source in enumerate(sources.values())
            for numbers in chunks([key.number for key in page if key.kind == at])
            for row in connection.execute(sa.select(source).where(source.c.number.in_(numbers)))
        }
    return total, [(kinds[at], rows[at, number]) for at, number in page]


def authors(database: Database) -> list[str]:
    signed = (table for table in observations.metadata.sorted_tables if "author" in table.c)
    names = sa.union(*(sa.select(table.c.author) for table in signed))
    return sorted((name for (name,) in database.rows(names)), key=str.casefold)


def _conditions(source: sa.Subquery, wanted: Filter) -> list[sa.ColumnElement[bool]]:
    texts: list[sa.ColumnElement[str]] = [
        column
        for column in source.c
        if isinstance(column.type, sa.String) and not column.name.endswith("place_kind")
    ]
    whole = functools.reduce(lambda first, second: first + " " + second, texts)
    conditions = [whole.icontains(word, autoescape=True) for word in wanted.words]
    if wanted.author is not None:
        conditions.append(source.c.author == wanted.author)
    if day := wanted.first_day:
        conditions.append(source.c.recorded_at >= datetime.datetime.combine(day, datetime.time.min))
    if day := wanted.last_day:
        conditions.append(source.c.recorded_at <= datetime.datetime.combine(day, datetime.time.max))
    return conditions
