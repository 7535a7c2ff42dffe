"""`foodrisk export`, and `foodrisk import`, which tells by a file's content what it holds."""

import argparse
from dataclasses import asdict
from pathlib import Path

from core.cli.console import Commands, print_json
from core.cli.incidents import import_incidents, repeats_incidents
from core.cli.observations.lab_import import (
    add_import_options,
    asks_for_observations,
    import_lab_results,
)
from core.sources.tables.reader import read_bytes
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
    importing.add_argument("--dates", choices=["day-first", "month-first"], help="for 03/04/2025")
    importing.add_argument("--dry-run", action="store_true", help="report, but store nothing")
    add_import_options(importing)

    exporting = commands.add_parser("export", help="write the whole workspace to one file")
    exporting.add_argument("file", type=Path, help="a ZIP file, such as workspace.zip")
    for parser, run in ((importing, _import), (exporting, _export)):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.set_defaults(run=run)


def _import(options: argparse.Namespace) -> None:
    from core.sources.lab.columns import is_lab_results
    from core.workspace.archive import is_archive

    if is_archive(options.file):
        _restore(options)
        return
    data = read_bytes(options.file)
    if asks_for_observations(options) or (
        is_lab_results(data, options.file.name) and not repeats_incidents(options, data)
    ):
        import_lab_results(options, data)
    else:
        import_incidents(options, data)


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
