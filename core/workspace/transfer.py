"""Export the whole workspace, and restore an export exactly."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import IO

import sqlalchemy as sa

from core.errors import InputError
from core.files import file_digest, written_whole
from core.workspace.access.users import Role
from core.workspace.archive import (
    ExportManifest,
    holds_every_row,
    is_archive,
    load_archive,
    read_manifest,
    write_archive,
)
from core.workspace.database import Database
from core.workspace.entry_tables import count_rows, entry_tables, ordered_rows
from core.workspace.observations.tallies import rebuild_tallies
from core.workspace.revisions import REVISION, upgrade
from core.workspace.schema import restores
from core.workspace.sqlite_file import scratch_database


@dataclass(frozen=True, slots=True)
class RestoreReport:
    """How many of an export's rows were added, and how many the workspace already held."""

    added: int  # rows: all of the export's, or none
    unchanged: int


def write_export(database: Database, file: IO[bytes]) -> ExportManifest:
    """Write an export of one snapshot of the workspace to `file`, without blocking writers."""
    database.require(Role.VIEWER)
    with database.reading_at_length() as connection:
        return write_archive(connection, REVISION, file)


def export_workspace(database: Database, path: Path) -> ExportManifest:
    """Write the whole workspace to a ZIP file at `path`, atomically, and return its manifest.

    An existing file is replaced only if it is empty or an export whose rows the workspace still
    holds. Otherwise, or if the file cannot be written, this raises InputError.
    """
    try:
        replacing = _is_earlier_export(path)
        with written_whole(path.resolve(), private=True) as partial:
            with partial.open("wb") as file:
                manifest = write_export(database, file)
            # Rows are never deleted, so a missing row means a different or emptied workspace.
            if replacing and not holds_every_row(partial, path):
                raise InputError(
                    f"{path} holds entries that the workspace {database.name} lacks, so it is "
                    "kept: choose another name."
                )
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
    return manifest


def restore_workspace(database: Database, path: Path, *, dry_run: bool = False) -> RestoreReport:
    """Load the export at `path` into an empty workspace, in one transaction.

    A workspace that already equals the export is left as it is, and any other that has entries
    raises InputError. The user needs every role. With `dry_run`, no rows are added.

    The export is first loaded into a scratch database of its own schema and migrated there, so it
    opens in every later release, and is known to be whole before the workspace is touched.
    """
    for role in Role:  # it writes every kind of entry
        database.require(role)
    manifest = read_manifest(path)
    try:
        with scratch_database() as source:
            upgrade(source, manifest.schema)
            load_archive(path, manifest, source)
            upgrade(source)
            return _restore(source, database, path, dry_run)
    except sa.exc.OperationalError as error:
        raise InputError(
            f"{path.name} cannot be unpacked in the folder for temporary files ({error.orig}), so "
            "nothing was changed."
        ) from error


def _restore(source: sa.Connection, database: Database, path: Path, dry_run: bool) -> RestoreReport:
    counts = count_rows(source)
    total = sum(counts.values())
    if not database.exists() and dry_run:
        return RestoreReport(total, 0)
    with database.writing(Role.ANALYST) as target:
        if not any((there := count_rows(target)).values()):
            if total and not dry_run:
                _copy(source, target, database)
                trace = {"name": path.name, "sha256": file_digest(path), "rows": total}
                target.execute(restores.insert(), trace | database.signature())
            return RestoreReport(total, 0)
    # Compared outside the write, which would keep everyone else waiting.
    with database.reading_at_length() as target:
        if there == counts and all(_same(source, target, table) for table in entry_tables()):
            return RestoreReport(0, total)
    raise InputError(
        f"The workspace {database.name} has entries of its own, and an export is never merged: "
        "restore it into an empty FOODRISK_HOME or database. Nothing was changed."
    )


def _copy(source: sa.Connection, target: sa.Connection, database: Database) -> None:
    for table in entry_tables():
        for rows in ordered_rows(source, table).mappings().partitions():
            target.execute(table.insert(), list(map(dict, rows)))
        if table.autoincrement_column is not None:
            database.backend.continue_ids(target, table.autoincrement_column)
    rebuild_tallies(target)  # incidents are matched again when they are first read


def _same(first: sa.Connection, second: sa.Connection, table: sa.Table) -> bool:
    with ordered_rows(first, table) as ours, ordered_rows(second, table) as theirs:
        return all(one == other for one, other in zip_longest(ours, theirs))


def _is_earlier_export(path: Path) -> bool:
    """Whether `path` is an export. False if missing or empty; any other file raises InputError."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return False
    if not path.is_file() or not is_archive(path):
        raise InputError(f"{path} exists and is not an export, so it is kept: choose another name.")
    return True
