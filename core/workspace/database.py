"""Transactions on the SQLite file, migrated to the current schema on first use."""

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa

from core import paths
from core.errors import RoleError, WorkspaceError
from core.workspace.users import Role, User, local_user

LOCK_WAIT_SECONDS = 15
REVISION = max(path.name[:4] for path in Path(__file__).parent.glob("migrations/versions/0*.py"))


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.user = local_user()
        self._current = False
        # The driver's own transaction handling leaves out schema changes, so it is turned off.
        self._engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": LOCK_WAIT_SECONDS, "isolation_level": None},
            poolclass=sa.NullPool,
        )

    def exists(self) -> bool:
        """Readers ask this first, so that the file appears only with the first entry."""
        return self.path.exists()

    def as_user(self, user: User) -> "Database":
        """The same database, with this user's rights and name on what is written."""
        view = copy.copy(self)
        view.user = user
        return view

    def signature(self) -> dict[str, object]:
        """Who and when, as every entry records them."""
        return {"author": self.user.name, "recorded_at": datetime.now(UTC).replace(tzinfo=None)}

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """One consistent snapshot."""
        return self._transaction(write=False)

    def writing(self, role: Role) -> AbstractContextManager[sa.Connection]:
        """Writers take turns, so what is read in here stays true until the commit."""
        if not self.user.may(role):
            raise RoleError(f"Nothing was changed: this needs the {role} role.")
        return self._transaction(write=True)

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[sa.Connection]:
        """Commit on leaving, or roll back and say in a sentence what went wrong."""
        try:
            if not self._current:
                self._migrate()
            with self._begin(write=write) as connection:
                yield connection
        except (sa.exc.DBAPIError, OSError) as error:
            cause = error.strerror if isinstance(error, OSError) else error.orig
            raise WorkspaceError(
                f"The workspace {self.path} cannot be used ({cause}), so nothing was changed."
            ) from error

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[sa.Connection]:
        with self._engine.begin() as connection:
            connection.exec_driver_sql("PRAGMA foreign_keys = ON")
            # A writer takes the lock at once: SQLite fails a late upgrade instead of waiting.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
            yield connection

    def _migrate(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._begin(write=False) as connection:
            found = None
            if sa.inspect(connection).has_table("alembic_version"):
                found = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found is not None and found > REVISION:
            raise WorkspaceError(
                f"The workspace {self.path} was written by a newer foodrisk: upgrade to open it."
            )
        if found != REVISION:
            from alembic import command, config  # slow to import, and seldom needed

            settings = config.Config()
            settings.set_main_option("script_location", "core.workspace:migrations")
            with self._begin(write=True) as connection:
                settings.attributes["connection"] = connection
                command.upgrade(settings, "head")
        self._current = True


def open_database(home: Path | None = None) -> Database:
    """The workspace in this folder, or else the user's own."""
    return Database((home or paths.home()) / "workspace.sqlite")
