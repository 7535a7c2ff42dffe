"""The tables of imported limits. Rows are only ever added. Times are UTC."""

import sqlalchemy as sa

from core.workspace.schema import metadata

limit_imports = sa.Table(
    "limit_imports",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),  # "specifications" or "residue levels"
    sa.Column("name", sa.Text, nullable=False),  # of the file
    sa.Column("as_of", sa.Date, nullable=False),  # the file's own date, or else that of the import
    sa.Column("limits", sa.Integer, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)

limit_undos = sa.Table(
    "limit_undos",
    metadata,
    sa.Column("import_id", sa.Integer, sa.ForeignKey("limit_imports.id"), primary_key=True),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),
)

specifications = sa.Table(
    "specifications",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("limit_imports.id"), nullable=False),
    sa.Column("material", sa.Text, nullable=False),
    sa.Column("code", sa.Text, nullable=False),
    sa.Column("supplier", sa.Text, nullable=False),
    sa.Column("substance", sa.Text, nullable=False),
    sa.Column("value", sa.Float),  # null where the substance must be absent
    sa.Column("unit", sa.Text, nullable=False),
    sa.Column("food", sa.Text, nullable=False),  # a food's id, if it is for all of that food
    sa.Column("forms", sa.Text, nullable=False),  # joined by "|"
)

# One row for a residue definition, since a full export has some 250,000 levels.
residue_definitions = sa.Table(
    "residue_definitions",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("import_id", sa.Integer, sa.ForeignKey("limit_imports.id"), nullable=False),
    sa.Column("definition", sa.Text, nullable=False),
    # Each level is [product code, level as written, ISO day or null, amending regulation].
    sa.Column("levels", sa.JSON, nullable=False),
)
