"""A workspace in one SQLite file.

It keeps the rollback journal rather than a write-ahead log, so that it stays one file, which can
be copied, and read in a read-only folder.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from core.errors import WorkspaceError

_PAGES_IN_MEMORY = 50_000  # 200 MB. Readers are shut out once a write spills into the file.
_DAMAGED = "it is damaged or not a database: put a backup in its place"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "it is locked by another program or a long import: try again shortly",
    sqlite3.SQLITE_CANTOPEN: "the file or its folder is read-only or cannot be opened",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk failed, or is full",
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
}


class SqliteFile:
    backup_suffix = ".sqlite"

    def __init__(self, path: Path, lock_wait: float) -> None:
        self.path = path
        self.name = str(path)
        # The driver's own transaction handling leaves out schema changes, so it is turned off.
        self.engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": lock_wait, "isolation_level": None},
            poolclass=sa.NullPool,
        )
        sa.event.listen(self.engine, "connect", _lower_every_alphabet)

    def exists(self) -> bool:
        with self._explained():
            return self.path.exists()

    def connect(self) -> sa.Connection:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self.engine.connect()

    def begin(self, connection: sa.Connection, *, write: bool) -> None:
        if not write:
            connection.exec_driver_sql("BEGIN")
            return
        connection.exec_driver_sql("PRAGMA foreign_keys = ON")
        connection.exec_driver_sql("PRAGMA synchronous = EXTRA")  # outlasts a power cut
        connection.exec_driver_sql(f"PRAGMA cache_spill = {_PAGES_IN_MEMORY}")
        # SQLite has no queue, so busy writers can pass one over for any length of time. It
        # therefore gives up only after a whole wait in which nobody else has committed.
        while True:
            changed = self._changed()
            try:
                # The lock is taken at once: SQLite fails a late upgrade instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                return
            except sa.exc.OperationalError as error:
                if _code(error.orig) != sqlite3.SQLITE_BUSY or self._changed() == changed:
                    raise

    def cause(self, error: BaseException) -> str:
        return _CAUSES.get(_code(error), str(error))

    def back_up(self, connection: sa.Connection, revision: str, target: Path) -> None:
        """A plain copy, which the earlier release can open as it is."""
        # SQLite copies through a connection of its own. The caller's lock holds other writers off.
        with closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    @contextmanager
    def snapshot(self, reading: AbstractContextManager[sa.Connection]) -> Iterator[sa.Connection]:
        """A private copy, since a reader of the file keeps writers waiting."""
        with scratch_database() as private:
            with reading as connection:
                _driver(connection).backup(_driver(private))
            yield private

    def continue_ids(self, connection: sa.Connection, column: sa.Column[int]) -> None:
        """SQLite numbers a row after the highest that is there."""

    def _changed(self) -> int:
        with self._explained():
            return self.path.stat().st_mtime_ns

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WorkspaceError(
                f"The workspace {self.name} cannot be used (its folder cannot be opened or made: "
                f"{error.strerror}), so nothing was changed."
            ) from error


def scratch_database() -> sa.Connection:
    """An empty database in a temporary file, which goes when it closes or the process dies."""
    engine = sa.create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(""), poolclass=sa.NullPool
    )
    return engine.connect()


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the kind


def _lower_every_alphabet(connection: sqlite3.Connection, _: object) -> None:
    """As PostgreSQL does. SQLite's own `lower` knows only A to Z."""
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)
