"""Read the tables of a user's file, and keep the account of it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from core.errors import InputError
from core.sources.tables.account import (
    Account,
    ColumnAccount,
    OpenQuestionsError,
    TableAccount,
    listed,
)
from core.sources.tables.answers import Answers
from core.sources.tables.cells import Cell, Line, Sheet
from core.sources.tables.conventions import Conventions
from core.sources.tables.dates import iso_date
from core.sources.tables.files import SizeLimit
from core.sources.tables.formats import load_sheets
from core.sources.tables.headings import line_roles
from core.sources.tables.notes import notes_on
from core.sources.tables.numbers import plain_numbers
from core.sources.tables.schema import Choices, Schema
from core.sources.tables.selection import (
    choose_tables,
    chosen_sheets,
    example,
    find_column,
    give_roles,
    layout_of,
    settle_repeats,
    with_headings,
)
from core.sources.tables.structure import find_tables
from core.sources.tables.table import Column, Row, Table
from core.sources.tables.unknown_headers import cut_at_unknown_header

_COLUMN, _SKIPPED_SHEETS, _HEADER_ROW = "role of ", "skipped sheets", "header row"


class Reading:
    """The tables that were found in a file, and the account of what becomes of them.

    A caller may change roles, skip lines and ask its own questions, and then calls `finish`.
    """

    def __init__(
        self,
        name: str,
        schema: Schema,
        choices: Choices,
        layout: str,
        answers: Answers,
        sheets: Sequence[Sheet],
        found: Sequence[Table],
    ) -> None:
        self.name, self.schema, self.choices = name, schema, choices
        self._layout, self._answers, self._sheets, self._found = layout, answers, sheets, found
        self.tables = choose_tables(found, schema, choices, answers)
        self._notes: dict[str, None] = {}
        for table in self.tables:
            if left_out := cut_at_unknown_header(table, schema, answers):
                self.note(left_out)
            settle_repeats(table, schema, answers)
        self._conventions = Conventions(self.tables, schema, choices, answers)
        self.ask = answers.ask
        self.decimal_mark = self._conventions.decimal_mark
        self.date_order = self._conventions.date_order
        self._skipped: dict[Table, dict[Line, str]] = {table: {} for table in self.tables}
        self._several_sheets = len({table.sheet for table in self.tables}) > 1
        self._offsets = _offsets(self.tables)

    def note(self, sentence: str) -> None:
        """Add a sentence to the account, once."""
        self._notes[sentence] = None

    def skip(self, table: Table, line: Line, reason: str) -> None:
        """Leave a line out of `rows`. The account gives the reason, such as "a total"."""
        self._skipped[table][line] = reason

    def rows(self, table: Table | None = None) -> list[Row]:
        """Return the rows of one table, or of all.

        Numbers and dates in the schema's `numbers` and `dates` roles are rewritten as 1250.5 and
        2025-04-17. Several columns with one role are joined, a line each.
        """
        if table is None:
            return [row for each in self.tables for row in self.rows(each)]
        readers = [(x, self._reader(table, x)) for x in table.columns if x.role]
        width = max((len(line.cells) for line in table.header), default=0)
        rows = []
        for line in table.lines:
            if line in self._skipped[table]:
                continue
            place = table.place(line, with_sheet=self._several_sheets)
            cells: dict[str, str] = {}
            fault = None
            for column, read in readers:
                text = read(cell := line[column.at])
                earlier = cells.get(column.role)
                cells[column.role] = f"{earlier}\n{text}".strip() if earlier else text
                if cell.kind == "formula":
                    fault = (
                        f"{place} has a formula under “{column.name}” that was never calculated: "
                        "open the file in a spreadsheet and save it."
                    )
            separator = table.source.separator
            if separator and width and any(cell.text for cell in line.cells[width:]):
                fault = (
                    f"{place} has more cells than the header: quote text that holds “{separator}”."
                )
            rows.append(Row(line.number + self._offsets[table], cells, fault, place, line))
        return rows

    def finish(self) -> Account:
        """Return the account, or raise OpenQuestionsError if the user has yet to answer."""
        if (account := self.account()).open_questions:
            raise OpenQuestionsError(account)
        return account

    def account(self) -> Account:
        read = {table.sheet for table in self.tables}
        notes = notes_on(self._sheets, self._found, self.tables, self.choices)
        conventions = self._conventions
        return Account(
            self.name,
            self.schema.kind,
            self._layout,
            tuple(self._table_account(x) for x in self.tables if x.lines or len(self.tables) == 1),
            {
                sheet.name: sheet.name in read
                for sheet in self._sheets
                if sheet.name and sheet.lines
            },
            tuple(
                dict.fromkeys(
                    [*notes, *self._numbering_notes(), *self._skipped_notes(), *self._notes]
                )
            ),
            tuple(self._answers.questions.values()),
            tuple(self.schema.headings),
            has_numbers=bool(conventions.marks),
            has_dates=bool(conventions.orders),
            has_hidden_rows=any(table.source.hidden_rows for table in self.tables),
            to_remember={**self._answers.remembered, **self._answers.to_remember},
        )

    def _reader(self, table: Table, column: Column) -> Callable[[Cell], str]:
        if column.role in self.schema.numbers:
            mark = self.decimal_mark(table, column)
            return cache(lambda cell: plain_numbers(cell, mark))
        if column.role in self.schema.dates:
            order = self.date_order(table, column)
            return cache(lambda cell: iso_date(cell.text, order) or cell.text)
        return lambda cell: cell.text

    def _table_account(self, table: Table) -> TableAccount:
        def account(column: Column) -> ColumnAccount:
            is_hidden = column.at in table.source.hidden_columns and not table.transposed
            notes = [
                column.note,
                self._conventions.notes.get(column),
                "hidden" if is_hidden else "",
            ]
            return ColumnAccount(
                column.name, column.role, example(table, column), ", ".join(filter(None, notes))
            )

        lines = table.lines or table.header
        place = table.place(lines[0], lines[-1], with_sheet=len(self._sheets) > 1)
        rows = len(table.lines) - len(self._skipped[table])
        return TableAccount(place, rows, tuple(map(account, table.columns)))

    def _numbering_notes(self) -> list[str]:
        """Say where to find a row whose number goes on from an earlier table's."""
        return [
            f"{table.place(first, last, with_sheet=self._several_sheets)}: numbered from "
            f"{first.number + offset} in messages and reports."
            for table, offset in self._offsets.items()
            if offset and table.lines
            for first, last in [(table.lines[0], table.lines[-1])]
        ]

    def _skipped_notes(self) -> list[str]:
        places: dict[str, list[str]] = {}
        for table, skipped in self._skipped.items():
            for line, reason in skipped.items():
                places.setdefault(reason, []).append(
                    table.place(line, with_sheet=self._several_sheets)
                )
        return [
            f"{listed(each, 8, '; ')}: {reason.rstrip('.')}." for reason, each in places.items()
        ]


def read_tables(
    data: bytes | str, name: str, schema: Schema, choices: Choices | None = None
) -> Reading:
    """Find the tables of one kind in a CSV, XLSX, XLS or ODS file, or in pasted text.

    `name` is for messages. Raises InputError if the file is unreadable, empty or past a limit.
    """
    choices = choices or Choices()
    limit = SizeLimit(name, schema.max_rows)
    extended = with_headings(schema, choices.columns)
    sheets = load_sheets(data, limit, lambda line: len(line_roles(line, extended)))
    # The layout must not depend on the choices, since it is the key to the remembered ones.
    found = [x for sheet in sheets if not sheet.hidden for x in find_tables(sheet, schema)]
    layout = layout_of(found, schema)
    answers = Answers(choices.answers, choices.recall(layout) if choices.recall else {})
    given, choices = choices, _with_remembered(choices, answers, schema, sheets)
    if (
        choices.columns
        or choices.sheets
        or choices.skip_hidden_rows
        or choices.header_row is not None
    ):
        extended = with_headings(schema, choices.columns)
        found = [
            table
            for sheet in chosen_sheets(sheets, choices, name)
            for table in find_tables(_visible(sheet, choices), extended, choices.header_row)
        ]
    oversized = [sheet for sheet in chosen_sheets(sheets, choices, name) if sheet.fault]
    if not found:
        raise InputError(oversized[0].fault if oversized else f"{name} is empty.")
    for heading in given.columns:
        if not any(find_column(table, heading) for table in found):
            raise InputError(f"{name} has no column headed “{heading}”.")
    for table in found:
        give_roles(table, schema, choices.columns)
    for sheet in oversized:
        if not any(table.header and schema.fits(table.roles) for table in found):
            raise InputError(sheet.fault)
        text = f"{sheet.fault} Should the other sheets be read without it?"
        answers.ask(f"without {sheet.name}", text, {"yes": "Yes, leave it out"}, remember=False)
    reading = Reading(name, schema, choices, layout, answers, sheets, found)
    if sum(len(table.lines) for table in reading.tables) > schema.max_rows:
        raise limit.too_many_rows()
    if choices != given:
        reading.note("The choices made for an earlier file with these headings were applied.")
    return reading


def _with_remembered(
    choices: Choices, answers: Answers, schema: Schema, sheets: Sequence[Sheet]
) -> Choices:
    """Add the remembered sheets, header row and roles to the choices, and note what to remember."""
    earlier, keep = answers.remembered, answers.to_remember
    roles = {key.removeprefix(_COLUMN): x for key, x in earlier.items() if key.startswith(_COLUMN)}
    columns = {
        name: role
        for name, role in roles.items()
        if name not in choices.columns and (not role or role in schema.headings)
    } | dict(choices.columns)
    keep |= {f"{_COLUMN}{name}": role for name, role in columns.items()}
    # The sheets left out are remembered, not those read, so that a new sheet is not missed.
    names, visible = choices.sheets, [sheet.name for sheet in sheets if not sheet.hidden]
    if names:
        wanted = {each.casefold() for each in names}
        keep[_SKIPPED_SHEETS] = json.dumps([x for x in visible if x.casefold() not in wanted])
    elif skipped := set(json.loads(earlier.get(_SKIPPED_SHEETS, "[]"))) & set(visible):
        names = tuple(each for each in visible if each not in skipped)
    header_row = choices.header_row
    if header_row is not None:
        keep[_HEADER_ROW] = str(header_row)
    elif _HEADER_ROW in earlier:
        header_row = int(earlier[_HEADER_ROW])
    return replace(choices, columns=columns, sheets=names, header_row=header_row)


def _visible(sheet: Sheet, choices: Choices) -> Sheet:
    if not choices.skip_hidden_rows:
        return sheet
    return replace(sheet, lines=[x for x in sheet.lines if x.number not in sheet.hidden_rows])


def _offsets(tables: Sequence[Table]) -> Mapping[Table, int]:
    """Return what to add to each table's line numbers to make them unique in the file."""
    offsets, offset, last = {}, 0, 0
    for table in tables:
        if table.lines and table.lines[0].number + offset <= last:
            offset = last
        offsets[table] = offset
        last = table.lines[-1].number + offset if table.lines else last
    return offsets
