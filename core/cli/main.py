"""The `foodrisk` command. Each module of COMMANDS adds its own subcommands."""

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from core.cli import (
    alerts,
    food,
    incidents,
    label,
    limits,
    nutrition,
    pipeline,
    serve,
    substance,
    substitutes,
    workspace,
)
from core.cli.observations import command as observations
from core.cli.recipes import command as recipes
from core.cli.reviews import command as review
from core.cli.screening import command as screen
from core.errors import FoodriskError

COMMANDS = (
    serve,
    substance,
    food,
    limits,
    label,
    screen,
    alerts,
    substitutes,
    nutrition,
    recipes,
    observations,
    review,
    incidents,
    workspace,
    pipeline,
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="foodrisk",
        description="Which foods a substance is likely to turn up in, and why. "
        "With no command, it serves the dashboard.",
    )
    parser.add_argument("--version", action="version", version=f"foodrisk {version('foodrisk')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        module.register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot take every letter
    options = build_parser().parse_args((sys.argv[1:] if argv is None else argv) or ["serve"])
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
