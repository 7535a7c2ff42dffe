"""Recognise rows of headings, and turn them into columns with roles."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from core.sources.tables.cells import Cell, Line, column_letter
from core.sources.tables.files import shorten, tidy
from core.sources.tables.schema import Schema, heading_key
from core.sources.tables.table import Column, Property

_VALUE = re.compile(r"[-+<>≤≥= ]*\d[\d.,:/ %-]*")
_UNIT = re.compile(
    r"[(\[]?(?:in )?(?:[mµμunk]?g|mcg|kcal|kj|pp[mb]|%|\w{1,4} ?/ ?\d* ?[a-z]{1,3})[)\]]?",
    re.IGNORECASE,
)
_KEY_AND_VALUE = re.compile(r"([^\d:][^:]{0,39}):\s+(\S.*)", re.DOTALL)
_NO_UNIT = "-"
_MAX_HEADING_ROWS = 3


def is_value(cell: Cell) -> bool:
    """Whether a cell is a number or a date, typed or as text."""
    return cell.kind != "text" or _VALUE.fullmatch(cell.text) is not None


def assign_roles(matches: Mapping[int, Mapping[str, int]], schema: Schema) -> dict[str, list[int]]:
    """Give each role, in the schema's order, the positions with its likeliest heading.

    `matches` has the result of Schema.matches for each position. A role that is not `repeated`
    gets several positions only if their headings are equally likely.
    """
    assigned: dict[str, list[int]] = {}
    free = {at: ranks for at, ranks in matches.items() if ranks}
    for role in schema.headings if free else ():
        if ranks := {at: each[role] for at, each in free.items() if role in each}:
            best = min(ranks.values())
            assigned[role] = [at for at, rank in ranks.items() if rank == best]
            free = {at: each for at, each in free.items() if at not in assigned[role]}
    return assigned


def line_roles(line: Line, schema: Schema) -> dict[str, list[int]]:
    """Return the roles that a line would give if it were a row of headings."""
    return assign_roles({at: schema.matches(line[at].text) for at in line.filled()}, schema)


def properties_of(line: Line, schema: Schema, *, need_colon: bool = False) -> list[Property]:
    """Read a line as keys and values, or return nothing if any of its cells is neither.

    A key ends with a colon or, unless `need_colon` is set, is any text that a value follows.
    """
    cells = [line[at] for at in line.filled() if line[at].text != ":"]
    pairs: list[tuple[str, Cell]] = []
    while cells:
        key = cells.pop(0).text
        is_key = key.endswith(":") or (not need_colon and bool(schema.matches(key)))
        if inline := _KEY_AND_VALUE.fullmatch(key):
            pairs.append((inline[1], Cell(inline[2])))
        elif is_key and cells and not cells[0].text.endswith(":"):
            pairs.append((key.rstrip(" :"), cells.pop(0)))
        elif not need_colon and len(cells) % 2 == 1 and not is_value(Cell(key)):
            pairs.append((key, cells.pop(0)))
        elif not (key.endswith(":") and pairs):  # a key may have been left without a value
            return []
    return [Property(tidy(key), value, role_of(key, schema)) for key, value in pairs]


def role_of(heading: str, schema: Schema) -> str:
    return next(iter(assign_roles({0: schema.matches(heading)}, schema)), "")


def header_span(lines: Sequence[Line], at: int, schema: Schema) -> range:
    """Return the indexes of the lines that make one header with the line at index `at`."""
    start, stop = at, at + 1
    while start and stop - start < _MAX_HEADING_ROWS and _groups(lines[start - 1], lines[start]):
        start -= 1
    while stop < len(lines) and stop - start < _MAX_HEADING_ROWS:
        if not _subdivides(lines[start:stop], lines[stop], schema):
            break
        stop += 1
    return range(start, stop)


def columns_of(header: Sequence[Line], body: Sequence[Line], width: int) -> list[Column]:
    """Return a column, as yet without a role, for each position that has a heading or data."""
    grouped = [_spread(line, header[at + 1 :], width) for at, line in enumerate(header)]
    used = {at for line in header for at in line.filled()}
    if len(used) < width:
        used.update(at for line in body for at in line.filled())
    columns = [
        Column(at, tuple(dict.fromkeys(x[at] for x in grouped if x[at] not in ("", _NO_UNIT))))
        for at in sorted(used)
        if at < width
    ]
    counts = Counter(shorten(column.heading).casefold() for column in columns)
    for column in columns:
        heading, letter = shorten(column.heading), column_letter(column.at)
        repeated = counts[heading.casefold()] > 1
        column.name = (
            (f"{heading} ({letter})" if repeated else heading) if heading else f"column {letter}"
        )
    return columns


def column_matches(columns: Sequence[Column], schema: Schema) -> dict[int, Mapping[str, int]]:
    """Match each whole heading or, failing that, a part of it that no other column shares."""
    counts = Counter(heading_key(part) for column in columns for part in column.parts)
    matches = {}
    for column in columns:
        own = [part for part in reversed(column.parts) if counts[heading_key(part)] == 1]
        matches[column.at] = next(filter(None, map(schema.matches, [column.heading, *own])), {})
    return matches


def _spread(line: Line, below: Sequence[Line], width: int) -> list[str]:
    """Return a row of headings, with each group's heading over all its columns.

    A CSV export keeps a merged heading only in the first of its cells.
    """
    texts = [tidy(line[at].text) for at in range(width)]
    if below and not (line.merged_left or below[0].merged_up):
        for at in range(1, width):
            if not texts[at] and below[0][at].text and below[0][at - 1].text:
                texts[at] = texts[at - 1]
    return texts


def _groups(upper: Line, header: Line) -> bool:
    """Whether the line above a row of headings holds the headings of groups of its columns."""
    filled, headed = upper.filled(), header.filled()
    if upper.number + 1 != header.number or any(upper[at].text.endswith(":") for at in filled):
        return False
    if header.merged_up or (len(filled) > 1 and filled[0] < headed[0]):
        return True
    if len(filled) == 1 and filled[0] <= headed[0]:  # a title
        return False
    keys = [heading_key(header[at].text) for at in headed]
    is_repetitive = len(set(keys)) < len(keys) and filled[0] > headed[0]
    return is_repetitive or (bool(upper.merged_left) and set(filled) <= set(headed))


def _subdivides(header: Sequence[Line], lower: Line, schema: Schema) -> bool:
    """Whether the line under a header holds its subheadings or units, and not data."""
    upper = header[-1]
    own = [at for at in lower.filled() if at not in lower.merged_up]
    if upper.number + 1 != lower.number or not own:
        return False
    if lower.merged_up:
        return True
    if own[0] <= min(line.filled()[0] for line in header) or any(is_value(lower[x]) for x in own):
        return False
    if all(_UNIT.fullmatch(lower[at].text) or lower[at].text == _NO_UNIT for at in own):
        return True
    grouped = {at for at in own if not upper[at].text or at in upper.merged_left}
    single = [at for at in own if not {at, at + 1} & grouped]
    return bool(grouped) and not any(schema.matches(upper[at].text) for at in single)
