"""The number formats that a workbook's conditional formatting gives its cells.

Some labs store the reporting limit in a cell, and show it as "ND" by such a rule.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from core.errors import InputError
from core.sources.tables.cells import Cell, column_position, number_cell

_BLOCK = re.compile(rb"<conditionalFormatting\b.*?</conditionalFormatting>", re.DOTALL)
_RANGE = re.compile(r"([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?")
_NUMBER = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")
_MOST_RULES = 200  # each is tried on every number of the sheet
_OPERATORS: dict[tuple[str, int], Callable[..., bool]] = {
    ("lessThan", 1): operator.lt,
    ("lessThanOrEqual", 1): operator.le,
    ("equal", 1): operator.eq,
    ("notEqual", 1): operator.ne,
    ("greaterThanOrEqual", 1): operator.ge,
    ("greaterThan", 1): operator.gt,
    ("between", 2): lambda value, low, high: low <= value <= high,
    ("notBetween", 2): lambda value, low, high: not low <= value <= high,
}


@dataclass(frozen=True, slots=True)
class FormatRule:
    rows: range  # from 1
    columns: range  # from 0
    number_format: str
    test: Callable[..., bool] | None  # None for a formula, which is not evaluated
    operands: tuple[float, ...]


def format_rules(sheet: bytes, styles: Element) -> list[FormatRule]:
    """The rules in a sheet's XML that set a number format, in order of priority."""
    formats = {
        str(at): code
        for at, style in enumerate(styles.iterfind("{*}dxfs/{*}dxf"))
        for each in style.iterfind("{*}numFmt")
        if (code := each.get("formatCode"))
    }
    blocks = (fromstring(each[0]) for each in _BLOCK.finditer(sheet)) if formats else ()
    found = [
        (int(rule.get("priority", 0)), each)
        for block in blocks
        for rule in block.iterfind("cfRule")
        if (code := formats.get(rule.get("dxfId", "")))
        for each in _rules(rule, block.get("sqref", ""), code)
    ]
    if len(found) > _MOST_RULES:
        raise InputError(
            f"A sheet has more than the limit of {_MOST_RULES} conditional number formats: save it "
            "as CSV, which keeps what its cells show."
        )
    return [rule for _, rule in sorted(found, key=lambda pair: pair[0])]


def as_shown(cell: Cell, value: float, row: int, column: int, rules: Sequence[FormatRule]) -> Cell:
    """The cell under the first rule that applies. If a formula decides, it holds both displays."""
    for rule in (each for each in rules if row in each.rows and column in each.columns):
        shown = number_cell(value, rule.number_format)
        if rule.test and rule.test(value, *rule.operands):
            return shown
        if not rule.test and shown != cell:
            return Cell(f"{cell.text} or {shown.text}, by a conditional format")
    return cell


def _rules(rule: Element, ranges: str, code: str) -> Iterator[FormatRule]:
    texts = [each.text or "" for each in rule.iterfind("formula")]
    is_plain = rule.get("type") == "cellIs" and all(map(_NUMBER.fullmatch, texts))
    test = _OPERATORS.get((rule.get("operator", ""), len(texts))) if is_plain else None
    for left, top, right, bottom in _RANGE.findall(ranges.replace("$", "")):
        rows = range(int(top), int(bottom or top) + 1)
        columns = range(column_position(left), column_position(right or left) + 1)
        yield FormatRule(rows, columns, code, test, tuple(map(float, texts)) if test else ())
