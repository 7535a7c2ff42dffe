"""Transactions on SQLite or PostgreSQL, migrated to the current schema on first use."""

import copy
import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from core import paths
from core.errors import InputError, RoleError, WorkspaceError
from core.files import written_whole
from core.workspace.access.users import Role, User, local_user
from core.workspace.revisions import REVISION, REVISIONS, revision_of, upgrade
from core.workspace.sqlite_file import SqliteFile

if TYPE_CHECKING:
    from core.workspace.postgres import Postgres

LOCK_WAIT_SECONDS = 15
_log = logging.getLogger(__name__)


class Database:
    """A workspace in the SQLite file at a path, or on the PostgreSQL server at a URL."""

    def __init__(self, location: Path | str) -> None:
        self.location = location  # a URL may hold a password: show `name` instead
        self.user = local_user()
        self.backend: SqliteFile | Postgres
        if isinstance(location, Path):
            self.backend = SqliteFile(location, LOCK_WAIT_SECONDS)
            self.backups = self.backend.backups
        else:
            from core.workspace import postgres  # its driver is slow to import

            self.backend = postgres.Postgres(location, LOCK_WAIT_SECONDS)
            self.backups = paths.home() / "backups"
        self.name = self.backend.name

    def exists(self) -> bool:
        """Whether the workspace has been created. Readers check this so as not to create it."""
        return self.backend.exists()

    def close(self) -> None:
        """Close the pooled connections. The next use opens new ones."""
        self.backend.engine.dispose()

    def as_user(self, user: User) -> "Database":
        """Return a copy that shares the connections, and acts with this user's roles and name."""
        view = copy.copy(self)
        view.user = user
        return view

    def signature(self) -> dict[str, object]:
        """Return the `author` and `recorded_at` (now, in UTC) columns for a new row."""
        return {"author": self.user.name, "recorded_at": datetime.now(UTC).replace(tzinfo=None)}

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """Open a read transaction, which sees one consistent snapshot."""
        return self._current(write=False)

    def rows(self, *queries: sa.Executable) -> list[Any]:
        """Run the queries on one snapshot and return all rows: none if there is no workspace."""
        if not self.exists():
            return []
        with self.reading() as connection:
            return [row for query in queries for row in connection.execute(query).all()]

    @contextmanager
    def reading_at_length(self) -> Iterator[sa.Connection]:
        """Open a snapshot that can be held for minutes without blocking writers."""
        try:
            with self.backend.snapshot(self.reading()) as connection:
                yield connection
        except (sqlite3.Error, sa.exc.DBAPIError) as error:  # of SQLite's private copy
            raise self._unusable(self.backend.cause(getattr(error, "orig", error))) from error

    def writing(self, role: Role) -> AbstractContextManager[sa.Connection]:
        """Open a write transaction, or raise RoleError if the user lacks `role`.

        Only one runs at a time, so what is read inside it stays true until it commits.
        """
        self.require(role)
        return self._current(write=True)

    def require(self, role: Role) -> None:
        """Raise RoleError unless the user has `role`."""
        if not self.user.may(role):
            raise RoleError(f"Nothing was changed: this needs the {role} role.")

    @contextmanager
    def _current(self, *, write: bool) -> Iterator[sa.Connection]:
        """Open a transaction on the current schema, migrating first if needed.

        The schema is checked every time, since a newer release may migrate it at any moment.
        """
        while True:
            with self._transaction(write=write) as connection:
                if self._revision(connection) == REVISION:
                    yield connection
                    break
            self._migrate()
        if write and isinstance(self.backend, SqliteFile):
            try:
                self.backend.keep_daily_backup()
            except (OSError, sqlite3.Error) as error:  # the entry itself is saved
                _log.warning("Today's backup could not be written: %s", error)

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        """Commit on leaving the block. On a database error, roll back and raise WorkspaceError."""
        committing = False
        try:
            with self.backend.connect() as connection:
                self.backend.begin(connection, write=write)
                yield connection
                committing = write
                connection.commit()
        except sa.exc.DBAPIError as error:
            if committing and error.connection_invalidated:
                raise WorkspaceError(
                    f"The connection to the workspace {self.name} was lost while saving, so all "
                    "of this was saved or none of it: look in the history before repeating it."
                ) from error
            if error.connection_invalidated:
                raise self._unusable("the connection was lost: try again") from error
            raise self._unusable(self.backend.cause(error.orig or error)) from error
        except sa.exc.TimeoutError as error:
            raise self._unusable("every connection is busy: try again shortly") from error
        except UnicodeEncodeError as error:
            raise InputError("Nothing was changed: a name or text is not valid Unicode.") from error

    def _unusable(self, cause: str) -> WorkspaceError:
        return WorkspaceError(
            f"The workspace {self.name} cannot be used ({cause}), so nothing was changed."
        )

    def _revision(self, connection: sa.Connection) -> str | None:
        found = revision_of(connection)
        if found is None or found in REVISIONS:
            return found
        if len(found) == len(REVISION) and found.isdigit():
            raise WorkspaceError(
                f"The workspace {self.name} was written by a newer foodrisk: upgrade to open it."
            )
        raise self._unusable("it holds another program's tables")

    def _migrate(self) -> None:
        with self._transaction(write=True) as connection:
            found = self._revision(connection)  # another process may have migrated meanwhile
            if found == REVISION:
                return
            backup = self._back_up(connection, found) if found else None
            try:
                upgrade(connection)
            except BaseException:
                if backup:  # it is rolled back, and a copy for every retry would fill the disk
                    backup.unlink()
                raise
        if backup:
            _log.info("The workspace was upgraded. Its earlier state is kept in %s.", backup)

    def _back_up(self, connection: sa.Connection, revision: str) -> Path:
        stem = f"workspace-{revision}-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"
        target = self.backups / (stem + self.backend.backup_suffix)
        try:
            self.backups.mkdir(0o700, parents=True, exist_ok=True)
            with written_whole(target, private=True) as partial:
                self.backend.back_up(connection, revision, partial)
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else self.backend.cause(error)
            raise WorkspaceError(
                f"The workspace {self.name} needs upgrading, but cannot first be backed up in "
                f"{self.backups} ({cause}), so nothing was changed."
            ) from error
        return target


def open_database(home: Path | None = None) -> Database:
    """Open the SQLite workspace in the folder `home`.

    Without `home`, open FOODRISK_DATABASE_URL if it is set, or else the user's own workspace.
    """
    if home is None and (url := os.environ.get("FOODRISK_DATABASE_URL", "").strip()):
        return Database(url)
    return Database((home or paths.home()) / "workspace.sqlite")
