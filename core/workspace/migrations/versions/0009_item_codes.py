"""A decision's item code and reading, and the optional columns of a list of materials."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_COLUMNS = {"decisions": ("code", "reading"), "screened_materials": ("ingredients", "use", "lots")}


def upgrade() -> None:
    for table, names in _COLUMNS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text, nullable=False, server_default=""))
