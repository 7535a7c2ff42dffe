"""Tables that are safe to open in a spreadsheet."""

import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_bytes(table: pd.DataFrame) -> bytes:
    """With a byte-order mark for Excel, and an apostrophe before text that it would run."""
    return table.map(_as_text).rename(columns=_as_text).to_csv(index=False).encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
