"""Acknowledged alerts, and reviews of saved lists."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    about = "list_name", "material", "origin", "supplier", "code", "hazard", "hazard_id", "what"
    op.create_table(
        "alert_acknowledgements",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("screening", sa.Integer, sa.ForeignKey("screenings.id"), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in (*about, "note", "author")),
        sa.Column("evidence", sa.JSON, nullable=False),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "alert_reviews",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("screening", sa.Integer, sa.ForeignKey("screenings.id"), nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("list_name", "note", "author")),
        sa.Column("listing", sa.Integer, nullable=False),
        sa.Column("cutoff", sa.Date, nullable=False),
        sa.Column("alerts", sa.Integer, nullable=False),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
