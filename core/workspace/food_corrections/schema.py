"""How the team wants a name read. A change or a withdrawal is a later row for that name."""

import sqlalchemy as sa

from core.workspace.schema import metadata

food_corrections = sa.Table(
    "food_corrections",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),  # blank for a withdrawal
    # Food ids, FoodEx2 codes and forms, each joined by "|".
    sa.Column("foods", sa.Text, nullable=False),
    sa.Column("terms", sa.Text, nullable=False),
    sa.Column("forms", sa.Text, nullable=False),
    sa.Column("additive", sa.Text, nullable=False),  # the substance's name
    sa.Column("reading", sa.Text, nullable=False),  # in words, as the user saw it
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)
