"""Tables and their downloads."""

import pandas as pd
import streamlit as st

from core.analysis.spreadsheet import csv_bytes
from dashboard.text import substance_link

SHARE = st.column_config.NumberColumn(format="percent", step=0.001)
COUNT = st.column_config.NumberColumn(format="localized")


def download(table: pd.DataFrame, name: str, label: str = "Download CSV") -> None:
    st.download_button(
        label,
        lambda: csv_bytes(table),
        f"{name}.csv",
        "text/csv",
        key=f"download-{name}",
        on_click="ignore",
        icon=":material/download:",
    )


def linked_table(table: pd.DataFrame, column: str = "Substance") -> None:
    """A short table whose substances link to their page. Other cells are read as Markdown."""
    decimals = {name: table[name].map("{:.2f}".format) for name in table.select_dtypes("float")}
    counts = {name: table[name].map("{:,}".format) for name in table.select_dtypes("integer")}
    st.table(
        table.assign(**decimals, **counts).assign(**{column: table[column].map(substance_link)}),
        border="horizontal",
        hide_index=True,
    )
