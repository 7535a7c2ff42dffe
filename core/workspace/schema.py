"""The tables. Rows are only ever added, so that an entry can be audited years later."""

import sqlalchemy as sa

metadata = sa.MetaData()


def _words(name: str) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, server_default="")


# A substance is stored in the user's words, not under a model's identifier, and is matched to
# the vocabulary on reading. Retraining therefore cannot orphan an observation.
substances = sa.Table(
    "substances",
    metadata,
    sa.Column("digest", sa.String(64), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    # What the vocabulary knew of it then, which finds it again if its name is dropped.
    _words("substance_id"),
    _words("cas"),
)

observations = sa.Table(
    "observations",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("substance", sa.ForeignKey(substances.c.digest), nullable=False),
    sa.Column("place_kind", sa.String(5), nullable=False),
    sa.Column("place", sa.Text, nullable=False),
    sa.Column("present", sa.Boolean, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
    sa.Column("date", sa.Date),  # if none was given, the day of recording stands in
    sa.Column("samples", sa.Integer, nullable=False, server_default="1"),
    sa.Column("level", sa.Double),
    *map(_words, ("unit", "origin", "lot", "note", "reference", "written", "source")),
    # A correction is a new observation, beside a retraction of the one that it replaces.
    sa.Column("replaces", sa.Integer, index=True),
    _words("reason"),
    sa.Column("token", sa.String(64), index=True, unique=True),  # the same for a repeated entry
    sa.Column("sample_key", sa.String(64), index=True),  # the same for a lab's revised result
    *map(_words, ("supplier", "code", "material", "forms", "limit_unit", "verdict")),
    sa.Column("limit", sa.Double),
    sa.Column("loq", sa.Double),
    sa.Column("at_least", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("lab_import", sa.Integer, index=True),
    sa.Index("ix_observations_latest", "substance", "id"),
    sa.Index("ix_observations_place", "substance", "place"),
)

retractions = sa.Table(
    "retractions",
    metadata,
    sa.Column("observation", sa.ForeignKey(observations.c.id), primary_key=True),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
    _words("reason"),
)

# The standing observations, summed, so that an answer need not read them.
tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("place_kind", sa.String(5), primary_key=True),
    sa.Column("place", sa.Text, primary_key=True),
    sa.Column("substance", sa.String(64), primary_key=True, index=True),
    sa.Column("present", sa.Integer, nullable=False),
    sa.Column("absent", sa.Integer, nullable=False),
    sa.Column("present_weight", sa.BigInteger, nullable=False),
    sa.Column("absent_weight", sa.BigInteger, nullable=False),
    sa.Column("last_found", sa.Date),
    info={"derived": True},
    sqlite_with_rowid=False,  # a food's rows then lie together
)

# About this database and not its entries, so it stays out of an export, which restores exactly.
restores = sa.Table(
    "restores",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),  # of the export's file
    sa.Column("sha256", sa.String(64), nullable=False),
    sa.Column("rows", sa.Integer, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("recorded_at", sa.DateTime, nullable=False),  # UTC
)

STANDING = ~sa.exists().where(retractions.c.observation == observations.c.id).correlate(
    observations
)
DAY = sa.func.coalesce(observations.c.date, sa.func.date(observations.c.recorded_at))
