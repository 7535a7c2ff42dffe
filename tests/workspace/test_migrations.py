"""schemas/ holds a workspace of each released schema, as `sqlite3 FILE .dump` prints it."""

from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.errors import WorkspaceError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace import revisions
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entry_tables import count_rows, entry_tables, ordered_rows
from core.workspace.observations.store import Observations
from core.workspace.observations.tallies import rebuild_tallies
from core.workspace.revisions import REVISION, revision_of
from core.workspace.schema import metadata, tallies
from core.workspace.transfer import restore_workspace

RELEASED = sorted(path.stem for path in Path(__file__).with_name("schemas").glob("*.sql"))


def contents(database, revision):
    """Read without migrating."""
    with database.backend.engine.begin() as connection:
        tables = {
            each.name: list(ordered_rows(connection, each)) for each in entry_tables(revision)
        }
        return revision_of(connection), tables


def observe(database):
    Observations(database).record(Query("lead"), Place("food", "tea"), present=True)


def test_the_newest_schema_has_a_fixture_with_every_kind_of_entry(database, fill):
    assert RELEASED[-1] == REVISION
    with fill(database).reading() as connection:
        assert [table for table, count in count_rows(connection).items() if not count] == []


def test_the_migrations_build_the_schema_and_need_no_backup_of_nothing(database):
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert not database.backups.exists()


@pytest.mark.parametrize("revision", RELEASED)
def test_a_released_workspace_opens_whole(database, fill, revision):
    before = contents(fill(database, revision), revision)
    with database.writing(Role.ANALYST) as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        migrated = set(connection.execute(tallies.select()))
        rebuild_tallies(connection)
        assert migrated == set(connection.execute(tallies.select()))
    assert contents(database, revision) == (REVISION, before[1])
    observe(database)
    assert len(Observations(database).of([Query("Sudan I")])) == 2


def test_one_backup_of_the_earlier_state_is_made(database, fill, new_database, backend):
    before = contents(fill(database, "0003"), "0003")
    observe(database)
    observe(database)
    [backup] = database.backups.iterdir()
    assert backup.stat().st_mode & 0o077 == 0
    if backend == "sqlite":
        assert contents(Database(backup), "0003") == before
    else:
        restore_workspace(restored := new_database("sqlite"), backup)
        assert contents(restored, "0003")[1] == before[1]


def test_nothing_is_migrated_without_a_backup(database, fill):
    before = contents(fill(database, "0003"), "0003")
    database.backups.parent.mkdir(exist_ok=True)
    database.backups.write_text("in the way")
    with pytest.raises(WorkspaceError, match="cannot first be backed up"):
        observe(database)
    assert contents(database, "0003") == before


def test_a_migration_that_fails_is_rolled_back(database, fill, monkeypatch):
    def upgrade(connection):
        revisions.upgrade(connection)
        connection.exec_driver_sql("SELECT no_such_column")

    before = contents(fill(database, "0003"), "0003")
    with monkeypatch.context() as patch:
        patch.setattr("core.workspace.database.upgrade", upgrade)
        with pytest.raises(WorkspaceError, match="nothing was changed"):
            observe(database)
    assert (contents(database, "0003"), list(database.backups.iterdir())) == (before, [])
    observe(database)


@pytest.mark.parametrize(
    ("found", "cause"), [("9999", "newer foodrisk"), ("ae1027a6acf", "another program")]
)
def test_a_newer_workspace_is_refused_untouched_even_by_a_running_app(database, found, cause):
    observe(database)
    with database.writing(Role.ANALYST) as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = :v"), {"v": found})
    before = contents(database, REVISION)
    for action in (observe, lambda database: Observations(database).substances()):
        with pytest.raises(WorkspaceError, match=cause):
            action(database)
    assert contents(database, REVISION) == before
    assert not database.backups.exists()
