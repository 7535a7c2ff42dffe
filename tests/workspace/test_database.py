import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.errors import InputError, WorkspaceError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace import incidents, materials  # noqa: F401  (they add their tables)
from core.workspace.database import Database
from core.workspace.observations import Observations
from core.workspace.schema import metadata

DYE, HONEY = Query("dye'); DROP TABLE observations; --"), Place("food", "honey")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "workspace.sqlite"


def test_the_migrations_build_the_schema(path):
    with Database(path).reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_retracted_observation_stops_counting_but_is_kept(path):
    store = Observations(Database(path))
    store.record(DYE, HONEY, present=False)
    (stored,) = store.of(store.substances())
    assert (stored.place, stored.present) == (HONEY, False)
    store.retract(stored.id)
    store.retract(stored.id)
    assert store.of([DYE]) == store.substances() == []
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(*) FROM observations").fetchone() == (1,)
    with pytest.raises(InputError):
        store.retract(99)


def test_writers_that_start_together_lose_nothing(path):
    def write(_):
        store = Observations(Database(path))
        for _ in range(10):
            store.record(DYE, HONEY, present=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert len(Observations(Database(path)).of([DYE])) == 40


def test_a_newer_or_damaged_file_is_refused_untouched(path):
    Observations(Database(path)).record(DYE, HONEY, present=True)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    for content, cause in (
        (path.read_bytes(), "newer foodrisk"),
        (b"junk" * 500, "not a database"),
    ):
        path.write_bytes(content)
        with pytest.raises(WorkspaceError, match=cause):
            Observations(Database(path)).record(DYE, HONEY, present=True)
        assert path.read_bytes() == content
