import hashlib
import io
import json
import zipfile

import pytest

from core.analysis.history import history
from core.errors import InputError, RoleError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.access.users import Role, User
from core.workspace.archive import MANIFEST, is_archive, write_archive
from core.workspace.entry_tables import DERIVED, count_rows, entry_tables
from core.workspace.history import Filter
from core.workspace.materials.store import Decision, MaterialLists
from core.workspace.observations.store import Observations
from core.workspace.schema import metadata, tallies
from core.workspace.transfer import RestoreReport, export_workspace, restore_workspace, write_export


@pytest.fixture
def source(new_database, fill):
    return fill(new_database("sqlite"))


@pytest.fixture
def file(source, tmp_path):
    export_workspace(source, tmp_path / "export.zip")
    return tmp_path / "export.zip"


def exported(database):
    write_export(database, file := io.BytesIO())
    return file.getvalue()


def rows(database):
    with database.reading() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(table.select())))
            for table in [*entry_tables(), tallies]
        }


def observe(database):
    Observations(database).record(Query("tin"), Place("food", "tea"), present=True)


def rewrite(file, member, old, new):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in reversed(archive.namelist())}
    assert old in members[member]
    members[member] = members[member].replace(old, new, 1)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_there_and_back_again_is_exact(source, database, new_database, tmp_path):
    MaterialLists(source).decide("Odd", [Decision("food", "\0 \r\n \u2028 \\ \U0001f336")])
    back = new_database("sqlite")
    for start, end in ((source, database), (database, back)):
        total = sum(export_workspace(start, tmp_path / "a.zip").rows.values())
        assert restore_workspace(end, tmp_path / "a.zip") == RestoreReport(total, 0)
        assert rows(end) == rows(source)
        assert exported(end) == exported(source)


def test_numbering_goes_on_after_a_restore(source, database, file):
    restore_workspace(database, file)
    for each in (source, database):
        observe(each)
        MaterialLists(each).decide("Spices", [Decision("hazards", "9")])
    ours, theirs = (Observations(each).of([Query("tin")])[0].id for each in (database, source))
    assert ours == theirs


def test_the_format_is_plain_json_of_every_table_that_is_not_derived(file):
    with zipfile.ZipFile(file) as archive:
        manifest = json.loads(archive.read(MANIFEST))
        first = json.loads(archive.read("retractions.jsonl").splitlines()[0])
    left_out = {"restores", "sign_outs", *(each.name for each in DERIVED)}
    assert manifest["rows"].keys() == metadata.tables.keys() - left_out
    assert first == {
        "observation": 4,
        "author": "ben",
        "recorded_at": "2026-12-31T06:49:38.854559Z",
        "reason": "",
    }


def test_an_export_is_for_its_owner_alone(file):
    assert file.stat().st_mode & 0o077 == 0


def test_the_same_export_again_changes_nothing(database, file):
    added = restore_workspace(database, file, dry_run=True).added
    assert Observations(database).substances() == []
    assert restore_workspace(database, file) == RestoreReport(added, 0)
    assert restore_workspace(database, file) == RestoreReport(0, added)
    assert exported(database) == file.read_bytes()
    [trace] = history(database, Filter(kinds=("restore",))).events
    assert trace.author == database.user.name
    assert f"export.zip (SHA-256 {hashlib.sha256(file.read_bytes()).hexdigest()})" in trace.what


@pytest.mark.parametrize("restored", [False, True], ids=["other entries", "one other word"])
def test_a_workspace_with_other_entries_is_refused(database, file, restored):
    restore_workspace(database, file) if restored else observe(database)
    rewrite(file, "retractions.jsonl", b"ben", b"bea")
    before = rows(database)
    with pytest.raises(InputError, match="entries of its own"):
        restore_workspace(database, file)
    assert rows(database) == before


def test_an_export_of_an_earlier_schema_is_migrated(database, new_database, fill, tmp_path):
    old, file = fill(new_database("sqlite"), "0003"), tmp_path / "old.zip"
    with old.backend.engine.begin() as connection, file.open("wb") as opened:
        write_archive(connection, "0003", opened)
    added = restore_workspace(database, file).added
    assert rows(database) == rows(old)
    assert restore_workspace(database, file) == RestoreReport(0, added)


@pytest.mark.parametrize("backend", ["sqlite"])
@pytest.mark.parametrize(
    ("member", "old", "new", "cause"),
    [
        (MANIFEST, b'"format": 1', b'"format": 2', "newer foodrisk"),
        (MANIFEST, b'"schema": "0', b'"schema": "9', "newer foodrisk"),
        (MANIFEST, b'"reviews": ', b'"reviews": 1', "damaged"),
        (MANIFEST, b'"reviews"', b'"verdicts"', "damaged"),
        (MANIFEST, b"{", b"[", "damaged"),
        ("retractions.jsonl", b'"observation": 4', b'"observation": 400', "damaged"),
        ("retractions.jsonl", b'"ben"', b"null", "damaged"),
        ("observations.jsonl", b'"id": 2', b'"id": 1', "damaged"),
        ("observations.jsonl", b"true", b'"yes"', "damaged"),
        ("observations.jsonl", b'"2026-12', b'"2026-13', "damaged"),
        ("observations.jsonl", b"}\n", b"\n", "damaged"),
    ],
)
def test_a_newer_or_damaged_export_stores_nothing(database, file, member, old, new, cause):
    rewrite(file, member, old, new)
    with pytest.raises(InputError, match=cause):
        restore_workspace(database, file)
    assert not database.exists()


@pytest.mark.parametrize("backend", ["sqlite"])
def test_an_export_that_was_cut_short_or_garbled_is_still_known_for_one(database, file):
    whole = file.read_bytes()
    at = whole.index(b"observations.jsonl") + 200
    for damaged in (whole[:-30], whole[:100], whole[:at] + b"junk" + whole[at + 4 :]):
        file.write_bytes(damaged)
        assert is_archive(file)
        with pytest.raises(InputError, match="damaged or incomplete"):
            restore_workspace(database, file)


def test_a_restore_that_fails_at_its_end_leaves_nothing(database, file, monkeypatch):
    monkeypatch.setattr("core.workspace.transfer.rebuild_tallies", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        restore_workspace(database, file)
    with database.reading() as connection:
        assert not any(count_rows(connection).values())


def test_restoring_needs_every_role(new_database, file):
    analyst = new_database("sqlite").as_user(User("ana", frozenset([Role.ANALYST])))
    with pytest.raises(RoleError, match="reviewer"):
        restore_workspace(analyst, file)


def test_an_export_replaces_only_an_earlier_one_of_its_own(source, file, new_database, tmp_path):
    observe(source)
    export_workspace(source, file)
    (tmp_path / "lab.csv").write_text("results")
    for database, target, cause in [
        (new_database("sqlite"), file, "holds entries that the workspace .* lacks"),
        (source, tmp_path / "lab.csv", "is not an export"),
        (source, source.location, "is not an export"),
        (source, tmp_path, "is not an export"),
        (source, tmp_path / "missing" / "a.zip", "cannot be written"),
    ]:
        with pytest.raises(InputError, match=cause):
            export_workspace(database, target)
    assert file.read_bytes() == exported(source)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["export.zip", "lab.csv"]
