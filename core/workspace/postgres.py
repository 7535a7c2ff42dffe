"""A workspace on a PostgreSQL server, which several app processes can share."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader

from core.errors import WorkspaceError

_LOCK = 0x666F6F64  # with the schema's oid, the key of the advisory lock that serialises writers
_IDLE_SECONDS = 120  # before the server ends a writer that hangs while holding the lock
# Defaults that the URL can override. Without them, an unresponsive server blocks for minutes.
_NETWORK = {
    "application_name": "foodrisk",
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_DAMAGED = "the server's copy is damaged: restore a backup"
_CAUSES = {
    "25006": "the database is read-only",
    "53100": "the server's disk is full",
    "55P03": "it is locked by another program or a long import: try again shortly",
    "XX001": _DAMAGED,
    "XX002": _DAMAGED,
}
# PostgreSQL's text cannot hold NUL, which SQLite's can. It is escaped with a code point that
# Unicode sets aside for internal use, so that both give back exactly what they were given.
_ESCAPE = "\ufdd0"


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace(_ESCAPE, _ESCAPE + "1").replace("\0", _ESCAPE + "0").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        return str(data, "utf-8").replace(_ESCAPE + "0", "\0").replace(_ESCAPE + "1", _ESCAPE)


class Postgres:
    """The PostgreSQL backend of `Database`. `lock_wait` is in seconds."""

    backup_suffix = ".zip"

    def __init__(self, address: str, lock_wait: float) -> None:
        self._lock_wait = lock_wait
        try:
            self.engine = _engine(address, pool_wait=2 * lock_wait)
        except (sa.exc.ArgumentError, ValueError):
            # The address is not quoted: a mistyped one may have its password anywhere.
            raise WorkspaceError(
                "FOODRISK_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
                "with any @ in the user or password written as %40."
            ) from None
        url = self.engine.url
        self.name = str(sa.URL.create("postgresql", None, None, url.host, url.port, url.database))

    def exists(self) -> bool:
        return True  # its tables are made on first use

    def connect(self) -> sa.Connection:
        return self.engine.connect()

    def begin(self, connection: sa.Connection, *, write: bool) -> None:
        """Start a transaction. A write transaction first waits for the workspace's lock."""
        # A writer needs no snapshot, and one taken before the lock would be out of date.
        mode = "READ COMMITTED" if write else "REPEATABLE READ, READ ONLY"
        statements = [
            f"SET TRANSACTION ISOLATION LEVEL {mode}",
            f"SET LOCAL lock_timeout = {round(1000 * self._lock_wait)}",
        ]
        if write:
            statements += [
                f"SET LOCAL idle_in_transaction_session_timeout = {1000 * _IDLE_SECONDS}",
                f"SELECT pg_advisory_xact_lock({_LOCK}, oid::int) FROM pg_namespace "
                "WHERE nspname = current_schema()",
            ]
        connection.exec_driver_sql("; ".join(statements))

    def cause(self, error: BaseException) -> str:
        """Describe a driver's error in a phrase for the user."""
        first_line = str(error).partition("\n")[0].rpartition("failed: ")[2]
        return _CAUSES.get(getattr(error, "sqlstate", None) or "", " ".join(first_line.split()))

    def back_up(self, connection: sa.Connection, revision: str, target: Path) -> None:
        """Write an export to `target`, since `pg_dump` may be missing or older than the server."""
        from core.workspace.archive import write_archive

        with target.open("wb") as file:
            write_archive(connection, revision, file)

    def snapshot(
        self, reading: AbstractContextManager[sa.Connection]
    ) -> AbstractContextManager[sa.Connection]:
        return reading  # readers never keep writers waiting

    def continue_ids(self, connection: sa.Connection, column: sa.Column[int]) -> None:
        """Move a column's sequence past its highest id, after rows were inserted with ids."""
        sequence = sa.func.pg_get_serial_sequence(column.table.name, column.name)
        following = sa.func.coalesce(sa.func.max(column), 0) + 1
        connection.execute(sa.select(sa.func.setval(sequence, following, False)))


def _engine(address: str, pool_wait: float) -> sa.Engine:
    url = sa.make_url(address)
    if url.get_backend_name() not in ("postgres", "postgresql") or address.count("@") > 1:
        raise ValueError
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg", query={**_NETWORK, **url.query}),
        # No prepared statements, which a connection pooler or a migration would invalidate.
        connect_args={"prepare_threshold": None, "client_encoding": "utf8"},
        pool_pre_ping=True,
        pool_timeout=pool_wait,
    )
    sa.event.listen(engine, "connect", _escape_nul)
    return engine


def _escape_nul(connection: psycopg.Connection[Any], _: object) -> None:
    connection.adapters.register_dumper(str, _TextDumper)
    for kind in ("text", "varchar"):
        connection.adapters.register_loader(kind, _TextLoader)
