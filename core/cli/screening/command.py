"""`foodrisk screen`."""

import argparse
import logging
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands
from core.cli.screening import lists
from core.cli.uploads import add_reading_options, read_file
from core.errors import InputError
from core.sources.materials import read_materials
from core.sources.tables import read_bytes
from core.wording import listed
from core.workspace.layouts.store import LayoutStore
from core.workspace.materials.store import Decision, MaterialLists, Topic

if TYPE_CHECKING:
    from core.analysis.screening import Screening

log = logging.getLogger(__name__)

SETTINGS: tuple[Topic, ...] = ("prevalence", "confidence", "hazards", "budget")


def register(commands: Commands) -> None:
    parser = commands.add_parser("screen", help="a control plan for a list of materials")
    parser.add_argument(
        "file",
        type=Path,
        nargs="?",
        metavar="FILE",
        help="a table of materials; without it, the saved --list",
    )
    parser.add_argument(
        "--out",
        type=Path,
        action="append",
        default=[],
        metavar="REPORT",
        help="a file ending in .xlsx or .html; give it twice for both",
    )
    parser.add_argument("--list", metavar="NAME", help="the saved list (default: the file's name)")
    parser.add_argument("--since", type=int, metavar="N", help="compare with this screening")
    for name, example in (("prevalence", "5%%"), ("confidence", "95%%")):
        parser.add_argument(
            f"--{name}",
            type=_share,
            help=f"for the samples that clear a supplier (at first {example})",
        )
    parser.add_argument("--hazards", metavar="N", help="always list each material's N likeliest")
    parser.add_argument(
        "--budget", type=_budget, help="for a year: money, as in 20000, or '300 tests', or 'none'"
    )
    for field in ("material", "origin", "supplier", "code"):
        parser.add_argument(f"--{field}-column", metavar="HEADING", help="if it is not recognised")
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    add_reading_options(parser)
    parser.set_defaults(run=_run)
    lists.register(commands)


def _run(options: argparse.Namespace) -> None:
    from core.analysis.materials.decisions import decide
    from core.analysis.screening import record, record_report, saved_list, screen
    from core.cli.screening.output import print_screening, screening_json

    for out in options.out:
        _check_destination(out, options.file)
    analyst = Analyst()
    if options.file:
        read = partial(read_materials, read_bytes(options.file), options.file.name)
        materials = read_file(options, read, analyst.database)
        name = options.file.stem if options.list is None else options.list
    elif name := options.list:
        materials = saved_list(name, analyst.database)
    else:
        raise InputError("Give a file of materials, or the name of a saved list with --list.")
    settings = [
        Decision(topic, str(value))
        for topic in SETTINGS
        if (value := vars(options)[topic]) is not None
    ]
    decide(name, settings, analyst.models.substances, analyst.database)
    screening = screen(
        name, materials, analyst.models, analyst.encoder, analyst.database, options.since
    )
    store = MaterialLists(analyst.database)
    if not store.screenings(screening.name) and (others := store.names()[:5]):
        saved = listed([f"“{other}”" for other in others])
        log.info("To keep the decisions of a saved list (%s), name it with --list.", saved)
    for out in options.out:
        _write(out, screening)
        log.info("Wrote %s.", out)
    if options.file:
        record(screening, analyst.database)
        LayoutStore(analyst.database).remember(materials.account)
    elif options.out:
        record_report(screening, analyst.database)
    if options.json:
        console.print_json(screening_json(screening))
    else:
        print_screening(screening)


def _share(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError("give a share, such as 5% or 0.05") from None
    return round(number / 100, 10) if text.endswith("%") or number >= 1 else number


def _budget(text: str) -> str:
    """Only plain digits are taken, since 20.000 means different amounts in different countries."""
    if text == "none":
        return ""
    if not (found := re.fullmatch(r"(\d{1,12}) ?(tests?)?", text.strip())):
        raise argparse.ArgumentTypeError("give a whole amount such as 20000, or '300 tests'")
    return f"{found[1]} tests" if found[2] else found[1]


def _check_destination(out: Path, source: Path | None) -> None:
    if out.suffix.lower() not in (".xlsx", ".html"):
        raise InputError(f"The report {out} must end in .xlsx or .html.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent}.")
    if source and source.exists() and out.exists() and out.samefile(source):
        raise InputError(f"{out} is the list itself: give the report another name.")


def _write(out: Path, screening: "Screening") -> None:
    if out.suffix.lower() == ".xlsx":
        from core.analysis.screening.workbook import workbook_bytes as render
    else:
        from core.analysis.screening.report import report_bytes as render
    console.write_file(out, render(screening))
