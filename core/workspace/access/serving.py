"""Where the dashboard is served and to whom: one local user, a team, or a demo's visitors."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from core.workspace.access.team import is_private_channel

LOCAL_NAMES = ("127.0.0.1", "localhost", "::1")
_URL = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/?")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True, slots=True)
class Serving:
    """The server's address and mode.

    Raises InputError for settings that would open the real workspace to other machines without
    sign-in.
    """

    address: str  # to listen on
    url: str = ""  # the origin that browsers use, such as a reverse proxy's
    team: Path | None = None  # the settings file
    demo: bool = False

    def __post_init__(self) -> None:
        if self.team and self.demo:
            raise InputError("A demo has no sign-in: give either --team or --demo.")
        if not (self.team or self.demo) and (self.url or self.address not in LOCAL_NAMES):
            raise InputError(
                f"Serving on {self.url or self.address or 'every address'} needs sign-in: use "
                "foodrisk serve with --team FILE, or with --demo for throwaway workspaces."
            )
        if self.team and not self.url:
            raise InputError("Sign-in needs --url, the address that people open in a browser.")
        if self.team and not is_private_channel(self.url):
            raise InputError("Sign-in needs a --url with https://, or its cookie could be read.")

    @classmethod
    def from_environment(cls, address: str) -> "Serving":
        """Read the variables that `environment` sets. `address` is the one to listen on."""
        team = os.environ.get("FOODRISK_SERVE_TEAM")
        return cls(
            address,
            origin(os.environ.get("FOODRISK_SERVE_URL", "")),
            Path(team) if team else None,
            os.environ.get("FOODRISK_SERVE_DEMO") == "1",
        )

    def environment(self) -> dict[str, str]:
        """Return the variables that pass these settings from `foodrisk serve` to the dashboard."""
        return {
            "FOODRISK_SERVE_URL": self.url,
            "FOODRISK_SERVE_TEAM": str(self.team or ""),
            "FOODRISK_SERVE_DEMO": str(int(self.demo)),
        }


def origin(url: str) -> str:
    """Normalise a URL to the form of an Origin header. Raises InputError if it has a path."""
    if not url:
        return ""
    if not (match := _URL.fullmatch(url.lower())):
        raise InputError("Give --url as a name with no path, such as https://foodrisk.example.org.")
    scheme, host, port = match.groups("")
    return f"{scheme}://{host}{'' if port == _DEFAULT_PORTS[scheme] else port}"
