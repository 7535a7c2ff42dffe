"""Throwaway workspaces on either database, for benchmarks and tests."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import sqlalchemy as sa

from core.workspace.database import Database

SERVER = os.environ.get("FOODRISK_TEST_DATABASE_URL")


@contextmanager
def throwaway(server: str | None) -> Iterator[Database]:
    """An empty workspace: a schema of its own on this server, or with none a SQLite file."""
    if server is None:
        with tempfile.TemporaryDirectory() as folder:
            yield Database(Path(folder) / "workspace.sqlite")
        return
    schema = f"test_{uuid.uuid4().hex}"
    url = sa.make_url(server).update_query_dict({"options": f"-csearch_path={schema}"})
    _run(server, f"CREATE SCHEMA {schema}")
    try:
        with closing(Database(url.render_as_string(hide_password=False))) as database:
            yield database
    finally:
        _run(server, f"DROP SCHEMA {schema} CASCADE")


def _run(server: str, statement: str) -> None:
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(statement)
