"""Settle each column's decimal mark and order of day and month, or ask for them."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import TypeVar, cast

from core.sources.tables.answers import Answers
from core.sources.tables.cells import Cell
from core.sources.tables.dates import Order, order_evidence
from core.sources.tables.numbers import DecimalMark, decimal_evidence, plain_numbers
from core.sources.tables.schema import Choices, Schema
from core.sources.tables.table import Column, Table

Convention = TypeVar("Convention", DecimalMark, Order)
MARK_NAMES: dict[DecimalMark, str] = {".": "point", ",": "comma"}


class Conventions:
    """The user's choice decides first, then the column's cells, then the file's like columns.

    A remembered answer is used only where a question would otherwise be asked.
    """

    def __init__(
        self, tables: Sequence[Table], schema: Schema, choices: Choices, answers: Answers
    ) -> None:
        self._tables, self._schema, self._choices, self._answers = tables, schema, choices, answers
        self.marks: dict[Column, DecimalMark] = {}
        self.orders: dict[Column, Order] = {}
        self.notes: dict[Column, str] = {}  # on the columns where the convention made a difference
        self._marks_in_file = cache(lambda: decimal_evidence(self._cells(schema.numbers))[0])
        self._orders_in_file = cache(lambda: _order_evidence(self._cells(schema.dates))[0])

    def decimal_mark(
        self, table: Table, column: Column, usual: DecimalMark | None = None
    ) -> DecimalMark:
        """Return a column's decimal mark. `usual` applies if the file does not settle it."""
        if column in self.marks:
            return self.marks[column]
        proved, ambiguous = decimal_evidence(table.cells(column))
        mark, key = self._choices.decimal or _only(proved), f"decimal {column.name}"
        if ambiguous and not mark and not proved:
            mark = _only(self._marks_in_file())
            # Programs that write a decimal comma do not separate cells with commas.
            is_plain_csv = table.source.separator == "," and "," not in "".join(ambiguous)
            if not self._marks_in_file():
                mark = usual or ("." if is_plain_csv else None)
        if ambiguous and not mark:
            values = {x: plain_numbers(Cell(ambiguous[0]), x) for x in MARK_NAMES}
            values = {x: f"{float(value):g}" for x, value in values.items()}
            text = (
                f"“{ambiguous[0]}” under “{column.name}” can be read in two ways, as {values['.']} "
                f"or {values[',']}. Which is the decimal mark?"
            )
            options = {name: f"A {name}: it is {values[x]}" for x, name in MARK_NAMES.items()}
            answer = self._answers.ask(key, text, options)
            mark = next((x for x, name in MARK_NAMES.items() if name == answer), None)
        if ambiguous and mark:
            self.notes[column] = f"decimal {MARK_NAMES[mark]}"
            if self._choices.decimal:
                self._answers.to_remember[key] = MARK_NAMES[mark]
        return self.marks.setdefault(column, mark or ".")

    def date_order(self, table: Table, column: Column, usual: Order | None = None) -> Order:
        """Return a column's order. `usual` applies if the file does not settle it."""
        if column in self.orders:
            return self.orders[column]
        proved, ambiguous = _order_evidence(table.cells(column))
        order, key = self._choices.dates or _only(proved), f"dates {column.name}"
        if ambiguous and not order and not proved:
            is_dotted = all("." in date for date in ambiguous)  # nobody writes 04.17.2025
            order = _only(self._orders_in_file()) or usual or ("day-first" if is_dotted else None)
        if not order and (ambiguous or proved):
            cause = (
                "Some dates under “{name}” have the day first and others the month."
                if proved
                else "The date {date} under “{name}” could be day first or month first."
            ).format(name=column.name, date=next(iter(ambiguous), ""))
            options = {"day-first": "Day first", "month-first": "Month first"}
            answer = self._answers.ask(key, f"{cause} Which is it?", options, remember=not proved)
            order = cast("Order | None", answer)
        if ambiguous and order:
            self.notes[column] = order.replace("-", " ")
            if self._choices.dates:
                self._answers.to_remember[key] = order
        return self.orders.setdefault(column, order or "day-first")

    def _cells(self, roles: Collection[str]) -> Iterable[Cell]:
        columns = (
            (x, column) for x in self._tables for column in x.columns if column.role in roles
        )
        return (cell for table, column in columns for cell in table.cells(column))


def _order_evidence(cells: Iterable[Cell]) -> tuple[set[Order], list[str]]:
    return order_evidence(cell.text for cell in dict.fromkeys(cells) if cell.kind == "text")


def _only(found: set[Convention]) -> Convention | None:
    return next(iter(found)) if len(found) == 1 else None
