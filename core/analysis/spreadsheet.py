"""Tables that are safe to open in a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Cell = str | int | float | None


@dataclass(frozen=True, slots=True)
class ReportTable:
    """A table that a page, a workbook and a printed report can each lay out."""

    title: str
    columns: Mapping[str, int]  # heading -> width in characters
    rows: Sequence[Sequence[Cell]]


def csv_bytes(table: "pd.DataFrame") -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before text that it would run."""
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False).encode("utf-8-sig")


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # The CSV writer does not quote a lone carriage return, which would start a new row.
    text = re.sub("\r(?!\n)", "\n", cell) if "\r" in cell else cell
    return f"'{text}" if cell.startswith(_FORMULA_STARTS) else text
