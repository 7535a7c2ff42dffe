"""CSV files and pasted text, with any of four separators."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice

from core.errors import InputError
from core.sources.tables import files
from core.sources.tables.cells import Cell, Line, Sheet

MAX_LINE = 2_000_000  # characters; a cell may hold a whole article
_SAMPLE_ROWS = 60
_SAMPLE_BYTES = 65_536
_BACKSLASHED = re.compile(r'\\([\\"])')

csv.field_size_limit(MAX_LINE)


class _QuotationError(InputError):
    pass


def load_delimited(
    data: bytes | str, limit: files.SizeLimit, count_headings: Callable[[Line], int]
) -> Sheet:
    """Return the text as one sheet, split at the separator that shows the most headings."""
    encoded = (
        data.removeprefix("\ufeff").encode("utf-8-sig", "replace")
        if isinstance(data, str)
        else data
    )
    try:
        return _load(partial(_text_lines, encoded, limit.name), limit, count_headings)
    except _QuotationError:
        if b'\\"' not in encoded:
            raise

    def unescaped(exact: bool) -> Iterator[str]:  # RASFF Window writes \" where CSV has ""
        for line in _text_lines(encoded, limit.name, exact):
            yield _BACKSLASHED.sub(lambda match: match[1].replace('"', '""'), line)

    return _load(unescaped, files.SizeLimit(limit.name, limit.max_rows), count_headings)


def _load(
    text: Callable[[bool], Iterator[str]],
    limit: files.SizeLimit,
    count_headings: Callable[[Line], int],
) -> Sheet:
    def evidence(separator: str) -> tuple[int, int]:
        lines: list[Line] = []
        try:
            for number, row in islice(_rows(text(False), separator, limit.name), _SAMPLE_ROWS):
                lines.append(Line(number, [Cell(x.strip()) for x in row[: files.MAX_COLUMNS]]))
        except _QuotationError:  # the wrong separator causes this too
            pass
        headings = max(map(count_headings, lines), default=-1)
        header = [len(x.cells) for x in lines if headings > 0 and count_headings(x) == headings]
        return headings, max(header, default=sum(len(line.cells) > 1 for line in lines))

    separator = max(",;\t|", key=evidence)
    # Count before keeping anything, so that a file past a limit takes no memory.
    for _, row in _rows(text(False), separator, limit.name):
        limit.add(rows=1, cells=len(row), width=len(row))
    cell = lru_cache(maxsize=65_536)(lambda written: Cell(written.strip()))
    rows = _rows(text(True), separator, limit.name)
    return Sheet("", [Line(number, [*map(cell, row)]) for number, row in rows], separator)


def _text_lines(data: bytes, name: str, exact: bool) -> Iterator[str]:
    """Yield the lines of a file. Unless `exact` is set, only its start decides the encoding.

    That is enough for counting rows, and spares the copy that examining all of it takes.
    """
    encoding = files.encoding_of(data if exact else data[:_SAMPLE_BYTES], name)
    stream = io.TextIOWrapper(io.BytesIO(data), encoding, "strict" if exact else "replace", "")
    count = 0
    try:
        while line := stream.readline(MAX_LINE):
            if len(line) == MAX_LINE:
                raise InputError(f"{name} has a line of more than {MAX_LINE:,} characters.")
            if (count := count + 1) > files.MAX_CELLS:
                raise InputError(f"{name} has more than the limit of {files.MAX_CELLS:,} lines.")
            if "\x00" in line:
                raise files.not_text(name)
            yield line
    except UnicodeError as error:
        raise files.not_text(name) from error


def _rows(text: Iterator[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row that is not empty, with its number."""
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if row and "".join(row).strip():
                yield number, row
    except csv.Error as error:
        raise _QuotationError(f"{name} has a stray quotation mark in row {number + 1}.") from error
