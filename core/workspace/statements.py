"""Statements about more values than a database takes at once."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import sqlalchemy as sa

Item = TypeVar("Item")

_CHUNK = 500


def chunks(values: Iterable[Item]) -> Iterator[list[Item]]:
    """A statement takes only so many parameters."""
    items = list(values)
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


def already_stored(
    connection: sa.Connection,
    column: sa.Column[Any],
    values: Iterable[Item],
    *among: sa.ColumnElement[bool],
) -> set[Item]:
    return {
        found
        for chunk in chunks(values)
        for found in connection.scalars(sa.select(column).where(column.in_(chunk), *among))
    }


def insert_missing(
    connection: sa.Connection,
    key: sa.Column[Any],
    rows: Mapping[Any, Mapping[str, object]],
    *among: sa.ColumnElement[bool],
) -> None:
    """`rows` go by their value of `key`. Writers take turns, so no other can come between."""
    there = already_stored(connection, key, rows, *among)
    if missing := [row for value, row in rows.items() if value not in there]:
        connection.execute(key.table.insert(), missing)
