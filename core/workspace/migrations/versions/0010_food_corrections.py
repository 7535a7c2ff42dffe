"""The team's corrections of how food names are read."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    texts = ("name", "kind", "foods", "terms", "forms", "additive", "reading", "reason", "author")
    op.create_table(
        "food_corrections",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in texts),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
