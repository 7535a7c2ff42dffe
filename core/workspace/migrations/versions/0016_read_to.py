"""How far an update has read its service, which tells how old the data is."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("import_parts", sa.Column("read_to", sa.Date))
