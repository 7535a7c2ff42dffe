"""`foodrisk limit` and `foodrisk limits`."""

import argparse
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.cli import console
from core.cli.console import Commands
from core.cli.uploads import add_reading_options, read_file
from core.sources.tables import read_bytes
from core.workspace.database import open_database

if TYPE_CHECKING:  # the commands import these when they run, so that others start no slower
    from core.analysis.limits.answer import RegulatedHazard
    from core.analysis.limits.questions import LimitAnswer

_WIDTH, _MOST_REJECTIONS = 100, 20


def register(commands: Commands) -> None:
    """Add the `limit` and `limits` commands to the parser."""
    parser = commands.add_parser("limit", help="the limits for a substance in a food")
    parser.add_argument("substance", help="a name, E number or CAS number")
    parser.add_argument(
        "--in", dest="food", required=True, help="a food, a material's name or an item code"
    )
    parser.add_argument("--market", type=str.upper, choices=["EU", "US"], default="EU")
    parser.add_argument("--on", type=console.day, metavar="DAY", help="the day (default today)")
    parser.add_argument("--supplier", default="", help="for the team's specifications")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_limit)

    parser = commands.add_parser("limits", help="list, import or undo the team's own limits")
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--import",
        dest="file",
        type=Path,
        help="a table of specifications, or an export of the EU Pesticides Database",
    )
    action.add_argument("--undo", type=console.count, metavar="N", help="stop using an import")
    parser.add_argument("--reason", default="", help="why it is undone")
    parser.add_argument("--dry-run", action="store_true", help="read the file and store nothing")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_reading_options(parser)
    parser.set_defaults(run=_limits)


def _limit(options: argparse.Namespace) -> None:
    from core.analysis.limits.describe_limits import limit_json
    from core.analysis.limits.questions import answer_limit

    analyst = Analyst()
    answer = answer_limit(
        options.substance,
        options.food,
        analyst.models,
        analyst.database,
        market=options.market,
        on=options.on,
        supplier=options.supplier,
    )
    if not options.json:
        _print_answer(answer)
        return
    substance, food = answer.substance, answer.reading.food
    console.print_json(
        {
            "query": answer.query,
            "substance": substance and {"id": substance.id, "name": substance.name},
            "food": food and {"id": food.id, "name": food.name, "category": food.category},
            "forms": answer.reading.forms,
            "terms": answer.terms,
            "market": answer.market,
            "limits": list(map(limit_json, answer.limits)),
            "reason": answer.reason,
            "standing": answer.standing,
            "suggestions": answer.suggestions,
        }
    )


def _print_answer(answer: "LimitAnswer") -> None:
    from core.analysis.limits.describe_limits import CAUTION, STANDING, holds

    name = answer.substance.name if answer.substance else answer.query
    food = answer.reading.name if answer.reading.sure else answer.reading.text
    terms = f", read as {' and '.join(answer.terms)}" if answer.terms else ""
    print(f"{name} in {food}{terms} ({answer.market})", end="\n\n")
    for limit in answer.limits:
        print(f"  {limit.level}" + (f": {holds(limit)}" if holds(limit) else ""))
        for line in (f"{limit.substance}. {limit.applies_to}.", limit.note, limit.citation):
            if line:
                print(textwrap.indent(textwrap.fill(line, _WIDTH - 4), "    "))
        print()
    if answer.reason:
        print(answer.reason)
    if answer.suggestions:
        print("Did you mean: " + "; ".join(answer.suggestions) + "?")
    if answer.standing:
        print(STANDING[answer.standing])
    print(CAUTION)


def print_regulated(hazards: Sequence["RegulatedHazard"]) -> None:
    """Print one line for each regulated hazard of a food, and one for each border control."""
    from core.analysis.limits.describe_limits import control_sentence, hazard_summary

    if shown := [each for each in hazards if not each.general]:
        print("Regulated in the EU: `foodrisk limit` gives each limit's law, date and conditions")
        width = max(len(each.name) for each in shown)
        for hazard in shown:
            print(f"  {hazard.name.ljust(width)}  {hazard_summary(hazard)}")
            for control in hazard.controls:
                print(f"  {' ' * width}  {control_sentence(control)}")
        print()


def _limits(options: argparse.Namespace) -> None:
    from core.workspace.limits.store import LimitStore

    if options.file:
        _import(options)
        return
    store = LimitStore(open_database())
    if options.undo is not None and not options.dry_run:
        store.undo(options.undo, options.reason)
    imports = store.imports()
    if options.json:
        rows = [
            {
                key: x.isoformat() if hasattr(x, "isoformat") else x
                for key, x in asdict(each).items()
            }
            for each in imports
        ]
        console.print_json({"imports": rows})
        return
    for each in imports:
        undone = f", undone by {each.undone_by}" if each.undone_at else ""
        print(
            f"{each.id}. {each.name}: {each.kind} ({each.limits:,}) as of {each.as_of}, "
            f"imported by {each.author}{undone}"
        )
    if not imports:
        print("No limits have been imported. Add some with `foodrisk limits --import FILE`.")


def _import(options: argparse.Namespace) -> None:
    from core.analysis.limits.importing import import_limits, preview_limits

    analyst, data, name = Analyst(), read_bytes(options.file), options.file.name
    database = analyst.database
    preview = read_file(
        options,
        lambda choices: preview_limits(data, name, analyst.models, database, choices),
        database,
    )
    number = None if options.dry_run else import_limits(preview, database)
    for warning in preview.warnings:
        print(warning, file=sys.stderr)
    if options.json:
        counts = {key: getattr(preview, key) for key in ("kind", "added", "updated", "unchanged")}
        rejected = [{"row": each.row, "reason": each.reason} for each in preview.rejected]
        console.print_json({**counts, "rejected": rejected, "import": number})
        return
    print(preview.summary, f"This is import {number}." if number else "Nothing was stored.")
    for each in preview.rejected[:_MOST_REJECTIONS]:
        print(f"  Row {each.row}: {each.reason}")
    if len(preview.rejected) > _MOST_REJECTIONS:
        print("  Add --json for the other rejected rows.")
