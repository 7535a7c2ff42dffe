"""A team's settings file: its OpenID Connect provider, and each person's roles.

The file holds secrets, so no message quotes a value from it.
"""

import ipaddress
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from core.errors import InputError, RoleError
from core.workspace.access.users import Role, User

SHORTEST_SECRET = 32
NEW_SECRET = 'python3 -c "import secrets; print(secrets.token_hex(32))"'
_EMAIL = re.compile(r"[^@\s,;<>*]+@[^@\s,;<>*]+")


@dataclass(frozen=True, slots=True)
class SignIn:
    """The [sign_in] table of the settings. The fields have the names that `st.login` expects."""

    server_metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)
    cookie_secret: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Team:
    """The contents of a team's settings file."""

    sign_in: SignIn
    roles: Mapping[str, frozenset[Role]]  # by email address, in lower case


@dataclass(frozen=True, slots=True)
class Member(User):
    """A signed-in user, whose roles are read from the settings `file` at every check.

    A callback can outlive a change to the file, and must not keep a role that was removed.
    """

    file: Path

    def may(self, role: Role) -> bool:
        return User(self.name, read_team(self.file).roles.get(self.name, frozenset())).may(role)


def member(claims: Mapping[str, object], file: Path) -> Member:
    """Return the team member that these ID token claims identify.

    Raises RoleError if the email address is missing, unverified or not listed in `file`.
    """
    email = claims.get("email")
    if not isinstance(email, str) or not email:
        raise RoleError("Your sign-in carries no email address, so you have no access.")
    # Microsoft Entra sends no email_verified. Its xms_edov says that the owner of the address's
    # domain is verified. Some providers write these claims as text or as a number.
    if str(claims.get("email_verified", claims.get("xms_edov"))).lower() not in ("true", "1"):
        raise RoleError(f"Your provider has not verified {email}, so you have no access.")
    if not (roles := read_team(file).roles.get(_folded(email))):
        raise RoleError(f"{email} has no access: ask whoever runs foodrisk to add you.")
    return Member(_folded(email), roles, file)


def read_team(file: Path) -> Team:
    """Read a settings file, or raise InputError. Each call sees the file's latest contents."""
    try:
        return _parse(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        fault = error.strerror
    except UnicodeDecodeError:
        fault = "save it as UTF-8"
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"\(at (line \d+)", str(error))
        fault = f"{line[1] if line else 'its last line'} is not valid TOML"
    except InputError as error:
        fault = str(error)
    raise InputError(f"The settings in {file} cannot be used: {fault}.")


def is_private_channel(url: str) -> bool:
    """Whether the URL uses HTTPS, or HTTP to this machine."""
    try:
        parts = urlsplit(url)
        if parts.scheme == "http":
            host = parts.hostname or ""
            return host == "localhost" or ipaddress.ip_address(host).is_loopback
        return parts.scheme == "https" and bool(parts.hostname)
    except ValueError:
        return False


@lru_cache(maxsize=1)
def _parse(text: str) -> Team:
    settings = tomllib.loads(text)
    team = Team(
        _sign_in(_table(settings, "sign_in", [each.name for each in fields(SignIn)])),
        _roles(_table(settings, "roles", list(Role))),
    )
    if set(settings) != {"sign_in", "roles"}:
        raise InputError("it takes nothing outside [sign_in] and [roles]")
    return team


def _table(settings: dict[str, Any], name: str, keys: Collection[str]) -> dict[str, Any]:
    table = settings.get(name)
    if not isinstance(table, dict):
        raise InputError(f"it needs a [{name}] table")
    if unknown := sorted(set(table) - set(keys)):
        raise InputError(f"[{name}] takes {', '.join(keys)}, and not {unknown[0]}")
    return table


def _sign_in(table: dict[str, Any]) -> SignIn:
    for each in fields(SignIn):
        if not isinstance(value := table.get(each.name), str) or not value.strip():
            raise InputError(f"[sign_in] needs {each.name}, in quotes")
    sign_in = SignIn(**table)
    if not is_private_channel(sign_in.server_metadata_url):
        raise InputError("server_metadata_url must start with https://")
    if _guessable(sign_in.cookie_secret) or sign_in.cookie_secret == sign_in.client_secret:
        raise InputError(
            f"cookie_secret must be {SHORTEST_SECRET} or more random characters that are used "
            f"for nothing else, as from {NEW_SECRET}"
        )
    return sign_in


def _guessable(secret: str) -> bool:
    """Whether a secret is short, has one kind of character, or is made of repeats and runs."""
    kinds = sum(any(map(test, secret)) for test in (str.islower, str.isupper, str.isdigit))
    steps = [ord(after) - ord(before) for before, after in pairwise(secret)]
    patterns = set(zip(steps, steps[1:], steps[2:], strict=False))
    return len(secret) < SHORTEST_SECRET or kinds < 2 or len(patterns) < SHORTEST_SECRET * 3 // 4


def _roles(table: dict[str, Any]) -> dict[str, frozenset[Role]]:
    roles: dict[str, frozenset[Role]] = {}
    for role, emails in table.items():
        if not isinstance(emails, list):
            raise InputError(f'write {role} as a list, such as ["ana@example.org"]')
        for number, email in enumerate(emails, 1):
            if not isinstance(email, str) or not _EMAIL.fullmatch(email.strip()):
                raise InputError(f"entry {number} of {role} is not one email address")
            name = _folded(email.strip())
            roles[name] = roles.get(name, frozenset()) | {Role(role)}
    return roles


def _folded(email: str) -> str:
    """Lower-case A to Z only. `str.lower` maps the Kelvin sign to k, merging two addresses."""
    return re.sub("[A-Z]+", lambda capitals: capitals[0].lower(), email)
