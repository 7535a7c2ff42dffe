"""The tables of acknowledged alerts and of reviews. Times are UTC.

`screening` is the list's first one, which stays the same when the list is renamed or replaced.
"""

import sqlalchemy as sa

from core.workspace.materials.schema import screenings
from core.workspace.schema import metadata

_ABOUT = "list_name", "material", "origin", "supplier", "code", "hazard", "hazard_id", "what"

alert_acknowledgements = sa.Table(
    "alert_acknowledgements",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("screening", sa.ForeignKey(screenings.c.id), nullable=False),
    *(sa.Column(name, sa.Text, nullable=False) for name in (*_ABOUT, "note", "author")),
    sa.Column("evidence", sa.JSON, nullable=False),  # the keys of the incidents that were seen
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)

alert_reviews = sa.Table(
    "alert_reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("screening", sa.ForeignKey(screenings.c.id), nullable=False),
    *(sa.Column(name, sa.Text, nullable=False) for name in ("list_name", "note", "author")),
    sa.Column("listing", sa.Integer, nullable=False),  # the last row of incident_listings seen
    sa.Column("cutoff", sa.Date, nullable=False),  # how far RASFF had been read
    sa.Column("alerts", sa.Integer, nullable=False),  # how many were open
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)
