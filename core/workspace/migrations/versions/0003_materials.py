"""Screenings of lists of materials, and the decisions that are kept with a list."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "screenings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("list_key", sa.Text, nullable=False, index=True),
        *_texts("list_name", "source", "model_version", "cutoff", "digest", "author"),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "screened_materials",
        sa.Column("screening", sa.Integer, sa.ForeignKey("screenings.id"), primary_key=True),
        sa.Column("row_number", sa.Integer, primary_key=True),
        *_texts("name", "origin", "supplier", "code", "fault", "read_as"),
    )
    op.create_table(
        "screened_lines",
        sa.Column(
            "screening", sa.Integer, sa.ForeignKey("screenings.id"), nullable=False, index=True
        ),
        sa.Column("row_number", sa.Integer, nullable=False),
        *_texts("hazard", "hazard_id", "rating"),
        sa.Column("score", sa.Integer, nullable=False),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("list_key", sa.Text, nullable=False, index=True),
        *_texts("topic", "value", "material", "origin", "supplier", "hazard", "hazard_id", "kind"),
        *_texts("reason", "computed", "author"),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
