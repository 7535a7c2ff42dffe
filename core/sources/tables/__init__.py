"""Read users' text files and spreadsheets as a person sees them. See docs/reference/files.md.

`formats` loads a file's cells, `structure` finds its tables, `selection` gives their columns
roles, `conventions` settles numbers and dates, and `reading` ties these together.
"""

from core.sources.tables.account import Account, OpenQuestionsError, Question, Rejection
from core.sources.tables.cells import Cell, Line
from core.sources.tables.files import check_size, decode, read_bytes, read_text, shorten, tidy
from core.sources.tables.formats import is_workbook
from core.sources.tables.numbers import DecimalMark, plain_numbers
from core.sources.tables.reading import Reading, read_tables
from core.sources.tables.schema import Choices, Schema, heading_key, load_headings
from core.sources.tables.table import Column, Property, Row, Table, is_ditto, is_total

__all__ = [
    "Account",
    "Cell",
    "Choices",
    "Column",
    "DecimalMark",
    "Line",
    "OpenQuestionsError",
    "Property",
    "Question",
    "Reading",
    "Rejection",
    "Row",
    "Schema",
    "Table",
    "check_size",
    "decode",
    "heading_key",
    "is_ditto",
    "is_total",
    "is_workbook",
    "load_headings",
    "plain_numbers",
    "read_bytes",
    "read_tables",
    "read_text",
    "shorten",
    "tidy",
]
