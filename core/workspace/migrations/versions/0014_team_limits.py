"""A team's specifications, and its imports of the Commission's residue levels."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def _texts(names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names.split()]


def _import_id(**options: Any) -> sa.Column[int]:
    return sa.Column("import_id", sa.Integer, sa.ForeignKey("limit_imports.id"), **options)


def upgrade() -> None:
    op.create_table(
        "limit_imports",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("kind name"),
        sa.Column("as_of", sa.Date, nullable=False),
        sa.Column("limits", sa.Integer, nullable=False),
        *_texts("author"),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "limit_undos",
        _import_id(primary_key=True),
        *_texts("reason author"),
        sa.Column("recorded_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "specifications",
        sa.Column("id", sa.Integer, primary_key=True),
        _import_id(nullable=False),
        *_texts("material code supplier substance"),
        sa.Column("value", sa.Float),
        *_texts("unit food forms"),
    )
    op.create_table(
        "residue_definitions",
        sa.Column("id", sa.Integer, primary_key=True),
        _import_id(nullable=False),
        *_texts("definition"),
        sa.Column("levels", sa.JSON, nullable=False),
    )
