"""Each fault gets a true sentence, loses nothing, and is over when its cause is."""

import os
import resource
import select
import socket
import sqlite3
import threading
from contextlib import closing, contextmanager

import psycopg
import pytest
import sqlalchemy as sa

from core.errors import WorkspaceError
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.materials.store import Decision, MaterialLists

NOBODY = 65534
FIRST, SECOND = Decision("food", "first"), Decision("food", "second", reason="long " * 50_000)

on_sqlite = pytest.mark.parametrize("backend", ["sqlite"])
on_postgresql = pytest.mark.parametrize("backend", ["postgresql"])


@pytest.fixture
def database(database):
    decide(database, FIRST)
    return database


def decide(database, decision=SECOND):
    MaterialLists(database).decide("Spices", [decision])


def stored(database):
    return MaterialLists(database).decisions("Spices")


def refused(database, cause):
    with pytest.raises(WorkspaceError, match=f"{cause}.*nothing was changed"):
        decide(database)


def recovers(database):
    assert stored(database) == [FIRST]
    decide(database)
    assert stored(database) == [FIRST, SECOND]


def url_with(database, query=(), **parts):
    url = sa.make_url(database.location).set(**parts).update_query_dict(dict(query))
    return url.render_as_string(hide_password=False)


@on_sqlite
def test_a_full_disk(database):
    def leave_no_room(connection, _):
        connection.execute("PRAGMA max_page_count = 1")  # which SQLite reports as a full disk

    sa.event.listen(database.backend.engine, "connect", leave_no_room)
    refused(database, "the disk is full")
    recovers(Database(database.location))


@on_sqlite
def test_a_write_that_the_system_stops_halfway(database):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (database.location.stat().st_size + 9000, limits[1]))
    try:
        with pytest.raises(WorkspaceError, match=r"full.*nothing was changed"):
            decide(database)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    recovers(database)


@on_postgresql
def test_a_full_disk_on_the_server(database):
    with database.writing(Role.ANALYST) as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN RAISE disk_full; END';"
            "CREATE TRIGGER t AFTER INSERT ON decisions EXECUTE FUNCTION no_room()"
        )
    refused(database, "the server's disk is full")
    with database.writing(Role.ANALYST) as connection:
        connection.exec_driver_sql("DROP TRIGGER t ON decisions")
    recovers(database)


@contextmanager
def permissions(folder, mode):
    user = os.geteuid()
    folder.chmod(mode)
    os.seteuid(user or NOBODY)  # root may write anywhere
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o700)


@on_sqlite
def test_a_read_only_folder_can_still_be_read(database):
    folder = database.location.parent
    database.location.chmod(0o666)
    with permissions(folder, 0o555):
        assert stored(database) == [FIRST]
        refused(database, "read-only")
        refused(Database(folder / "other.sqlite"), "read-only")
        refused(Database(folder / "new" / "workspace.sqlite"), "Permission denied")
    with permissions(folder, 0), pytest.raises(WorkspaceError, match="Permission denied"):
        stored(database)
    recovers(database)


@on_postgresql
def test_a_read_only_server_can_still_be_read(database):
    options = sa.make_url(database.location).query["options"] + " -cdefault_transaction_read_only=1"
    with closing(Database(url_with(database, {"options": options}))) as replica:
        assert stored(replica) == [FIRST]
        refused(replica, "read-only")
    recovers(database)


def test_a_lock_that_is_held_too_long(database, monkeypatch):
    monkeypatch.setattr("core.workspace.database.LOCK_WAIT_SECONDS", 0.05)
    with closing(Database(database.location)) as other:
        with database.writing(Role.ANALYST):
            refused(other, "locked by another program")
            assert stored(other) == [FIRST]
        recovers(other)


@on_sqlite
def test_a_writer_waits_on_for_as_long_as_others_commit(database, monkeypatch):
    monkeypatch.setattr("core.workspace.database.LOCK_WAIT_SECONDS", 0.05)
    patient = Database(database.location)
    with closing(sqlite3.connect(database.location)) as busy:
        busy.execute("INSERT INTO substances (digest, name, text) VALUES ('', '', '')")
        sa.event.listen(patient.backend.engine, "handle_error", lambda _: busy.commit())
        recovers(patient)


@on_sqlite
def test_a_reader_that_holds_up_the_commit(database, monkeypatch):
    monkeypatch.setattr("core.workspace.database.LOCK_WAIT_SECONDS", 0.05)
    with closing(sqlite3.connect(database.location)) as reader:
        reader.executescript("BEGIN; SELECT * FROM decisions")
        refused(Database(database.location), "locked by another program")
    recovers(database)


@on_sqlite
@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"junk" * 500,
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:8192] + b"\xff" * (len(whole) - 8192),
    ],
    ids=["another kind of file", "cut short", "overwritten"],
)
def test_a_damaged_file_is_left_untouched(database, damage):
    damaged = damage(database.location.read_bytes())
    database.location.write_bytes(damaged)
    refused(database, "damaged")
    assert database.location.read_bytes() == damaged


@on_postgresql
def test_connections_that_a_restart_has_closed_are_replaced_unnoticed(database, server_url):
    with database.reading() as connection:
        process = connection.scalar(sa.select(sa.func.pg_backend_pid()))
    with psycopg.connect(server_url) as server:
        server.execute("SELECT pg_terminate_backend(%s, 5000)", [process])
    recovers(database)


@contextmanager
def relay(database, cut_after):
    """The workspace by way of a connection that drops once these bytes have been answered."""
    url = sa.make_url(database.location)

    def carry():
        client, _ = listener.accept()
        with client, socket.create_connection((url.host, url.port or 5432)) as server:
            sent = b""
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(1 << 20)
                if not data or (source is server and cut_after in sent):
                    return
                sent += data * (source is client)
                (server if source is client else client).sendall(data)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=carry, daemon=True).start()
        plain = {"sslmode": "disable", "gssencmode": "disable"}
        address = url_with(database, plain, host="127.0.0.1", port=listener.getsockname()[1])
        with closing(Database(address)) as relayed:
            yield relayed


@on_postgresql
def test_a_connection_that_drops_before_the_commit(database):
    with relay(database, b"INSERT INTO decisions") as relayed:
        refused(relayed, "the connection was lost")
    recovers(database)


@on_postgresql
def test_a_connection_that_drops_during_the_commit_may_have_saved(database):
    with relay(database, b"COMMIT\0") as relayed, pytest.raises(WorkspaceError) as failure:
        decide(relayed)
    assert "all of this was saved or none" in str(failure.value)
    assert stored(database) == [FIRST, SECOND]


def test_a_server_that_is_down_is_named_without_the_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}/team"
        with pytest.raises(WorkspaceError, match=f"{address}.*refused") as failure:
            decide(Database(f"postgresql://ana:secret@{address}"))
    assert "secret" not in f"{failure.value} {failure.value.__cause__}"
