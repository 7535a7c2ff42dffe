"""The details of an observation, as options of `observe` and of `observations correct`."""

import argparse
from dataclasses import replace

from core.cli.console import day
from core.workspace.entries import Details

_TEXTS = {
    "unit": "of the level, such as mg/kg",
    "origin": "where the sample came from",
    "lot": "samples of one lot count for less than samples of several",
    "reference": "the lab's number for the sample",
    "note": "any words",
}


def add_detail_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--date", type=day, metavar="YYYY-MM-DD", help="of sampling")
    parser.add_argument("--samples", type=int, metavar="N", help="of one lot, with this result")
    parser.add_argument("--level", type=float, metavar="NUMBER", help="how much was found")
    for name, meaning in _TEXTS.items():
        parser.add_argument(f"--{name}", help=meaning)


def details_of(options: argparse.Namespace, before: Details) -> Details:
    """`before`, with what the options give."""
    given = {name: vars(options)[name] for name in ("date", "samples", "level", *_TEXTS)}
    return replace(before, **{name: value for name, value in given.items() if value is not None})
