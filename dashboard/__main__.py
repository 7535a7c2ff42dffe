"""Start the server for `foodrisk serve`, which passes the address and perhaps a port.

Streamlit finds .streamlit/config.toml only when it is started in a clone's top folder. Here the
same file is passed to it, so its settings hold from any folder and win over the user's own.
"""

import sys
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import streamlit as st

from core import paths
from core.workspace.access.serving import Serving
from dashboard.access.server import app_options

SETTINGS = paths.ROOT / ".streamlit" / "config.toml"
DEMO_MEGABYTES = 2  # of one upload, and of all that is typed into one page


def streamlit_settings(served: Serving, port: int | None) -> dict[str, Any]:
    """Streamlit's options by dotted name: the settings file, adjusted to the way of serving."""
    settings = dict(_flattened(tomllib.loads(SETTINGS.read_text(encoding="utf-8"))))
    settings["server.address"] = served.address
    if port:
        settings["server.port"] = port
    if served.team or served.demo:
        settings["server.allowedHosts"] = ["*"]  # dashboard.access.guard checks every host
    if served.demo:
        settings["server.maxUploadSize"] = settings["server.maxWidgetStateSize"] = DEMO_MEGABYTES
    return settings


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def main(address: str, port: str = "") -> None:
    served = Serving.from_environment(address)
    app = st.App(Path(__file__).with_name("app.py"), **app_options(served))
    app.run(config=streamlit_settings(served, int(port) if port else None))


if __name__ == "__main__":
    main(*sys.argv[1:])
