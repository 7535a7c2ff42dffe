"""Altair charts. Each kind of knowledge has one colour, from Okabe and Ito's safe palette."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

disable_debug_mode()  # a chart is still validated when it is drawn, but not part by part

COLOURS = {
    "Predicted": "#2f8fd6",
    "Declared": "#009e73",
    "Reported": "#e69f00",
    "Regulated": "#d55e00",
    "Monitored": "#cc79a7",
    "Experts": "#7b61c9",
    "Before your results": "#9aa0a6",
}
SERIES = ("#2f8fd6", "#cc79a7", "#d55e00", "#8a8a8a", "#7b61c9", "#56b4e9", "#b8a200", "#009e73")
PHONE = "windowSize()[0] < 640"  # a Vega expression, so the browser decides
LEGEND = alt.Legend(
    orient="top", title=None, labelLimit=220, columns=alt.ExprRef(f"{PHONE} ? 2 : 0")
)
_WRAPS = f"{PHONE} && test(/^(?=.{{21}}).{{1,20}} /, datum.value)"
NAMES = alt.Axis(  # on a phone, a long name takes two lines
    title=None,
    labelExpr=f"{_WRAPS} ? split(replace(datum.value, /^(.{{1,20}}) /, '$1\\n'), '\\n') "
    ": datum.value",
    labelOffset=alt.ExprRef(f"{_WRAPS} ? -5 : 0"),
    labelLineHeight=10,
    labelLimit=alt.ExprRef(f"{PHONE} ? 115 : 240"),
    labelFontSize=alt.ExprRef(f"{PHONE} ? 11 : 13"),
    labelOverlap=False,
)
FRAME = 125  # pixels of a chart's height that its legend and lower axis take
_LETTER = 5.2  # pixels of a label's width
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
    scale = room_for_labels(table["value"], table["label"])
    base = alt.Chart(table).encode(
        x=alt.X("value:Q", title=axis, scale=scale, axis=value_axis(number_format)),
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
    ).properties(height=FRAME + table["name"].nunique() * (10 + 14 * len(series)))


def room_for_labels(ends: Iterable[float], labels: Iterable[str]) -> alt.Scale:
    """The longest scale on which each label fits after its mark, at whatever width it is drawn."""
    marks = [(end, label) for end, label in zip(ends, labels, strict=True) if end > 0]
    top = max([0.01, *(end for end, _ in marks)])
    fits = (f"(width - {10 + _LETTER * len(label):.0f}) * {top / end:.3g}" for end, label in marks)
    longest = f"max(40, min({', '.join(['width', 'width', *fits])}))"
    return alt.Scale(domainMax=top, nice=False, range=[0, alt.ExprRef(longest)])


def value_axis(number_format: str) -> alt.Axis:
    """On a phone the title ends at the right edge, so that it can run on below the names."""
    return alt.Axis(
        format=number_format,
        tickCount=5,
        labelSeparation=6,
        titleX=alt.ExprRef(f"{PHONE} ? width : width / 2"),
        titleAlign=alt.ExprRef(f"{PHONE} ? 'right' : 'center'"),
    )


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
