"""Look up and insert many rows, in chunks that fit a statement's limit on parameters."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import sqlalchemy as sa

Item = TypeVar("Item")

_CHUNK = 500


def chunks(values: Iterable[Item]) -> Iterator[list[Item]]:
    """Split `values` into lists that are short enough for one statement."""
    items = list(values)
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


def already_stored(
    connection: sa.Connection,
    column: sa.Column[Any],
    values: Iterable[Item],
    *among: sa.ColumnElement[bool],
) -> set[Item]:
    """Return those of `values` that are in `column`, in rows that meet the conditions `among`."""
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
    """Insert the `rows` whose key is not yet stored in a row that meets the conditions `among`.

    `rows` maps each value of the column `key` to its row. Call this in a write transaction, so that
    no other writer can insert between the check and the insert.
    """
    there = already_stored(connection, key, rows, *among)
    if missing := [row for value, row in rows.items() if value not in there]:
        connection.execute(key.table.insert(), missing)
