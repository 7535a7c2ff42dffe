import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from benchmarks.durability import IMPORTS, Written, kill_imports, write_together
from core.errors import InputError, RoleError, WorkspaceError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.access.users import Role, User
from core.workspace.database import Database, open_database
from core.workspace.entry_tables import count_rows
from core.workspace.materials.store import Decision, MaterialLists
from core.workspace.observations.store import Observations

DYE, HONEY = Query("dye'); DROP TABLE observations; --"), Place("food", "honey")
forks = pytest.mark.skipif(sys.platform != "linux", reason="it forks")


def observe(database):
    Observations(database).record(DYE, HONEY, present=True)


def test_the_file_and_its_folder_appear_with_the_first_entry(tmp_path):
    database = open_database(tmp_path / "new folder")
    assert (Observations(database).substances(), list(tmp_path.iterdir())) == ([], [])
    observe(database)
    assert Observations(database).substances() == [DYE]


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_the_url_is_used_unless_a_folder_is_named(monkeypatch, tmp_path, scheme):
    monkeypatch.setenv("FOODRISK_DATABASE_URL", f"{scheme}://ana:secret@127.0.0.1/team?password=x")
    assert open_database().name == "postgresql://127.0.0.1/team"
    assert open_database(tmp_path).location == tmp_path / "workspace.sqlite"


@pytest.mark.parametrize(
    "url",
    [
        "secret",
        "mysql://ana:secret@127.0.0.1/team",
        "postgresql://ana:top@secret@127.0.0.1/team",
        "postgresql://ana:secret/team",
        "postgresql://127.0.0.1/team?port=secret",
        "host=127.0.0.1 password=secret",
    ],
)
def test_a_mistyped_url_is_refused_without_being_quoted(url):
    with pytest.raises(WorkspaceError, match="must look like") as refusal:
        Database(url)
    assert "secret" not in str(refusal.value)


def test_a_view_shares_the_connections_and_has_its_own_rights(database):
    viewer = database.as_user(User("vic", frozenset([Role.VIEWER])))
    with pytest.raises(RoleError, match="analyst role"):
        observe(viewer)
    observe(database)
    assert Observations(viewer).substances() == [DYE]
    assert viewer.backend is database.backend


def test_an_entry_appears_for_another_process_on_its_next_action(database):
    other = Database(database.location)
    for count in range(3):
        assert len(Observations(other).of([DYE])) == count
        observe(database)
    other.close()


def test_a_long_reading_is_one_snapshot_and_keeps_no_writer_waiting(database):
    observe(database)
    with database.reading_at_length() as connection:
        observe(database)
        assert count_rows(connection)["observations"] == 1


def test_what_a_writer_reads_stays_true_until_it_commits(database):
    same = [Decision("hazards", "3")]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: MaterialLists(database).decide("a", same), range(16)))
    assert MaterialLists(database).decisions("a") == same


@pytest.mark.parametrize("text", ["a\0b", "\ufdd00\ufdd01\ufdd0\0", "%s :a \\ ' \U0001f336"])
def test_any_text_comes_back_as_it_was_given(database, text):
    taken = [Decision("food", text, reason=text * 2000)]
    MaterialLists(database).decide(text, taken)
    assert MaterialLists(database).decisions(text) == taken


def test_text_that_is_not_unicode_gets_a_sentence(database):
    with pytest.raises(InputError, match="not valid Unicode"):
        MaterialLists(database).decide("caf\udce9", [Decision("hazards", "3")])


def test_letter_case_is_ignored_in_every_alphabet(database):
    with database.reading() as connection:
        assert connection.scalar(sa.select(sa.literal("ÉPICES").icontains("épi")))


@forks
def test_processes_that_start_together_lose_and_duplicate_nothing(database):
    assert write_together(database, 8, 15) == Written(120, 0, 0, 120)


@forks
@pytest.mark.parametrize("kind", IMPORTS)
def test_a_killed_import_leaves_all_or_none_and_every_acknowledged_write(request, backend, kind):
    server = None if backend == "sqlite" else request.getfixturevalue("server_url")
    left = kill_imports(server, kind, 4)
    assert left["none"] + left["all"] == 4
