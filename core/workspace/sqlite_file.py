"""A workspace in one SQLite file.

It keeps the rollback journal rather than a write-ahead log, so that it stays one file, which can
be copied, and read in a read-only folder.
"""

import os
import sqlite3
import stat
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from core.errors import WorkspaceError
from core.files import written_whole

DAILY_BACKUPS = 7
_PRIVATE_FOLDER = 0o700
_CREATION_SECONDS = 0.3  # for another process to write the first page of the file that it has made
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
    """The SQLite backend of `Database`. `lock_wait` is in seconds."""

    backup_suffix = ".sqlite"

    def __init__(self, path: Path, lock_wait: float) -> None:
        self.path = path
        self.name = str(path)
        self.backups = path.parent / "backups"  # made before each migration
        self.daily_backups = path.parent / "backups-daily"
        # The driver's own transaction handling leaves out schema changes, so it is turned off.
        self.engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": lock_wait, "isolation_level": None},
            poolclass=sa.NullPool,
        )
        sa.event.listen(self.engine, "connect", _lower_every_alphabet)

    def exists(self) -> bool:
        """Whether the file exists. Also restricts its permissions, and raises if it is empty."""
        with self._explained():
            if not self.path.exists():
                return False
            self._refuse_if_emptied()
            self._make_private()
            return True

    def connect(self) -> sa.Connection:
        """Open a connection, creating the file if needed."""
        if not self.exists():
            with self._explained():
                self._create()
        return self.engine.connect()

    def begin(self, connection: sa.Connection, *, write: bool) -> None:
        """Start a transaction. A write transaction first waits for the write lock."""
        if not write:
            connection.exec_driver_sql("BEGIN")
            return
        connection.exec_driver_sql("PRAGMA foreign_keys = ON")
        connection.exec_driver_sql("PRAGMA synchronous = EXTRA")  # commits survive a power cut
        connection.exec_driver_sql(f"PRAGMA cache_spill = {_PAGES_IN_MEMORY}")
        # SQLite does not queue writers, so one can time out while others keep getting the lock.
        # Retry until a whole wait passes in which nobody else has committed.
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
        """Describe a driver's error in a phrase for the user."""
        return _CAUSES.get(_code(error), str(error))

    def back_up(self, connection: sa.Connection, revision: str, target: Path) -> None:
        """Copy the file to `target`. The earlier release can open the copy as it is."""
        # SQLite copies through a connection of its own. The caller's lock holds other writers off.
        self._copy_to(target)

    @contextmanager
    def snapshot(self, reading: AbstractContextManager[sa.Connection]) -> Iterator[sa.Connection]:
        """Yield a connection to a temporary copy, since reading the file itself blocks writers."""
        with scratch_database() as private:
            with reading as connection:
                _driver(connection).backup(_driver(private))
            yield private

    def continue_ids(self, connection: sa.Connection, column: sa.Column[int]) -> None:
        """Do nothing: SQLite already continues from the highest id in the table."""

    def keep_daily_backup(self) -> None:
        """Make today's backup if there is none yet, and delete the oldest ones."""
        target = self.daily_backups / f"workspace-{datetime.now(UTC):%Y-%m-%d}.sqlite"
        if target.exists():
            return
        self.daily_backups.mkdir(_PRIVATE_FOLDER, exist_ok=True)
        with written_whole(target, private=True) as copy:
            self._copy_to(copy)
        for old in sorted(self.daily_backups.glob("workspace-*.sqlite"))[:-DAILY_BACKUPS]:
            old.unlink(missing_ok=True)

    def _copy_to(self, target: Path) -> None:
        with closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    def _create(self) -> None:
        """Create the file with its first page, so that an empty file always means lost data."""
        self.path.parent.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.execute("VACUUM")  # which writes that page
            first_page = blank.serialize()
        private = partial(os.open, mode=0o600)
        with suppress(FileExistsError), open(self.path, "xb", opener=private) as file:
            file.write(first_page)
        self._make_private()

    def _refuse_if_emptied(self) -> None:
        if not self.path.stat().st_size:
            time.sleep(_CREATION_SECONDS)
        if self.path.stat().st_size:
            return
        copies = [*self.backups.glob("*.sqlite"), *self.daily_backups.glob("*.sqlite")]
        backups = sorted(copies, key=lambda each: each.stat().st_mtime)
        remedy = "delete it, and import an export if you have one"
        if backups:
            remedy = f"copy the latest backup, {backups[-1]}, over it, or delete it to start again"
        raise WorkspaceError(f"The workspace {self.name} has been emptied (0 bytes): {remedy}.")

    def _make_private(self) -> None:
        """Remove other accounts' access to the file, and to its folder if only foodrisk uses it.

        A group-writable file is left alone: SQLite never makes one, so it is shared on purpose.
        """
        folder = self.path.parent
        if os.name != "posix" or self.path.stat().st_mode & stat.S_IWGRP:
            return
        with suppress(OSError):  # it is another account's, or on a read-only disk
            for path in (self.path, folder):
                mode = path.stat().st_mode
                if mode & 0o077 and (path == self.path or self._is_alone_in_its_folder()):
                    path.chmod(mode & 0o700)

    def _is_alone_in_its_folder(self) -> bool:
        ours = (self.path.name, self.backups.name, "checkpoints", "training")
        return all(each.name.startswith(ours) for each in self.path.parent.iterdir())

    def _changed(self) -> int:
        with self._explained():
            return self.path.stat().st_mtime_ns

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WorkspaceError(
                f"The workspace {self.name} cannot be used (its folder is read-only, or cannot be "
                f"opened or made: {error.strerror}), so nothing was changed."
            ) from error


def scratch_database() -> sa.Connection:
    """Connect to an empty temporary database, deleted on closing or when the process ends."""
    engine = sa.create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(""), poolclass=sa.NullPool
    )
    return engine.connect()


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the kind


def _lower_every_alphabet(connection: sqlite3.Connection, _: object) -> None:
    """Make SQL's `lower` handle all of Unicode, as PostgreSQL's does, and not only A to Z."""
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)
