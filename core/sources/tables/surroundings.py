"""Tell a table's lines of data from the titles, keys and values, and footers around them."""

import re
from collections.abc import Iterator, Sequence

from core.sources.tables.cells import Line, Sheet
from core.sources.tables.headings import line_roles, properties_of
from core.sources.tables.schema import Schema
from core.sources.tables.table import Property, Table

_PAGE_OR_FOOTNOTE = re.compile(
    r"[*†#¹²³]|(?:page|seite|p[aá]gina|blad) \d|-* ?end of (?:report|list|file|data)", re.IGNORECASE
)
_SENTENCE = re.compile(
    r"\S+ \S+ .*\.$|: |\w ?= ?\w|\d{4}-\d\d-\d\d|\d[./]\d\d?[./]\d\d|^\(?\d+ (?:rows|records|items)"
    r"|^(?:printed|generated|exported|signed|approved|confidential|source|notes?)\b",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"(?:\w+: )?\S{1,6} ?= ?(?:[^\W\d]{3}|<)")
_ON_RESULTS = re.compile(r"(?i)(?:all |the )?(?:results|values|counts|figures|levels) \S+ ?\S")


def with_surroundings(
    sheet: Sheet,
    above: list[Line],
    parts: Sequence[tuple[list[Line], list[Line]]],
    schema: Schema,
) -> Iterator[Table]:
    """Yield a table, without columns, for each header and the lines down to the next header.

    `above` holds the lines over the first header. Keys and values or a merged banner between
    lines of data start another table under the same header. A key keeps its value for the tables
    below it until it is given again.
    """
    properties: list[Property] = []
    for index, (header, body) in enumerate(parts):
        is_wide = max(len(line.filled()) for line in header) > 1
        end = (
            _end_of_data(header, body, schema, is_last=index == len(parts) - 1)
            if is_wide
            else len(body)
        )
        data: list[Line] = []
        for line in body[:end]:
            if not (is_wide and _is_divider(line, header, schema)):
                data.append(line)
                continue
            if data:
                yield (table := _table(sheet, header, data, above, properties, schema))
                above, data, properties = [], [], table.properties
            above = [*above, line]
        table = _table(sheet, header, data, above, properties, schema)
        above, properties = body[end:], table.properties
        if index == len(parts) - 1:
            table.footers = [line.text() for line in above]
        yield table


def _table(
    sheet: Sheet,
    header: list[Line],
    data: list[Line],
    above: list[Line],
    earlier: list[Property],
    schema: Schema,
) -> Table:
    found = [(line, properties_of(line, schema)) for line in above]
    own = [each for _, pairs in found for each in pairs]
    # Once a key is given again, the others that came with it are not known to hold any longer.
    given = {each.role or each.key for each in own}
    kept = [] if any((x.role or x.key) in given for x in earlier) else earlier
    titles = [line.text() for line, pairs in found if not pairs]
    return Table(sheet, [], data, header, titles, [*kept, *own])


def _end_of_data(header: list[Line], body: list[Line], schema: Schema, *, is_last: bool) -> int:
    """Return the index in `body` at which footers, or the next table's titles, begin."""
    end, first_column = len(body), min(line.filled()[0] for line in header)
    width = max(len(line.filled()) for line in header)
    for at in reversed(range(len(body))):
        line = body[at]
        filled, text = line.filled(), line.text()[:500]
        is_lone = len(filled) == 1 and filled[0] <= first_column
        is_note = _PAGE_OR_FOOTNOTE.match(text) and is_lone
        if is_note or _is_divider(line, header, schema) or (is_last and at and _is_legend(line)):
            if end == at + 1:
                end = at
        elif is_last:
            if not (is_lone and _SENTENCE.search(text)) and not properties_of(
                line, schema, need_colon=True
            ):
                break
        elif not is_lone and not (len(filled) < width and _has_known_key(line, schema)):
            break
        if line.number > (body[at - 1] if at else header[-1]).number + 1 and at:
            end = at
    return end


def _is_legend(line: Line) -> bool:
    """Whether a line defines symbols or speaks of the results. Its commas may have split it."""
    first, *rest = (line[at].text for at in line.filled())
    if _ON_RESULTS.match(first):
        return all(" " in text for text in rest)
    return all(map(_DEFINITION.match, [first, *rest]))


def _has_known_key(line: Line, schema: Schema) -> bool:
    pairs = properties_of(line, schema)
    return any(each.role for each in pairs) or bool(properties_of(line, schema, need_colon=True))


def _is_divider(line: Line, header: list[Line], schema: Schema) -> bool:
    """Whether a line among the data is a banner merged across it, or holds keys and values."""
    if line.merged_left and len(line.filled()) == 1 and header[-1].filled()[-1] in line.merged_left:
        return line.filled()[0] <= header[-1].filled()[0]
    first = next(cell.text for cell in line.cells if cell.text)
    if ":" not in first or len(first) > 100:
        return False
    roles = {each.role for each in properties_of(line, schema, need_colon=True)}
    # "Ingredients: water, salt" under the heading "Ingredients" is data.
    return bool(roles - {"", *line_roles(header[-1], schema)})
