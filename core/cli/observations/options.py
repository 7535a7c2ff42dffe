"""The details of an observation, as options of `observe` and of `observations correct`."""

import argparse

from core.analysis.observations.typed_entries import TYPED, with_typed
from core.cli.console import day
from core.workspace.entries import Details

_TEXTS = {
    "unit": "of the level, such as mg/kg",
    "material": "the food's exact name, such as “cocoa butter”, which decides its limit",
    "supplier": "who supplied it",
    "code": "your item code for the material",
    "origin": "where the sample came from",
    "lot": "samples of one lot count for less than samples of several",
    "reference": "the lab's number for the sample",
    "note": "any words",
}


def add_detail_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--date", type=day, metavar="YYYY-MM-DD", help="of sampling")
    parser.add_argument("--samples", type=int, metavar="N", help="of one lot, with this result")
    parser.add_argument("--level", metavar="NUMBER", help="how much was found: 0.52, 0,52 or >1000")
    parser.add_argument(
        "--limit", metavar="NUMBER", help="in the level's unit, with its own unit, or “absent”"
    )
    parser.add_argument("--verdict", choices=["pass", "fail", ""], metavar="pass|fail")
    for name, meaning in _TEXTS.items():
        parser.add_argument(f"--{name}", help=meaning)
    parser.add_argument(
        "--new-substance",
        action="store_true",
        help="mark a name near a known one as a new substance",
    )


def details_of(options: argparse.Namespace, before: Details, *, present: bool) -> Details:
    """`before`, with what the options give. Scripts write 1.234, so a point is always decimal."""
    typed = {name: value for name in TYPED if (value := vars(options)[name]) is not None}
    return with_typed(before, typed, present=present, point_is_decimal=True)
