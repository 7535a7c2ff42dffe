"""The Data page's sources, and its search of imported incidents."""

from collections.abc import Sequence
from pathlib import Path

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.incidents.browsing import ImportedRecord, browse, incidents_by_year
from core.wording import counted
from dashboard.session import analyst
from dashboard.widgets.charts import COLOURS, LEGEND
from dashboard.widgets.tables import download

MOST_SHOWN = 1_000
FIRST_YEAR = 2000  # the few earlier incidents would fill most of the axis


def sources() -> None:
    table = pd.DataFrame(incidents_by_year(analyst().models, analyst().shipped))
    colours = {"Shipped": COLOURS["Reported"], "Imported": "#9a6400"}
    years = list(range(FIRST_YEAR, table["year"].max() + 1))
    chart = (
        alt.Chart(table[table["year"] >= FIRST_YEAR], height=260)
        .mark_bar()
        .encode(
            x=alt.X("year:O", title=None)
            .scale(domain=years)
            .axis(labelAngle=0, labelOverlap=True, labelSeparation=8),
            y=alt.Y("incidents:Q", title="Reported hazards in food"),
            color=alt.Color("source:N", legend=LEGEND).scale(
                domain=list(colours), range=list(colours.values())
            ),
            tooltip=["year", "source", alt.Tooltip("incidents", title="hazards")],
        )
    )
    st.altair_chart(chart, alt="Reported hazards by year, shipped and imported")
    st.caption(
        "An incident counts once for each of its hazards. Coverage differs by year, so this is not "
        "a trend: before mid-2012 the data holds no pesticide, mycotoxin or pathogen notifications."
    )
    credited = pd.read_csv(Path(__file__).with_name("data_sources.csv"))
    for kind, group in credited.groupby("Kind", sort=False):
        st.subheader(str(kind), anchor=False)
        lines = group["Source"] + ": " + group["Used for"] + ". :gray[" + group["Licence"] + ".]"
        st.markdown("\n".join("- " + lines))


def browsing() -> None:
    search = st.text_input(
        "Search imported incidents",
        key="search",
        bind="query-params",
        placeholder="A hazard, food, country or reference",
        icon=":material/search:",
    )
    found = browse(search, analyst().shipped, analyst().incidents)
    if not found:
        st.write(
            "No imported incident has all of these words. That does not mean safe."
            if search
            else "Nothing is imported yet. The shipped counts hold no single records to show."
        )
        return
    in_answers = sum(not each.not_counted for each in found)
    st.write(f"{counted(len(found), 'reported incident')}, {in_answers:,} counted in answers.")
    show_evidence(found)
    download(_table(found), "incidents")


def show_evidence(found: Sequence[ImportedRecord]) -> None:
    st.dataframe(
        _table(found[:MOST_SHOWN]),
        hide_index=True,
        column_config={"Hazards": st.column_config.TextColumn(width="medium")},
        alt="Incidents, and how each is understood",
    )
    if len(found) > MOST_SHOWN:
        st.caption(f"The first {MOST_SHOWN:,} are shown.")


def _table(found: Sequence[ImportedRecord]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Date": each.date.isoformat(),
            "Source": each.source,
            "Reference": each.reference,
            "Hazards": "; ".join(each.hazards),
            "Food": each.food,
            "Origin": "; ".join(each.origins),
            "Counted": f"no: {each.not_counted}" if each.not_counted else "yes",
            "As written": each.wording,
        }
        for each in found
    )
