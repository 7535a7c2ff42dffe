"""The table of sign-ins that have been ended."""

import sqlalchemy as sa

from core.workspace.schema import metadata

# Exports leave this table out, because it holds server state and none of the team's entries.
sign_outs = sa.Table(
    "sign_outs",
    metadata,
    sa.Column("sign_in", sa.String(64), primary_key=True),  # a digest of the ID token's claims
)
