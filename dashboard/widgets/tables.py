"""Tables and their downloads."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from core.analysis.spreadsheet import csv_bytes
from dashboard.widgets.text import substance_link

SHARE = st.column_config.NumberColumn(format="percent")  # a `step` would truncate, not round
COUNT = st.column_config.NumberColumn(format="localized")


def download(
    table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "Download CSV"
) -> None:
    """A large table can be given as a function, which is called only on a click."""
    st.download_button(
        label,
        lambda: csv_bytes(table if isinstance(table, pd.DataFrame) else table()),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        icon=":material/download:",
    )


def linked_table(table: pd.DataFrame, column: str = "Substance") -> None:
    """A short table whose substances link to their page. Other cells are read as Markdown."""
    shown = table.assign(**{column: table[column].map(substance_link)})
    for dtype, pattern in ((float, "{:.2f}"), (int, "{:,}")):
        for name in table.select_dtypes(dtype).columns:
            shown[name] = table[name].map(pattern.format)
    st.table(shown, border="horizontal", hide_index=True)
