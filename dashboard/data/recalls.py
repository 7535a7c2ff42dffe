"""A food's recalls, import refusals and press reports, source by source."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.incidents.describe_recalls import recall_caveat, recall_heading
from core.analysis.incidents.recalls import SourceCounts, food_recalls
from core.models.recalls.sources import MARKETS
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.tabs import choose_view

_ALL = "All markets"
_ROWS_SHOWN = 8


def show_recalls(foods: Sequence[str]) -> None:
    """Show each source's counts for these food ids, with a choice of market."""
    market = choose_view("Market", [_ALL, *MARKETS], key="recall_market")
    found = food_recalls(foods, analyst().models, None if market == _ALL else market)
    st.caption(
        "Reported outside RASFF, which is the EU's source. Each source counts its own kind of "
        "event, so they are not added up, and none says how often a sample fails."
    )
    if not found:
        st.write("These sources hold no record of this food. That does not mean safe.")
        return
    tables = [_table(counts) for counts in found]
    for counts, table in zip(found, tables, strict=True):
        st.markdown(f"**{recall_heading(counts)}**")
        st.caption(recall_caveat(counts))
        events = st.column_config.ProgressColumn(
            f"{counts.source.unit.capitalize()}s",
            format="%d",
            max_value=counts.events,
            color="orange",
        )
        st.dataframe(
            table.loc[:, table.ne("").any()].drop(columns=["Source", "Food"]),
            hide_index=True,
            height="content" if len(table) <= _ROWS_SHOWN else 35 * (_ROWS_SHOWN + 1),
            column_config={"Events": events},
            alt=f"{counts.source.name} of {counts.food.name}, by hazard",
        )
    download(pd.concat(tables), "recalls")


def _table(counts: SourceCounts) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Source": counts.source.name,
            "Food": counts.food.name,
            "Hazard": each.hazard.name,
            "Kind": each.kind,
            "Events": each.events,
            "Latest": f"{each.last:%Y-%m}",
            "Origins": "; ".join(f"{origin} {count:,}" for origin, count in each.origins.items()),
            "References": ", ".join(each.references),
        }
        for each in counts.hazards
    )
