"""An observation's supplier, item code and food as written, and the lab's own limit and verdict."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for name in ("supplier", "code", "material", "forms", "limit_unit", "verdict"):
        op.add_column("observations", sa.Column(name, sa.Text, nullable=False, server_default=""))
    for name in ("limit", "loq"):
        op.add_column("observations", sa.Column(name, sa.Double))
    at_least = sa.Column("at_least", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("observations", at_least)
    op.add_column("observations", sa.Column("lab_import", sa.Integer))
    op.create_index("ix_observations_lab_import", "observations", ["lab_import"])
