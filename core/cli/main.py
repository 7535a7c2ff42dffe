"""The `foodrisk` command. Each module of COMMANDS adds its own subcommands."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from core.analysis.collector import collect_rarely
from core.errors import FoodriskError

# The modules of core.cli, in the order of the help, each with the commands that it registers.
COMMANDS = {
    "serve": ("serve",),
    "substance": ("substance", "observe"),
    "food": ("food",),
    "limits": ("limit", "limits"),
    "label": ("label",),
    "screening.command": ("screen", "lists"),
    "alerts": ("alerts",),
    "substitutes": ("substitutes",),
    "nutrition": ("nutrition",),
    "recipes.command": ("recipes",),
    "observations.command": ("observations",),
    "reviews.command": ("review",),
    "incidents": ("imports", "update"),
    "workspace": ("import", "export"),
    "pipeline": ("train", "evaluate"),
}


def build_parser(command: str = "") -> argparse.ArgumentParser:
    """The parser of every command or, to start sooner, of only the module that has `command`."""
    parser = argparse.ArgumentParser(
        prog="foodrisk",
        description="Which foods a substance is likely to turn up in, and why. "
        "With no command, it serves the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"foodrisk {version('foodrisk')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in [each for each, names in COMMANDS.items() if command in names] or COMMANDS:
        import_module(f"core.cli.{module}").register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot take every letter
    arguments = (sys.argv[1:] if argv is None else argv) or ["serve"]
    if argv is None and arguments[0] not in (*COMMANDS["serve"], *COMMANDS["pipeline"]):
        _tune_for_one_answer()
    options = build_parser(arguments[0]).parse_args(arguments)
    progress = logging.getLogger("core")
    progress.handlers = [logging.StreamHandler()]
    progress.setLevel(logging.INFO)
    try:
        options.run(options)
        sys.stdout.flush()
    except FoodriskError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `foodrisk ... | head`; Python's docs give this remedy
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _tune_for_one_answer() -> None:
    """Set up memory for a process that is ours alone, and soon exits."""
    collect_rarely()
    # Arrow's own allocator takes memory in huge pages, and clearing them costs a tenth of a second.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
