"""The workspace is private, an emptied one is noticed, and an export loses nobody's entries."""

import os
import shutil

import pytest

from core import InputError, Query, WorkspaceError, export_workspace
from core.vocabulary.places import Place
from core.workspace.archive import write_archive
from core.workspace.database import Database, open_database
from core.workspace.entry_tables import count_rows
from core.workspace.observations.store import Observations
from core.workspace.sqlite_file import DAILY_BACKUPS

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no permission bits")


def observe(database, substance="lead"):
    Observations(database).record(Query(substance), Place("food", "tea"), present=True)
    return database


def observations(database):
    with database.reading() as connection:
        return count_rows(connection)["observations"]


def mode(path):
    return path.stat().st_mode & 0o777


@posix
def test_a_new_workspace_is_private(home):
    observe(open_database())
    assert [path for path in (home, *home.rglob("*")) if mode(path) & 0o077] == []


@posix
@pytest.mark.parametrize(
    ("file_mode", "neighbour", "expected"),
    [
        (0o644, "checkpoints", (0o600, 0o700)),
        (0o644, "holiday.jpg", (0o600, 0o755)),  # the folder is not ours alone
        (0o664, "checkpoints", (0o664, 0o755)),  # shared with a group on purpose
    ],
)
def test_an_earlier_releases_workspace_becomes_private(home, file_mode, neighbour, expected):
    file = observe(open_database()).location
    (home / neighbour).touch()
    file.chmod(file_mode)
    home.chmod(0o755)
    assert observations(open_database()) == 1
    assert (mode(file), mode(home)) == expected


def test_an_emptied_workspace_is_refused_and_names_its_backup():
    database = observe(open_database())
    database.location.write_bytes(b"")
    (backup,) = database.backend.daily_backups.iterdir()
    for use in (Database.exists, observe):
        with pytest.raises(WorkspaceError, match=f"emptied.*{backup.name}"):
            use(open_database())
    shutil.copyfile(backup, database.location)
    assert observations(database) == 1


def test_only_the_latest_daily_backups_are_kept():
    database = open_database()
    (folder := database.backend.daily_backups).mkdir(parents=True)
    for day in range(10, 30):
        (folder / f"workspace-2020-01-{day}.sqlite").touch()
    observe(database)
    kept = sorted(path.name for path in folder.iterdir())
    assert (len(kept), kept[0]) == (DAILY_BACKUPS, "workspace-2020-01-24.sqlite")


def test_another_workspaces_export_is_kept_whatever_its_size(new_database, tmp_path):
    theirs, ours = observe(new_database("sqlite"), "cadmium"), new_database("sqlite")
    export_workspace(theirs, file := tmp_path / "export.zip")
    before = file.read_bytes()
    for _ in range(2):
        with pytest.raises(InputError, match="choose another name"):
            export_workspace(observe(ours, "cadmium"), file)
    assert file.read_bytes() == before
    assert export_workspace(observe(theirs, "arsenic"), file).rows["observations"] == 2


@pytest.mark.parametrize("revision", ["0003", "0007"])
def test_its_own_export_from_an_earlier_release_is_replaced(database, fill, tmp_path, revision):
    file = tmp_path / "export.zip"
    with fill(database, revision).backend.engine.begin() as connection, file.open("wb") as out:
        earlier = write_archive(connection, revision, out)
    rows = export_workspace(observe(database), file).rows
    assert rows["observations"] == earlier.rows["observations"] + 1
