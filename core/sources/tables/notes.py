"""Sentences on the parts of a file that are not rows of data."""

from collections.abc import Iterable, Iterator, Sequence

from core.sources.tables.account import listed, number_ranges
from core.sources.tables.cells import Sheet
from core.sources.tables.files import shorten
from core.sources.tables.schema import Choices
from core.sources.tables.table import Table


def notes_on(
    sheets: Sequence[Sheet], found: Sequence[Table], read: Sequence[Table], choices: Choices
) -> Iterator[str]:
    """Mention the sheets and tables that were not read, text around tables, and hidden rows."""
    names, kept = {table.sheet for table in read}, set(read)
    if unread := [
        sheet for sheet in sheets if (sheet.lines or sheet.fault) and sheet.name not in names
    ]:
        labels = [f"“{shorten(x.name)}”" + (" (hidden)" if x.hidden else "") for x in unread]
        yield f"Sheets that were not read: {listed(labels, 20)}."
    for table in found:
        if table not in kept and table.sheet in names:
            lines = [*table.header, *table.lines]
            place = table.place(lines[0], lines[-1], with_sheet=len(sheets) > 1)
            headings = _quoted(column.name for column in table.columns)
            yield f"{place}: not read, because this table has other headings ({headings})."
    if titles := _quoted(title for table in read for title in table.titles):
        yield f"Taken for titles, and not read: {titles}."
    if pairs := _quoted(f"{x.key}: {x.value.text}" for table in read for x in table.properties):
        yield f"Above the table: {pairs}."
    if footers := _quoted(footer for table in read for footer in table.footers):
        yield f"Below the table: {footers}."
    for sheet in (sheet for sheet in sheets if sheet.name in names):
        if hidden := [line.number for line in sheet.lines if line.number in sheet.hidden_rows]:
            fate = "left out" if choices.skip_hidden_rows else "read like the others"
            yield f"Hidden rows of “{shorten(sheet.name)}” were {fate}: {number_ranges(hidden)}."


def _quoted(texts: Iterable[str]) -> str:
    return listed([f"“{shorten(text, 80)}”" for text in dict.fromkeys(texts)], 12)
