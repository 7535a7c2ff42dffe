"""The tables of lab imports. Each observation names its import in `lab_import`. Times are UTC."""

import sqlalchemy as sa

from core.workspace.schema import metadata

lab_imports = sa.Table(
    "lab_imports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    # A digest of the file's results, which is the same however the file is saved or ordered.
    sa.Column("fingerprint", sa.String(64), nullable=False),
    sa.Column("added", sa.Integer, nullable=False),
    sa.Column("updated", sa.Integer, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)

lab_import_undos = sa.Table(
    "lab_import_undos",
    metadata,
    sa.Column("lab_import", sa.Integer, sa.ForeignKey("lab_imports.id"), primary_key=True),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
    sa.Column("reason", sa.Text, nullable=False, server_default=""),
)
