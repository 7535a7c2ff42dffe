"""Details, corrections and tallies of observations."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_WORDS = {
    "substances": ("substance_id", "cas"),
    "observations": ("unit", "origin", "lot", "note", "reference", "written", "source", "reason"),
    "retractions": ("reason",),
}
# Each earlier observation is one sample, which weighs a thousand thousandths.
_TALLY = """
INSERT INTO tallies
SELECT place_kind, place, substance,
    SUM(CASE WHEN present THEN 1 ELSE 0 END), SUM(CASE WHEN present THEN 0 ELSE 1 END),
    SUM(CASE WHEN present THEN 1000 ELSE 0 END), SUM(CASE WHEN present THEN 0 ELSE 1000 END),
    MAX(CASE WHEN present THEN DATE(recorded_at) END)
FROM observations WHERE id NOT IN (SELECT observation FROM retractions)
GROUP BY place_kind, place, substance
"""


def upgrade() -> None:
    for column in (
        sa.Column("date", sa.Date),
        sa.Column("samples", sa.Integer, nullable=False, server_default="1"),
        sa.Column("level", sa.Double),
        sa.Column("replaces", sa.Integer),
        sa.Column("token", sa.String(64)),
        sa.Column("sample_key", sa.String(64)),
    ):
        op.add_column("observations", column)
    for table, names in _WORDS.items():
        for name in names:
            op.add_column(table, sa.Column(name, sa.Text, nullable=False, server_default=""))
    op.drop_index("ix_observations_substance", "observations")
    op.create_index("ix_observations_latest", "observations", ["substance", "id"])
    op.create_index("ix_observations_place", "observations", ["substance", "place"])
    for name in ("replaces", "token", "sample_key"):
        op.create_index(f"ix_observations_{name}", "observations", [name], unique=name == "token")
    op.create_table(
        "tallies",
        sa.Column("place_kind", sa.String(5), primary_key=True),
        sa.Column("place", sa.Text, primary_key=True),
        sa.Column("substance", sa.String(64), primary_key=True, index=True),
        sa.Column("present", sa.Integer, nullable=False),
        sa.Column("absent", sa.Integer, nullable=False),
        sa.Column("present_weight", sa.BigInteger, nullable=False),
        sa.Column("absent_weight", sa.BigInteger, nullable=False),
        sa.Column("last_found", sa.Date),
        sqlite_with_rowid=False,
    )
    op.execute(_TALLY)
