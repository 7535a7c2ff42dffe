"""Ask about a row that may head another table, although none of its headings is recognised."""

from collections import Counter

from core.sources.tables.account import listed
from core.sources.tables.answers import Answers
from core.sources.tables.cells import Line
from core.sources.tables.files import shorten
from core.sources.tables.headings import is_value, role_of
from core.sources.tables.schema import Schema
from core.sources.tables.table import Table

_OPTIONS = {"headings": "Headings: leave that table out", "data": "An ordinary row"}


def cut_at_unknown_header(table: Table, schema: Schema, answers: Answers) -> str:
    """End the table where the user says that another begins. Return a note on it, or ""."""
    lines = table.lines
    suspects = [
        at
        for at in range(1, len(lines) - 1)
        if lines[at].number > lines[at - 1].number + 1 and _heads(lines[at], lines[at + 1], schema)
    ]
    if not suspects:
        return ""
    counts = Counter((at, line[at].text) for line in lines for at in line.filled())
    for at in suspects:
        line = lines[at]
        if any(counts[column, line[column].text] > 1 for column in line.filled()):
            continue  # a word that its column has elsewhere is data
        place = table.place(line, with_sheet=bool(table.sheet))
        cells = listed([f"“{shorten(line[column].text)}”" for column in line.filled()], 4)
        text = f"{place} ({cells}) looks like the headings of another table. What is it?"
        key = f"row {line.number} {table.sheet}".strip()
        if answers.ask(key, text, _OPTIONS, remember=False) != "data":
            table.lines = lines[:at]
            rest = table.place(line, lines[-1], with_sheet=bool(table.sheet))
            return f"{rest}: a table with unknown headings, which was not read."
    return ""


def _heads(line: Line, below: Line, schema: Schema) -> bool:
    """Whether a line has only different words, and one of them stands over a number or a date."""
    filled = line.filled()
    if any(is_value(line[at]) for at in filled) or not set(below.filled()) <= set(filled):
        return False
    texts = [line[at].text for at in filled]
    return (
        len(set(texts)) == len(texts) > 1
        and any(is_value(below[at]) for at in below.filled())
        and role_of(texts[0], schema) not in schema.row_labels
        and not any(map(schema.is_item, texts))
    )
