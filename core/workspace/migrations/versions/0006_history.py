"""Why an import was undone."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("import_undos", sa.Column("reason", sa.Text, nullable=False, server_default=""))
