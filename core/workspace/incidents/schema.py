"""The tables of imported incidents. Times are UTC."""

import sqlalchemy as sa

from core.workspace.schema import metadata

imports = sa.Table(
    "imports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)

import_parts = sa.Table(
    "import_parts",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
    sa.Column("added", sa.Integer, nullable=False),
    sa.Column("updated", sa.Integer, nullable=False),
    sa.Column("unchanged", sa.Integer, nullable=False),
    sa.Column("rejected", sa.JSON, nullable=False),
    sa.Column("settled_to", sa.Date),
    sa.Column("read_to", sa.Date),
)

import_undos = sa.Table(
    "import_undos",
    metadata,
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), primary_key=True),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
    sa.Column("reason", sa.Text, nullable=False, server_default=""),
)

# Text is stored as the source gave it. A revised incident is a new row with the same `identity`.
incidents = sa.Table(
    "incidents",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("identity", sa.Text, nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("withdrawn", sa.Boolean, nullable=False),
    sa.Column("date", sa.Date, nullable=False),
    sa.Column("reference", sa.Text, nullable=False),
    sa.Column("type", sa.Text, nullable=False),
    sa.Column("category", sa.Text, nullable=False),
    sa.Column("product", sa.Text, nullable=False),
    sa.Column("subject", sa.Text, nullable=False),
    sa.Column("hazards", sa.Text, nullable=False),
    sa.Column("hazard_categories", sa.Text, nullable=False),
    sa.Column("origin", sa.Text, nullable=False),
)

incident_listings = sa.Table(
    "incident_listings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("imports.id"), nullable=False),
    sa.Column("incident", sa.String(64), sa.ForeignKey("incidents.digest"), nullable=False),
    sa.Column("identity", sa.Text, nullable=False),
    sa.Index("ix_incident_listings_identity", "identity", "import_id"),
)

# The last three tables are caches, which each model version fills when it first needs them.
incident_matches = sa.Table(
    "incident_matches",
    metadata,
    sa.Column("incident", sa.String(64), sa.ForeignKey("incidents.digest"), primary_key=True),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("scope", sa.Text, nullable=False),
    sa.Column("product", sa.Text, nullable=False),
    sa.Column("food", sa.Text),
    sa.Column("category", sa.Text),
    sa.Column("substances", sa.JSON, nullable=False),
    sa.Column("new_hazards", sa.JSON, nullable=False),
    sa.Column("origins", sa.JSON, nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    info={"derived": True},
)

hazard_vectors = sa.Table(
    "hazard_vectors",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("encoder", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
    info={"derived": True},
)

incident_summaries = sa.Table(
    "incident_summaries",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("state", sa.Text, nullable=False),  # identifies the models and imports used
    sa.Column("arrays", sa.LargeBinary, nullable=False),
    info={"derived": True},
)
