"""The tables that hold what people entered, in today's schema or an earlier one."""

import importlib
from functools import cache
from pathlib import Path

import sqlalchemy as sa

from core.workspace.access.schema import sign_outs
from core.workspace.revisions import REVISION, upgrade
from core.workspace.schema import metadata, restores
from core.workspace.sqlite_file import scratch_database

# Found by name, so that no table can be left out of an export by a forgotten import.
for _module in sorted(Path(__file__).parent.glob("*/schema.py")):
    importlib.import_module(f"core.workspace.{_module.parent.name}.schema")

DERIVED = [table for table in metadata.sorted_tables if table.info.get("derived")]


@cache
def entry_tables(revision: str = REVISION) -> list[sa.Table]:
    """Return the tables that an export of schema `revision` holds, in foreign-key order.

    An earlier schema is found by running its migrations on a scratch database.
    """
    schema = metadata
    if revision != REVISION:
        schema = sa.MetaData()
        with scratch_database() as connection:
            upgrade(connection, revision)
            schema.reflect(connection)
    left_out = {"alembic_version", restores.name, sign_outs.name, *(each.name for each in DERIVED)}
    return [table for table in schema.sorted_tables if table.name not in left_out]


def count_rows(connection: sa.Connection, revision: str = REVISION) -> dict[str, int]:
    """Return the number of rows in each of `entry_tables`, by table name."""
    count = sa.select(sa.func.count())
    return {
        table.name: connection.execute(count.select_from(table)).scalar_one()
        for table in entry_tables(revision)
    }


def ordered_rows(connection: sa.Connection, table: sa.Table) -> sa.Result[*tuple[object, ...]]:
    """Stream a table's rows by primary key, in the same order on SQLite and PostgreSQL."""
    by_bytes = "C" if connection.dialect.name == "postgresql" else "BINARY"
    order = (
        column.collate(by_bytes) if isinstance(column.type, sa.String) else column
        for column in table.primary_key.columns or table.columns
    )
    return connection.execute(table.select().order_by(*order).execution_options(yield_per=2000))
