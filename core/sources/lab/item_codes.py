"""Find the team's item codes in a lab's table, where they stand under any heading."""

from collections.abc import Callable
from dataclasses import replace

from core.sources.lab.analytes import is_common_analyte
from core.sources.lab.headings import read_heading
from core.sources.tables import Table

_SHORTEST = 3  # characters: a counter of rows would match the codes 1, 2 and 3
_FREE_FIELDS = ("", "unused", "sample", "reference")


def find_item_codes(table: Table, is_item_code: Callable[[str], bool]) -> None:
    """Give the role "code" to an unused column, or a line above the table, that holds item codes.

    Labs call it "Client ref", "Your reference" or "Item". More than half of its distinct cells
    must be codes, since a saved list may lack the newest items.
    """

    def is_code(text: str) -> bool:
        return len(text) >= _SHORTEST and is_item_code(text)

    def is_free(heading: str) -> bool:
        read = read_heading(heading)
        return read.field in _FREE_FIELDS and not read.unit and not is_common_analyte(heading)

    if "code" in table.roles or table.stated_above("code"):
        return
    for column in table.columns:
        if column.role in ("", "sample") and not column.chosen and is_free(column.heading):
            texts = {cell.text for cell in table.cells(column)} - {""}
            if 2 * sum(map(is_code, texts)) > len(texts):
                column.use("code", "item codes of a saved list")
                return
    table.properties = [
        replace(each, role="code") if not each.role and is_code(each.value.text) else each
        for each in table.properties
    ]
