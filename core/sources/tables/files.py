"""Read a user's file as bytes or text, within the limits that apply to every kind of file."""

import re
from pathlib import Path

from core.errors import InputError

MAX_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
MAX_CELLS = 5_000_000

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def tidy(value: object) -> str:
    """Return the value as one line, without control characters, which databases refuse."""
    return "" if value is None else " ".join(_CONTROL.sub(" ", str(value)).split())


def shorten(text: str, length: int = 60) -> str:
    """Return the text as one line of at most `length` characters, to quote in a message."""
    line = tidy(text[: 4 * length])
    return line if len(line) <= length else f"{line[: length - 1]}…"


def read_bytes(path: Path) -> bytes:
    """Return a file's bytes, or raise InputError if it is unreadable or too large."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    check_size(data, path.name)
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path.name)


def check_size(data: bytes | str, name: str) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def encoding_of(data: bytes, name: str) -> str:
    """Return which of UTF-8, UTF-16 and Windows-1252 the bytes are written in."""
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES + 1)
    if found["encoding"] is None:
        raise not_text(name)
    return found["encoding"]


def decode(data: bytes, name: str) -> str:
    """Return the text of a file. `name` is for messages."""
    try:
        return data.decode(encoding_of(data, name))
    except UnicodeError as error:
        raise not_text(name) from error


def not_text(name: str) -> InputError:
    return InputError(f"{name} is not a text file: save it as UTF-8 text or CSV.")


class SizeLimit:
    """Counts rows and cells while a file is loaded, and raises InputError past a limit."""

    def __init__(self, name: str, max_rows: int) -> None:
        self.name, self.max_rows = name, max_rows
        self._rows = self._cells = 0

    def add(self, rows: int = 0, cells: int = 0, width: int = 0) -> None:
        self._rows += rows
        self._cells += cells
        if self._rows > self.max_rows + 1:  # one row holds the headings
            raise self.too_many_rows()
        if width > MAX_COLUMNS:
            raise InputError(f"{self.name} has more than the limit of {MAX_COLUMNS:,} columns.")
        if self._cells > MAX_CELLS:
            raise InputError(f"{self.name} has more than the limit of {MAX_CELLS:,} cells.")

    def for_sheet(self, sheet: str) -> "SizeLimit":
        """Return a separate count, for one sheet of the file."""
        return SizeLimit(f"The sheet “{shorten(sheet)}” of {self.name}", self.max_rows)

    def too_many_rows(self) -> InputError:
        return InputError(f"{self.name} has more than the limit of {self.max_rows:,} rows.")
