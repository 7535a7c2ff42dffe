"""`foodrisk serve`. The theme and the safe settings are in .streamlit/config.toml."""

import argparse
import os
import runpy
import signal
import socket
import stat
import sys
from pathlib import Path

from core.cli.console import Commands
from core.errors import InputError


def register(commands: Commands) -> None:
    """Add the `serve` command to the parser."""
    parser = commands.add_parser("serve", help="open the dashboard, by default on this machine")
    parser.add_argument("--port", type=_port, help="default: the first free one from 8501")
    parser.add_argument(
        "--address", default="127.0.0.1", help="to listen on; any other needs --team or --demo"
    )
    parser.add_argument("--url", default="", help="what people open, such as a proxy's https://")
    parser.add_argument("--team", type=Path, metavar="FILE", help="settings of sign-in and roles")
    parser.add_argument(
        "--demo", action="store_true", help="give each visitor a throwaway workspace and a tour"
    )
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from core.workspace.access.serving import (  # imported late, for a faster start
        Serving,
        origin,
    )
    from core.workspace.access.team import read_team

    team = options.team and options.team.expanduser().absolute()
    serving = Serving(options.address, origin(options.url), team, options.demo)
    if team:
        read_team(team)
        if os.name == "posix" and team.stat().st_mode & (stat.S_IROTH | stat.S_IWOTH):
            print(f"Every account can open the secrets in {team}: use chmod 600.", file=sys.stderr)
    _check_address(serving.address)

    # Variables that were set for another Streamlit app must not change this one's settings.
    for name in [name for name in os.environ if name.startswith("STREAMLIT_")]:
        if name != "STREAMLIT_SERVER_HEADLESS":
            del os.environ[name]
    os.environ.update(serving.environment())
    # Our matrices are small, and idle BLAS threads spin on a core that the browser needs. OpenBLAS
    # reads this when numpy is first imported, which is later.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises it again once it has shut down
        signal.signal(stop, lambda *_: sys.exit(0))
    sys.argv = ["dashboard", serving.address, str(options.port or "")]
    runpy.run_module("dashboard", run_name="__main__", alter_sys=True)


def _check_address(address: str) -> None:
    """Raise InputError if the address cannot be bound. Streamlit would print a traceback."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as trial:
            trial.bind((address, 0))
    except (OSError, TypeError) as error:
        raise InputError(f"{address} is not an address of this machine.") from error


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)
