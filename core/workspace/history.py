"""Query the audit trail: the rows of all tables that record an author and a time."""

import datetime
import functools
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from core.workspace.alerts.schema import alert_acknowledgements, alert_reviews
from core.workspace.database import Database
from core.workspace.food_corrections.schema import food_corrections
from core.workspace.incidents.schema import import_parts, import_undos, imports
from core.workspace.lab_imports.schema import lab_import_undos, lab_imports
from core.workspace.layouts.schema import layout_choices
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
    "lab import",
    "lab undoing",
    "layout",
    "review",
    "import",
    "undoing",
    "screening",
    "decision",
    "alert",
    "list review",
    "food name",
    "limits",
    "limits undoing",
    "restore",
]
ACTIONS: dict[Kind, str] = {
    "observation": "Entered an observation",
    "correction": "Corrected an observation",
    "retraction": "Retracted an observation",
    "lab file": "Imported lab results",
    "lab import": "Imported lab results",
    "lab undoing": "Undid an import of lab results",
    "layout": "Saved how to read a layout of file",
    "review": "Reviewed a prediction",
    "import": "Imported incidents",
    "undoing": "Undid an import",
    "screening": "Screened materials",
    "decision": "Decided on materials",
    "alert": "Acknowledged an alert",
    "list review": "Reviewed a list's alerts",
    "food name": "Corrected a food's name",
    "limits": "Imported limits",
    "limits undoing": "Undid an import of limits",
    "restore": "Restored an export",
}
_WHOLE_WORD = 3  # search words up to this length match whole words only: Sudan I, not Sudan IV


@dataclass(frozen=True, slots=True)
class Filter:
    """Which entries of the audit trail to return. Both days are included."""

    kinds: tuple[Kind, ...] = ()  # empty for all kinds
    author: str | None = None
    first_day: datetime.date | None = None  # UTC
    last_day: datetime.date | None = None
    words: tuple[str, ...] = ()  # each must occur somewhere in the entry


def _observed(table: sa.FromClause, prefix: str = "") -> list[sa.ColumnElement[Any]]:
    """Return an observation's columns and its substance's name and text, labelled with `prefix`."""
    own = "place_kind place present date samples level unit origin lot reference note source"
    own += " supplier code limit limit_unit verdict at_least"
    named = sa.select(substances).where(substances.c.digest == table.c.substance).correlate(table)
    return [
        *(table.c[name].label(prefix + name) for name in own.split()),
        *(named.with_only_columns(each).label(prefix + each.name) for each in _NAME_AND_TEXT),
    ]


def _signed(table: sa.Table, *more: sa.ColumnElement[Any]) -> sa.Select[Any]:
    """Select a table's key as "number", its author and time, and the columns `more`."""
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
    .where(~sa.exists().where(_later.c.replaces == retractions.c.observation))
    .where(  # undoing a lab import is one entry, however many results it retracts
        ~sa.exists().where(
            lab_import_undos.c.lab_import == _row.lab_import,
            lab_import_undos.c.recorded_at == retractions.c.recorded_at,
        )
    ),
    "lab import": _signed(lab_imports, *lab_imports.c["name", "added", "updated"]),
    "lab undoing": _signed(
        lab_import_undos, lab_import_undos.c.reason, lab_imports.c.name
    ).join_from(lab_import_undos, lab_imports),
    "layout": _signed(layout_choices, *layout_choices.c["kind", "name"]),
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
    "alert": _signed(
        alert_acknowledgements,
        *alert_acknowledgements.c["list_name", "material", "origin", "supplier", "hazard", "what"],
        alert_acknowledgements.c.note.label("reason"),
    ),
    "list review": _signed(
        alert_reviews,
        *alert_reviews.c["list_name", "alerts", "cutoff"],
        alert_reviews.c.note.label("reason"),
    ),
    "food name": _signed(food_corrections, *food_corrections.c["name", "reading", "reason"]),
    "limits": _signed(limit_imports, *limit_imports.c["kind", "name", "limits", "as_of"]),
    "limits undoing": _signed(
        limit_undos, limit_undos.c.reason, *limit_imports.c["kind", "name"]
    ).join_from(limit_undos, limit_imports),
    "restore": _signed(restores, *restores.c["name", "sha256", "rows"]),
}
# One line for a whole file that has no row in `lab_imports`, as in workspaces from 0.2.0.
_LAB_FILES = (
    sa.select(
        sa.func.min(_row.id).label("number"),
        _row.author,
        _row.recorded_at,
        _row.source,
        sa.func.max(_row.id).label("last"),
        sa.func.count().label("results"),
    )
    .where(_row.replaces.is_(None), _row.source != "", _row.lab_import.is_(None))
    .group_by(_row.recorded_at, _row.author, _row.source)
)


def entries(
    database: Database, wanted: Filter, skip: int, limit: int
) -> tuple[int, list[tuple[Kind, sa.Row[Any]]]]:
    """Return the number of matching entries, and up to `limit` of them after the first `skip`.

    The newest come first. A search by words also matches the single results of a lab file.
    """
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
                *_conditions(kind, source, wanted)
            )
            for at, (kind, source) in enumerate(sources.items())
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
    """Return the names of everyone who has made an entry, sorted."""
    signed = (table for table in observations.metadata.sorted_tables if "author" in table.c)
    names = sa.union(*(sa.select(table.c.author) for table in signed))
    return sorted((name for (name,) in database.rows(names)), key=str.casefold)


def _searched_text(kind: Kind, source: sa.Subquery) -> sa.ColumnElement[str]:
    """An entry's action and values in lower case, as the history shows them."""
    texts: list[sa.ColumnElement[str]] = [sa.literal(ACTIONS[kind])]
    for column in source.c:
        if column.name.endswith("present"):
            texts.append(sa.case((column, "present"), else_="absent"))
        elif column.name.endswith("place"):  # a food's id has hyphens for its name's spaces
            texts += [column, sa.func.replace(column, "-", " ")]
        elif not (isinstance(column.type, sa.Boolean) or column.name.endswith("place_kind")):
            texts.append(sa.func.coalesce(sa.cast(column, sa.Text), "", type_=sa.Text))
    return sa.func.lower(functools.reduce(lambda first, then: first + " " + then, texts))


def _has_word(text: sa.ColumnElement[str], word: str) -> sa.ColumnElement[bool]:
    word = word.lower()
    if len(word) <= _WHOLE_WORD and word.isascii() and word.isalpha():
        return text.regexp_match(f"(^|[^a-z]){word}($|[^a-z])")
    return text.contains(word, autoescape=True)


def _conditions(kind: Kind, source: sa.Subquery, wanted: Filter) -> list[sa.ColumnElement[bool]]:
    conditions = [_has_word(_searched_text(kind, source), word) for word in wanted.words]
    if wanted.author is not None:
        conditions.append(source.c.author == wanted.author)
    if day := wanted.first_day:
        conditions.append(source.c.recorded_at >= datetime.datetime.combine(day, datetime.time.min))
    if day := wanted.last_day:
        conditions.append(source.c.recorded_at <= datetime.datetime.combine(day, datetime.time.max))
    return conditions
