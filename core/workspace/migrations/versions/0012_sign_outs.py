"""Sign-ins that have been ended."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.create_table("sign_outs", sa.Column("sign_in", sa.String(64), primary_key=True))
