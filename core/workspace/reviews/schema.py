"""Experts' verdicts. A change or a withdrawal is a later row by the same author."""

import sqlalchemy as sa

from core.workspace.schema import metadata, substances

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("substance", sa.ForeignKey(substances.c.digest), nullable=False, index=True),
    # The description given with a new name. It is not stored in `substances`, where later
    # queries for that name would pick it up and get other predictions.
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("place_kind", sa.String(5), nullable=False),
    sa.Column("place", sa.Text, nullable=False, index=True),
    sa.Column("verdict", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    # The prediction as it stood when it was judged.
    sa.Column("ranked_among", sa.Text, nullable=False),
    sa.Column("probability", sa.Double, nullable=False),
    sa.Column("rank", sa.Integer, nullable=False),
    sa.Column("records", sa.Integer, nullable=False),
    sa.Column("model_version", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)
