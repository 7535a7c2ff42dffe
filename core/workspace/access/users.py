"""Users, and the roles that decide what they may change."""

import getpass
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    VIEWER = "viewer"  # reads everything
    ANALYST = "analyst"  # enters observations, imports and lists of materials
    REVIEWER = "reviewer"  # gives verdicts


@dataclass(frozen=True, slots=True)
class User:
    """A person's name and roles."""

    name: str  # recorded as the author of each entry
    roles: frozenset[Role]

    def may(self, role: Role) -> bool:
        """Whether the user has `role`. Any role includes that of viewer."""
        return role in self.roles or (role is Role.VIEWER and bool(self.roles))


def local_user() -> User:
    """Return the operating system's user, with every role, since they can open the database."""
    return User(getpass.getuser(), frozenset(Role))
