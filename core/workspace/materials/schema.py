"""The tables of saved lists of materials."""

import sqlalchemy as sa

from core.workspace.schema import metadata


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def _added(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False, server_default="") for name in names]


screenings = sa.Table(
    "screenings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("list_key", sa.Text, nullable=False, index=True),
    *_texts("list_name", "source", "model_version", "cutoff", "digest", "author"),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)

screened_materials = sa.Table(
    "screened_materials",
    metadata,
    sa.Column("screening", sa.ForeignKey(screenings.c.id), primary_key=True),
    sa.Column("row_number", sa.Integer, primary_key=True),
    *_texts("name", "origin", "supplier", "code", "fault", "read_as"),
    *_added("ingredients", "use", "lots"),
)

screened_lines = sa.Table(
    "screened_lines",
    metadata,
    sa.Column("screening", sa.ForeignKey(screenings.c.id), nullable=False, index=True),
    sa.Column("row_number", sa.Integer, nullable=False),
    *_texts("hazard", "hazard_id", "rating"),
    sa.Column("score", sa.Integer, nullable=False),
)

decisions = sa.Table(
    "decisions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("list_key", sa.Text, nullable=False, index=True),
    *_texts("topic", "value", "material", "origin", "supplier", "hazard", "hazard_id", "kind"),
    *_texts("reason", "computed", "author"),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
    *_added("code", "reading"),
)
