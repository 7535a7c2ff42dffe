"""Every test of the workspace runs on SQLite, and on the PostgreSQL that `.ci/run` starts."""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from benchmarks.workspaces import SERVER, throwaway
from core.workspace.revisions import upgrade
from core.workspace.sqlite_file import scratch_database

NEWEST_FIXTURE = max(path.stem for path in Path(__file__).with_name("schemas").glob("*.sql"))


@pytest.fixture
def server_url():
    if not SERVER:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("FOODRISK_TEST_DATABASE_URL names no PostgreSQL server")
    return SERVER


@pytest.fixture
def new_database(request):
    """Makes empty workspaces on "sqlite" or "postgresql"."""
    with ExitStack() as made:
        yield lambda backend: made.enter_context(
            throwaway(None if backend == "sqlite" else request.getfixturevalue("server_url"))
        )


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def database(new_database, backend):
    """An empty workspace. `Database(database.location)` opens it as another process would."""
    return new_database(backend)


@pytest.fixture
def fill():
    """Give an empty workspace the tables and entries of schemas/REVISION.sql, unmigrated."""

    def run(database, revision=NEWEST_FIXTURE):
        script = (Path(__file__).parent / "schemas" / f"{revision}.sql").read_text(encoding="utf-8")
        if isinstance(database.location, Path):
            with closing(sqlite3.connect(database.location)) as connection:
                connection.executescript(script)
            return database
        with scratch_database() as source, database.backend.engine.begin() as target:
            source.connection.executescript(script)
            upgrade(target, revision)
            schema = sa.MetaData()
            schema.reflect(source, only=lambda name, _: name != "alembic_version")
            for table in schema.sorted_tables:
                if rows := source.execute(table.select()).mappings().all():
                    target.execute(table.insert(), rows)
                if "id" in table.c:
                    database.backend.continue_ids(target, table.c.id)
        return database

    return run
