"""The format of an export: a ZIP of a manifest, and a JSON Lines file for each table.

The same entries give the same bytes, from either database and on any day.
"""

import datetime
import io
import json
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa

from core.errors import InputError
from core.workspace.entry_tables import count_rows, entry_tables, ordered_rows
from core.workspace.revisions import REVISION, REVISIONS

FORMAT = 1
MANIFEST = "foodrisk-workspace.json"
_FIRST_NAME = 30  # the byte offset of the first member's name in a ZIP file
_BATCH_BYTES = 1_000_000
# What zipfile, json and a table's constraints raise for content that is not as it was written.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(KeyError, TypeError, ValueError, OverflowError, sa.exc.IntegrityError),
)


@dataclass(frozen=True, slots=True)
class ExportManifest:
    """An export's format version, database schema and row counts."""

    format: int
    schema: str  # the last migration
    rows: dict[str, int]  # by table


def write_archive(connection: sa.Connection, revision: str, file: IO[bytes]) -> ExportManifest:
    """Write an export of a database whose schema is `revision` to `file`."""
    manifest = ExportManifest(FORMAT, revision, count_rows(connection, revision))
    encode = json.JSONEncoder(ensure_ascii=False, default=_iso).encode
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_member(MANIFEST), json.dumps(asdict(manifest), indent=1) + "\n")
        for table in entry_tables(revision):
            names = table.columns.keys()
            member = archive.open(_member(f"{table.name}.jsonl"), "w", force_zip64=True)
            with io.TextIOWrapper(member, "utf-8", newline="\n") as lines:
                for row in ordered_rows(connection, table):
                    lines.write(encode(dict(zip(names, row, strict=True))) + "\n")
    return manifest


def is_archive(path: Path) -> bool:
    """Whether the file is an export, judged by its content. A truncated export counts too."""
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except OSError:
        return False
    except _DAMAGE:
        with path.open("rb") as file:
            return file.read(_FIRST_NAME + len(MANIFEST)).endswith(MANIFEST.encode())


def read_manifest(path: Path) -> ExportManifest:
    """Read an export's manifest. Raises InputError if it is damaged or from a newer release."""
    with _opened(path) as archive:
        fields = json.loads(archive.read(MANIFEST))
        if fields["format"] > FORMAT or fields["schema"] > REVISION:
            raise InputError(f"{path.name} was exported by a newer foodrisk: upgrade to open it.")
        if fields["schema"] not in REVISIONS:
            raise ValueError("no such schema")
        rows = {
            table.name: int(fields["rows"][table.name]) for table in entry_tables(fields["schema"])
        }
        return ExportManifest(fields["format"], fields["schema"], rows)


def load_archive(path: Path, manifest: ExportManifest, connection: sa.Connection) -> None:
    """Fill an empty database of the export's own schema, checking every value and count."""
    with _opened(path) as archive:
        for table in entry_tables(manifest.schema):
            readers = {column.name: _reader(column) for column in table.columns}
            with archive.open(f"{table.name}.jsonl") as member:
                lines = io.BufferedReader(member)  # type: ignore[type-var]
                while batch := lines.readlines(_BATCH_BYTES):
                    rows = [
                        {name: read(row[name]) for name, read in readers.items()}
                        for row in map(json.loads, batch)
                    ]
                    connection.execute(table.insert(), rows)
        if count_rows(connection, manifest.schema) != manifest.rows:
            raise ValueError("rows are missing")
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise ValueError("a row refers to one that is missing")


def holds_every_row(later: Path, earlier: Path) -> bool:
    """Whether each row of the export `earlier` is in `later`, which may have more columns."""
    tables = [f"{name}.jsonl" for name, count in read_manifest(earlier).rows.items() if count]
    with zipfile.ZipFile(later) as new, _opened(earlier) as old:
        return set(tables) <= set(new.namelist()) and all(
            _is_subsequence(old.open(table), new.open(table)) for table in tables
        )


def _is_subsequence(old_lines: IO[bytes], new_lines: IO[bytes]) -> bool:
    """Whether each old row is among the new. Both are sorted by key, so one pass is enough."""
    return all(
        any(old == new or json.loads(old).items() <= json.loads(new).items() for new in new_lines)
        for old in old_lines
    )


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except _DAMAGE as error:
        raise InputError(f"The export {path.name} is damaged or incomplete.") from error


def _member(name: str) -> zipfile.ZipInfo:
    info = zipfile.ZipInfo(name)  # dated 1980
    info.compress_type = zipfile.ZIP_DEFLATED
    info.external_attr = 0o644 << 16
    return info


def _iso(value: datetime.date) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat(timespec="microseconds") + "Z"
    return value.isoformat()


def _reader(column: sa.Column[Any]) -> Callable[[Any], object]:
    """Return a function that checks and converts a column's JSON value. SQLite checks no types."""
    if isinstance(column.type, sa.JSON):
        return lambda value: value
    kind = column.type.python_type

    def read(value: Any) -> object:
        if value is None and not column.primary_key:
            return None
        if kind is datetime.datetime:
            return datetime.datetime.fromisoformat(value).replace(tzinfo=None)
        if kind is datetime.date:
            return datetime.date.fromisoformat(value)
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise TypeError(column.name)
        return value

    return read
