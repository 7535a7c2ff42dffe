"""Read a database's schema revision, and migrate it."""

import threading
from pathlib import Path

import sqlalchemy as sa

REVISIONS = sorted(
    path.name[:4] for path in Path(__file__).parent.glob("migrations/versions/0*.py")
)
REVISION = REVISIONS[-1]
_ALEMBIC = threading.Lock()  # Alembic keeps its connection in a global, so it is not thread-safe


def revision_of(connection: sa.Connection) -> str | None:
    """Return the number of the last migration applied, such as "0007", or None if none was."""
    if not connection.dialect.has_table(connection, "alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def upgrade(connection: sa.Connection, revision: str = REVISION) -> None:
    """Migrate the database to `revision`, inside the caller's transaction."""
    from alembic import command, config  # slow to import, and seldom needed

    settings = config.Config()
    settings.set_main_option("script_location", "core.workspace:migrations")
    settings.attributes["connection"] = connection
    with _ALEMBIC:
        command.upgrade(settings, revision)
