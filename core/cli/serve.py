"""`foodrisk serve`. The theme and the safe settings are in dashboard/.streamlit/config.toml."""

import argparse
import os
import runpy
import sys

from core import paths
from core.cli.console import Commands


def register(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="open the dashboard on this machine")
    parser.add_argument("--port", type=_port, help="default: the first free one from 8501")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    # A variable that was set for another Streamlit app would override the settings file.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        if name != "STREAMLIT_SERVER_HEADLESS":
            del os.environ[name]
    port = [f"--server.port={options.port}"] if options.port else []
    sys.argv = ["streamlit", "run", str(paths.ROOT / "dashboard" / "app.py"), *port]
    runpy.run_module("streamlit", run_name="__main__")


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)
