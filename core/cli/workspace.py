"""`foodrisk export`, and `foodrisk import`, which tells by a file's content what it holds."""

import argparse
import shlex
from dataclasses import asdict
from pathlib import Path

from core.cli.console import Commands, print_json
from core.cli.incidents import import_incidents
from core.cli.observations.lab_import import (
    add_import_options,
    has_lab_options,
    import_lab_results,
)
from core.cli.uploads import add_reading_options, choices_of
from core.errors import InputError
from core.sources.tables import read_bytes
from core.workspace.database import open_database


def register(commands: Commands) -> None:
    importing = commands.add_parser(
        "import", help="add lab results or incidents from a file, or restore an export"
    )
    importing.add_argument(
        "file",
        type=Path,
        help="a lab's results, a RASFF Window export, a table with date, hazard and product, "
        "or what `foodrisk export` wrote",
    )
    kind = importing.add_mutually_exclusive_group()
    kind.add_argument(
        "--observations",
        action="store_true",
        help="the file holds lab results, which is assumed if it has a result or level column",
    )
    kind.add_argument("--incidents", action="store_true", help="the file holds incidents")
    importing.add_argument(
        "--repeats",
        type=_decision,
        action="append",
        default=[],
        metavar="[ROW=]{new,revision,skip}",
        help="what the rows are that resemble stored results or incidents: all of them, or one",
    )
    importing.add_argument("--dry-run", action="store_true", help="report, but store nothing")
    add_import_options(importing)
    add_reading_options(importing)

    exporting = commands.add_parser("export", help="write the whole workspace to one file")
    exporting.add_argument("file", type=Path, help="a ZIP file, such as workspace.zip")
    for parser, run in ((importing, _import), (exporting, _export)):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(run=run)


def _import(options: argparse.Namespace) -> None:
    from core.sources.lab.results import contents_of
    from core.workspace.archive import is_archive

    if is_archive(options.file):
        _restore(options)
        return
    data = read_bytes(options.file)
    if options.incidents:
        if has_lab_options(options):
            raise InputError("--incidents does not go with the options for a lab's results.")
        import_incidents(options, data)
        return
    contents = "results"
    if not (options.observations or has_lab_options(options)):
        contents = contents_of(data, options.file.name, choices_of(options, open_database()))
    if contents == "limits":
        raise _limits_error(options.file)
    try:
        (import_lab_results if contents == "results" else import_incidents)(options, data)
    except InputError as error:
        if _is_residue_export(data, options.file.name):
            raise _limits_error(options.file) from error
        raise


def _is_residue_export(data: bytes, name: str) -> bool:
    from core.sources.limits.files import read_limit_file

    try:
        return bool(read_limit_file(data, name).levels)
    except InputError:
        return False


def _limits_error(file: Path) -> InputError:
    return InputError(
        f"{file.name} holds limits, and no results. Nothing was stored. Import it with: "
        f"foodrisk limits --import {shlex.quote(str(file))}\n"
        "If it holds incidents, add --incidents."
    )


def _decision(text: str) -> tuple[int | None, str]:
    row, _, answer = text.rpartition("=")
    if answer not in ("new", "revision", "skip") or not (row.isdecimal() or not row):
        raise argparse.ArgumentTypeError("give new, revision or skip, or for one row 12=new")
    return int(row) if row else None, answer


def _restore(options: argparse.Namespace) -> None:
    from core.workspace.transfer import restore_workspace

    database, name = open_database(), options.file.name
    restored = restore_workspace(database, options.file, dry_run=options.dry_run)
    if options.json:
        report = {"kind": "workspace", "name": name, "updated": 0, "rejected": []}
        print_json(report | asdict(restored))
    elif not restored.added:
        print(f"{database.name} already holds exactly what {name} holds: nothing was changed.")
    elif options.dry_run:
        print(f"{name} holds {restored.added:,} rows. This was a dry run: nothing was stored.")
    else:
        print(f"Restored {restored.added:,} rows from {name} into {database.name}.")


def _export(options: argparse.Namespace) -> None:
    from core.workspace.transfer import export_workspace

    database = open_database()
    manifest = export_workspace(database, options.file)
    if options.json:
        print_json({"file": str(options.file), **asdict(manifest)})
    else:
        rows = sum(manifest.rows.values())
        print(
            f"Exported {rows:,} rows from {database.name} to {options.file}, a ZIP of JSON Lines."
        )
