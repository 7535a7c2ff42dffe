"""Who is acting, and what they may enter."""

import getpass
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    VIEWER = "viewer"  # reads everything
    ANALYST = "analyst"  # enters observations, imports and lists of materials
    REVIEWER = "reviewer"  # gives verdicts


@dataclass(frozen=True, slots=True)
class User:
    name: str  # recorded as the author of each entry
    roles: frozenset[Role]

    def may(self, role: Role) -> bool:
        """Every role includes viewing."""
        return role in self.roles or (role is Role.VIEWER and bool(self.roles))


def local_user() -> User:
    """Whoever runs the program, who can open the database anyway."""
    return User(getpass.getuser(), frozenset(Role))
