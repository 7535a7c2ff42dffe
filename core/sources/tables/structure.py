"""Find the tables of a sheet: below or beside one another, transposed, or without headings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from core.sources.tables.cells import EMPTY, Line, Sheet
from core.sources.tables.files import MAX_CELLS
from core.sources.tables.headings import (
    columns_of,
    header_span,
    is_value,
    line_roles,
    properties_of,
    role_of,
)
from core.sources.tables.schema import Schema, heading_key
from core.sources.tables.surroundings import with_surroundings
from core.sources.tables.table import Column, Table

MAX_TITLE_ROWS = 60
# Excel's hint of the separator, and the fence and the rule of a table pasted from Markdown.
_MARKUP = re.compile(r"sep=.?|```\w*|(?::?-{3,}:? ?)+")


def find_tables(sheet: Sheet, schema: Schema, header_row: int | None = None) -> list[Table]:
    """Return the tables of a sheet in reading order. Their columns have no roles yet."""
    lines = sheet.lines
    if sheet.separator:
        ends = {x for x in [*lines[:3], *lines[-1:]] if _MARKUP.fullmatch(x.text())}
        lines = [line for line in lines if line not in ends]
    if not lines:
        return []
    if header_row == 0:
        return [Table(sheet, columns_of([], lines, _width(lines)), lines)]
    if header_row is not None:
        at = next((at for at, line in enumerate(lines) if line.number >= header_row), 0)
        return list(_stacked(sheet, lines, at, schema))
    if turned := _transposed(sheet, lines, schema):
        return turned
    return [table for strip in _strips(lines, schema) for table in _tables(sheet, strip, schema)]


def _tables(sheet: Sheet, lines: list[Line], schema: Schema) -> list[Table]:
    at = _first_header(lines, schema)
    widths = [len(line.filled()) for line in lines[:MAX_TITLE_ROWS]]
    # A title is narrower than its table, but so is most of a typed list with one "2,4-D".
    is_list = 2 * widths.count(1) >= len(widths)
    if at is not None and is_list and widths[at] == 1:
        # "Spices" halfway down a list is no heading, and the rows above it are no titles.
        at = None if any(schema.is_item(line.text()) for line in lines[:at]) else at
    if at is None and is_list and schema.list_role:
        lines = [_joined(line, sheet.separator) for line in lines]
        return [Table(sheet, columns_of([], lines, _width(lines)), lines)]
    if at is None:
        at = widths.index(max(widths[:10], key=lambda width: min(width, 3)))
    return list(_stacked(sheet, lines, at, schema))


def _first_header(lines: Sequence[Line], schema: Schema) -> int | None:
    """Return the index of the first row of headings, if any heading is recognised."""
    top = lines[:MAX_TITLE_ROWS]
    roles = [{} if _has_keys(line, schema) else line_roles(line, schema) for line in top]
    best = max(range(len(top)), key=lambda at: (schema.fits(roles[at]), len(roles[at])))
    if not roles[best]:
        return None
    if len(roles[best]) == 1:  # "Raw materials" may be the title over "Material, Remarks"
        after = range(best + 1, min(best + 4, len(top)))
        wider = (at for at in after if len(top[at].filled()) > len(top[best].filled()))
        at = next(wider, best)
        return at if roles[at].keys() == roles[best].keys() else best
    for at, line in enumerate(top[:best]):  # an earlier table may have fewer known headings
        is_wide = len(line.filled()) > 1 and not properties_of(line, schema)
        is_dense = len(roles[at]) > 1 and 2 * len(roles[at]) > len(line.filled())
        has_data = len(roles[at + 1]) < 2 and len(top[at + 1].filled()) > 1
        is_alike = not roles[at + 1] and bool(
            _keys(line, roles[at]) & _keys(top[best], roles[best])
        )
        is_header = is_wide or is_dense or (is_alike and len(line.filled()) > 1)
        if is_header and has_data and schema.fits(roles[at]) and not _values(line):
            return at
    return best


def _stacked(sheet: Sheet, lines: list[Line], first: int, schema: Schema) -> Iterator[Table]:
    """Yield the table whose header is at index `first`, and the tables below it."""
    spans = [header_span(lines, first, schema)]
    known = _known_headings(lines[first], schema)
    at = spans[0].stop
    while at < len(lines):
        if _is_next_header(lines[at], lines[at - 1], known, schema):
            span = header_span(lines, at, schema)
            spans.append(range(max(span.start, spans[-1].stop), span.stop))
            known = _known_headings(lines[at], schema)
        at = max(at + 1, spans[-1].stop)
    ends = [*(span.start for span in spans[1:]), len(lines)]
    parts = [
        (lines[x.start : x.stop], lines[x.stop : end]) for x, end in zip(spans, ends, strict=True)
    ]
    for table in with_surroundings(sheet, lines[: spans[0].start], parts, schema):
        width = _width(table.header if sheet.separator else [*table.header, *table.lines])
        if sheet.separator and width == 1:  # a typed list: the comma in 2,4-D is part of the name
            table.lines = [_joined(line, sheet.separator) for line in table.lines]
        table.columns = columns_of(table.header, table.lines, width)
        yield from _side_by_side(table, schema)


def _known_headings(header: Line, schema: Schema) -> dict[int, str]:
    """Return the keys of a header's recognised headings, by position."""
    positions = sorted(at for each in line_roles(header, schema).values() for at in each)
    return {at: heading_key(header[at].text) for at in positions or header.filled()}


def _is_next_header(line: Line, previous: Line, known: dict[int, str], schema: Schema) -> bool:
    after_gap = line.number > previous.number + 1 or len(previous.cells) == 1 < len(line.cells)
    # Looking at three cells of most lines keeps a long table quick to read.
    if not (after_gap or any(schema.matches(line[at].text) for at in [*known][:3])):
        return False
    roles, filled = line_roles(line, schema), line.filled()
    if not roles or _has_keys(line, schema):
        return False
    keys = {heading_key(line[at].text) for at in filled}
    if len(filled) == 1:
        return keys == set(known.values())
    if len(roles) > 1 and 2 * sum(map(len, roles.values())) > len(filled):
        return after_gap or schema.fits(roles)
    if not schema.fits(roles):
        return False
    shared = len(keys & set(known.values()))
    return shared > 1 or (
        not _values(line) and (shared == len(known) or (after_gap and shared > 0))
    )


def _side_by_side(table: Table, schema: Schema) -> Iterator[Table]:
    """Split a table whose headings start again, such as Material, Origin, Material, Origin."""
    keys = [heading_key(column.parts[-1]) if column.parts else "" for column in table.columns]
    starts = [at for at, key in enumerate(keys) if key == keys[0]]
    groups = [slice(*ends) for ends in pairwise([*starts, len(keys)])]
    alike = all(len(keys[x]) > 1 and set(keys[x]) == set(keys[groups[0]]) for x in groups)
    if len(groups) < 2 or not alike or not schema.fits([role_of(x, schema) for x in keys]):
        yield table
        return
    for group in groups:
        span = range(table.columns[group][0].at, table.columns[group][-1].at + 1)
        header, lines = _within(table.header, span), _within(table.lines, span)
        columns: list[Column] = columns_of(header, lines, span.stop)
        yield replace(table, header=header, lines=lines, columns=columns)


def _strips(lines: list[Line], schema: Schema) -> list[list[Line]]:
    """Split a sheet at its empty columns, wherever another table of this kind begins."""
    used = {at for line in lines[: 4 * MAX_TITLE_ROWS] for at in line.filled()}
    width = _width(lines)
    edges = [at for at in sorted(used) if at - 1 not in used]
    starts: list[int] = []
    seen: set[str] = set()
    for start, stop in pairwise([*edges, width]) if len(edges) > 1 else ():
        top = _within(lines[:MAX_TITLE_ROWS], range(start, stop))
        at = _first_header(top, schema) if top else None
        roles = set() if at is None else set(line_roles(top[at], schema))
        if schema.fits(roles & seen):
            starts.append(start)
        seen |= roles
    if not starts:
        return [lines]
    return [_within(lines, range(*ends)) for ends in pairwise([0, *starts, width])]


def _transposed(sheet: Sheet, lines: list[Line], schema: Schema) -> list[Table]:
    """Return the table whose headings run down the first column, if there is one."""
    top = lines[:MAX_TITLE_ROWS]
    if any(len(line_roles(line, schema)) > 1 for line in top):
        return []
    first = min(line.filled()[0] for line in top)
    wide = [line for line in top if len(line.filled()) > 1]
    roles = line_roles(Line(0, [line[first] for line in wide]), schema)
    if len(roles.keys() - set(schema.row_labels)) < 2 or not schema.fits(roles):
        return []
    labels = [line[first] for line in wide]
    if any(map(is_value, labels)) or len({label.text.endswith(":") for label in labels}) > 1:
        return []  # keys and values above an ordinary table
    start = next(at for at, line in enumerate(lines) if line in wide)
    rows = lines[start:]
    if len(rows) * _width(rows) > MAX_CELLS:
        return []
    if any(line.number > above.number + 1 and len(line.filled()) > len(rows[0].filled())
           for above, line in pairwise(top[start:])):  # fmt: skip
        return []  # keys and values above an ordinary table
    turned = [Line(at + 1, [row[at] for row in rows]) for at in range(first, _width(rows))]
    header, *body = [line for line in turned if line.filled()]
    titles = [line.text() for line in lines[:start]]
    columns = columns_of([header], body, len(rows))
    return [Table(sheet, columns, body, [header], titles, transposed=True)]


def _has_keys(line: Line, schema: Schema) -> bool:
    """Whether a line is one of keys and values, such as "Product:", "turmeric"."""
    found = properties_of(line, schema, need_colon=True)
    return bool(found) and not any(schema.matches(each.value.text) for each in found[:1])


def _keys(line: Line, roles: Mapping[str, list[int]]) -> set[str]:
    return {heading_key(line[at].text) for positions in roles.values() for at in positions}


def _values(line: Line) -> bool:
    return any(is_value(line[at]) for at in line.filled())


def _within(lines: Sequence[Line], span: range) -> list[Line]:
    """Return the lines with only their cells in `span`, which keep their positions."""
    padding, reaching = [EMPTY] * span.start, (x for x in lines if len(x.cells) > span.start)
    cut = (replace(x, cells=padding + x.cells[span.start : span.stop]) for x in reaching)
    return [line for line in cut if line.filled()]


def _joined(line: Line, separator: str) -> Line:
    if not separator or len(line.cells) == 1:
        return line
    text = separator.join(cell.text for cell in line.cells).strip(" ,;\t")
    return Line(line.number, [EMPTY._replace(text=text)])


def _width(lines: Sequence[Line]) -> int:
    return max((len(line.cells) for line in lines), default=0)
