"""`foodrisk lists`: show, rename and archive saved lists, and decide about their rows."""

import argparse
from typing import TYPE_CHECKING

from core.analysis.analyst import Analyst
from core.analysis.control_plan.ratings import USES
from core.cli import console
from core.cli.console import Commands
from core.errors import InputError
from core.workspace.database import open_database
from core.workspace.materials.store import Decision, MaterialLists, Topic

if TYPE_CHECKING:
    from core.sources.materials import Material

_SETTABLE: dict[Topic, str] = {
    "origin": "its country",
    "use": ", ".join(USES),
    "ingredients": "its ingredient statement",
    "price": "1 to 5: the pressure to cheat",
    "supply chain": "1 to 5: the chance to cheat",
    "detection": "1 to 5: how hard fraud is to see",
}
_ROW = "a row's item code or name, or else its number"


def register(commands: Commands) -> None:
    parser = commands.add_parser("lists", help="saved lists of materials")
    parser.add_argument("--archived", action="store_true", help="show the archived lists")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_show)
    actions = parser.add_subparsers(metavar="ACTION")

    def action(name: str, purpose: str, **defaults: object) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=purpose)
        added.add_argument("list", metavar="NAME", help="a saved list")
        added.set_defaults(**defaults)
        return added

    action("rename", "rename a list", run=_rename).add_argument("new", metavar="NEW")
    action("archive", "hide a list, and keep its history", run=_archive, archive=True)
    action("unarchive", "bring an archived list back", run=_archive, archive=False)
    for name, purpose, value in (
        ("leave-out", "give a row no plan", "yes"),
        ("put-back", "plan for a row that was left out", ""),
    ):
        row = action(name, purpose, run=_leave_out, value=value)
        row.add_argument("row", metavar="ROW", help=_ROW)
        row.add_argument("--reason", default="", required=bool(value))
    row = action("set", "correct or describe a row; an empty value withdraws one", run=_set)
    row.add_argument("row", metavar="ROW", help=_ROW)
    row.add_argument("--food", help="read its name as this, in every list and lab file")
    row.add_argument("--only-this-row", action="store_true", help="with --food: in no other list")
    for topic, meaning in _SETTABLE.items():
        row.add_argument(f"--{topic.replace(' ', '-')}", dest=topic, metavar="VALUE", help=meaning)


def _show(options: argparse.Namespace) -> None:
    store = MaterialLists(open_database())
    found: list[console.Json] = [
        {
            "name": name,
            "materials": len(store.materials(latest.id)),
            "screening": latest.id,
            "saved": f"{latest.recorded_at:%F}",
            "by": latest.author,
        }
        for name in store.names(archived=options.archived)
        for latest in store.screenings(name)[:1]
    ]
    if options.json:
        console.print_json({"lists": found})
    elif found:
        console.print_table(list(found[0]), ([*map(str, each.values())] for each in found))
    else:
        print("No list is archived." if options.archived else "No list is saved.")


def _rename(options: argparse.Namespace) -> None:
    from core.analysis.materials.lists import rename_list

    rename_list(options.list, options.new, open_database())
    print(f"“{options.list}” is now called “{options.new}”.")


def _archive(options: argparse.Namespace) -> None:
    from core.analysis.materials.lists import archive_list

    archive_list(options.list, open_database(), archived=options.archive)
    print(f"“{options.list}” is {'archived' if options.archive else 'in use again'}.")


def _leave_out(options: argparse.Namespace) -> None:
    from core.analysis.materials.decisions import about, decide

    analyst = Analyst()
    material = _chosen_row(options, analyst)
    decision = about(material, Decision("left out", options.value, reason=options.reason))
    decide(options.list, [decision], analyst.models.substances, analyst.database)
    print(f"Row {material.row}, {material.name}, is {'left out' if options.value else 'back'}.")


def _set(options: argparse.Namespace) -> None:
    from core.analysis.food.names import read_foods
    from core.analysis.materials.decisions import about, decide
    from core.analysis.materials.reading import correct_reading

    analyst = Analyst()
    models, database, material = analyst.models, analyst.database, _chosen_row(options, analyst)
    values = {topic: vars(options)[topic] for topic in _SETTABLE}
    taken = [
        about(material, Decision(t, value)) for t, value in values.items() if value is not None
    ]
    if not taken and options.food is None:
        raise InputError("Say what to set, such as --food or --use.")
    reading = read_foods([options.food], models)[0] if options.food else None
    if reading and not reading.sure:
        guesses = " or ".join(f"“{each.name}”" for each in reading.alternatives)
        raise InputError(f"“{options.food}” was not read." + (guesses and f" Try {guesses}."))
    decide(options.list, taken, models.substances, database)
    if options.food is not None:
        everywhere = not options.only_this_row
        correct_reading(options.list, material, reading, models, database, everywhere=everywhere)
    read_as = f", and it is read as {reading.name}" if reading else ""
    print(f"Saved for row {material.row}, {material.name}{read_as}.")


def _chosen_row(options: argparse.Namespace, analyst: Analyst) -> "Material":
    from core.analysis.materials.identity import folded
    from core.analysis.materials.lists import saved_list

    materials, wanted = saved_list(options.list, analyst.database).materials, folded(options.row)
    found = [
        each
        for each in materials
        if wanted and wanted in (folded(each.code), folded(each.name), f"row{each.row}")
    ] or [each for each in materials if wanted == str(each.row)]
    if not found:
        raise InputError(
            f"No row of “{options.list}” has the code, name or number “{options.row}”."
        )
    if len(found) > 1:
        rows = " or ".join(f"“row {each.row}”" for each in found[:5])
        raise InputError(f"Several rows match “{options.row}”: choose {rows}.")
    return found[0]
