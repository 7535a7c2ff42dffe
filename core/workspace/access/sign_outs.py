"""Which sign-ins have been ended. Every app process that shares the workspace sees the same.

Signing out only deletes a browser's cookie, while its other tabs stay connected under the old
sign-in. So the sign-in itself is recorded as ended, and is checked at every action.
"""

from collections.abc import Mapping

import sqlalchemy as sa

from core.workspace.access.schema import sign_outs
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import digest

# Together these tell one sign-in from every other. The nonce is new for each.
_IDENTIFYING_CLAIMS = ("iss", "sub", "email", "iat", "nonce")


def end_sign_in(claims: Mapping[str, object], database: Database) -> None:
    """Record that the sign-in with these ID token claims gives no more access."""
    with database.writing(Role.VIEWER) as connection:
        if not connection.execute(_find(claims)).first():
            connection.execute(sign_outs.insert(), {"sign_in": _digest(claims)})


def has_ended(claims: Mapping[str, object], database: Database) -> bool:
    """Whether `end_sign_in` was called for the sign-in with these claims."""
    return bool(database.rows(_find(claims)))


def _find(claims: Mapping[str, object]) -> sa.Executable:
    return sign_outs.select().where(sign_outs.c.sign_in == _digest(claims))


def _digest(claims: Mapping[str, object]) -> str:
    return digest(*map(claims.get, _IDENTIFYING_CLAIMS))
