"""What users chose for a layout of file. The latest row for a layout holds."""

import sqlalchemy as sa

from core.workspace.schema import metadata

layout_choices = sa.Table(
    "layout_choices",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("layout", sa.String(32), nullable=False, index=True),  # a digest of the headings
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),  # of the file for which they were made
    sa.Column("answers", sa.Text, nullable=False),  # a JSON object
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)
