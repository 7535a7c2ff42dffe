"""The tables. Rows are only ever added, so that an entry can be audited years later."""

import sqlalchemy as sa

metadata = sa.MetaData()

# A substance is stored in the user's words, not under a model's identifier, and is matched to
# the vocabulary on reading. Retraining therefore cannot orphan an observation.
substances = sa.Table(
    "substances",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
)

observations = sa.Table(
    "observations",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("substance", sa.ForeignKey(substances.c.digest), nullable=False, index=True),
    sa.Column("place_kind", sa.String(5), nullable=False),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("present", sa.Boolean, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)

retractions = sa.Table(
    "retractions",
    metadata,
    sa.Column("observation", sa.ForeignKey(observations.c.id), primary_key=True),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)
