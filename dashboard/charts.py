"""Altair charts. Each kind of knowledge has one colour, from Okabe and Ito's safe palette."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd
import streamlit as st

COLOURS = {
    "Predicted": "#2f8fd6",
    "Declared": "#009e73",
    "Reported": "#e69f00",
    "Experts": "#7b61c9",
    "Before your results": "#9aa0a6",
}
SERIES = ("#2f8fd6", "#cc79a7", "#d55e00", "#8a8a8a", "#7b61c9", "#56b4e9", "#b8a200", "#009e73")
LEGEND = alt.Legend(orient="top", title=None, labelLimit=220)
NAMES = alt.Axis(labelLimit=240, title=None, labelFontSize=13)
Layers = alt.LayerChart | alt.FacetChart  # what alt.layer returns


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    series: str
    value: float
    label: str


def bar_chart(bars: Sequence[Bar], axis: str, number_format: str = "%") -> Layers:
    """Horizontal bars in the order given, one for each series beside each name."""
    table = pd.DataFrame(bars)
    series = list(table["series"].unique())
    colours = [COLOURS.get(name, SERIES[at % len(SERIES)]) for at, name in enumerate(series)]
    room_for_labels = alt.Scale(domainMax=1.25 * max(table["value"].max(), 0.01), nice=False)
    base = alt.Chart(table).encode(
        x=alt.X("value:Q", title=axis, scale=room_for_labels).axis(
            format=number_format, tickCount=5
        ),
        y=alt.Y("name:N", sort=list(table["name"].unique()), axis=NAMES),
        yOffset=alt.YOffset("series:N", sort=series),
        tooltip=[
            alt.Tooltip("name:N", title="Name"),
            alt.Tooltip("series:N", title="Kind"),
            alt.Tooltip("label:N", title="Value"),
        ],
    )
    colour = alt.Color("series:N", legend=LEGEND).scale(domain=series, range=colours)
    return alt.layer(
        base.mark_bar(cornerRadiusEnd=2).encode(color=colour),
        base.mark_text(align="left", dx=4, fontSize=11, color=ink()).encode(text="label:N"),
    ).properties(height=100 + table["name"].nunique() * (10 + 14 * len(series)))


def year_chart(table: pd.DataFrame) -> alt.Chart:
    """Columns year, source and incidents."""
    years = list(range(table["year"].min(), table["year"].max() + 1))
    colour = alt.Color("source:N", legend=LEGEND).scale(
        domain=["notifications", "fraud literature"], range=[COLOURS["Reported"], "#9a6400"]
    )
    return (
        alt.Chart(table, height=300)
        .mark_bar()
        .encode(
            x=alt.X("year:O", title=None)
            .scale(domain=years)
            .axis(labelAngle=0, labelOverlap=True, labelSeparation=8),
            y=alt.Y("incidents:Q", title="Reported incidents").axis(tickMinStep=1, format="d"),
            color=colour,
            tooltip=["year", "source", "incidents"],
        )
    )


def ink() -> str:
    """Text marks do not follow the theme by themselves."""
    return "#c9ccd1" if st.context.theme.type == "dark" else "#555a64"
