"""The table of sign-ins that have been ended."""

import sqlalchemy as sa

from core.workspace.schema import metadata

# It is about this database's server and not the team's entries, so exports leave it out.
sign_outs = sa.Table(
    "sign_outs",
    metadata,
    sa.Column("sign_in", sa.String(64), primary_key=True),  # a digest of the ID token's claims
)
