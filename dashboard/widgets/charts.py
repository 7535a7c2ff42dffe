"""The charts that many pages share, and the style of all the others.

Each kind of knowledge has one colour, from Okabe and Ito's safe palette. The shared charts are
written as plain Vega-Lite, since Altair takes longer to build and validate one than the rest of
a click takes. A test validates them instead. The styles can be passed to Altair as they are.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st
from altair.utils.schemapi import disable_debug_mode

disable_debug_mode()  # a chart is still validated when it is drawn, but not part by part

Spec = dict[str, Any]  # a part of a Vega-Lite specification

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
LEGEND: Spec = {
    "orient": "top",
    "title": None,
    "labelLimit": 220,
    "columns": {"expr": f"{PHONE} ? 2 : 0"},
}
_WRAPS = f"{PHONE} && test(/^(?=.{{21}}).{{1,20}} /, datum.value)"
NAMES: Spec = {  # an axis on which a long name takes two lines on a phone
    "title": None,
    "labelExpr": f"{_WRAPS} ? split(replace(datum.value, /^(.{{1,20}}) /, '$1\\n'), '\\n') "
    ": datum.value",
    "labelOffset": {"expr": f"{_WRAPS} ? -5 : 0"},
    "labelLineHeight": 10,
    "labelLimit": {"expr": f"{PHONE} ? 115 : 240"},
    "labelFontSize": {"expr": f"{PHONE} ? 11 : 13"},
    "labelOverlap": False,
}
FRAME = 125  # pixels of a chart's height that its legend and lower axis take
_LETTER = 5.2  # pixels of a label's width
Layers = alt.LayerChart | alt.FacetChart  # what alt.layer returns


@dataclass(frozen=True, slots=True)
class Bar:
    name: str
    series: str
    value: float
    label: str


def show_bars(bars: Sequence[Bar], axis: str, number_format: str = "%", *, alt: str) -> None:
    """Draw horizontal bars in the order given, one for each series beside each name.

    `axis` is the title of the values, `number_format` is their d3 format, and `alt` describes the
    chart to a screen reader.
    """
    names = list(dict.fromkeys(bar.name for bar in bars))
    series = list(dict.fromkeys(bar.series for bar in bars))
    scale = room_for_labels((bar.value for bar in bars), (bar.label for bar in bars))
    spec = {
        "height": FRAME + len(names) * (10 + 14 * len(series)),
        "encoding": {
            "x": quantity("value", title=axis, scale=scale, axis=value_axis(number_format)),
            "y": category("name", sort=names, axis=NAMES),
            "yOffset": category("series", sort=series),
            "tooltip": [
                category("name", title="Name"),
                category("series", title="Kind"),
                category("label", title="Value"),
            ],
        },
        "layer": [
            {"mark": {"type": "bar", "cornerRadiusEnd": 2}, "encoding": series_colours(series)},
            {"mark": label_mark(4), "encoding": {"text": category("label")}},
        ],
    }
    show_chart(pd.DataFrame(bars), spec, alt=alt)


def show_years(table: pd.DataFrame) -> None:
    """Draw incidents by year, from a table with the columns year, source and incidents."""
    years = list(range(table["year"].min(), table["year"].max() + 1))
    sources = {
        "domain": ["notifications", "fraud literature"],
        "range": [COLOURS["Reported"], "#9a6400"],
    }
    axis = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 8}
    encoding = {
        "x": category("year", title=None, scale={"domain": years}, axis=axis),
        "y": quantity(
            "incidents", title="Reported incidents", axis={"tickMinStep": 1, "format": "d"}
        ),
        "color": category("source", legend=dict(LEGEND), scale=sources),  # Streamlit edits it
        "tooltip": [category("year"), category("source"), quantity("incidents")],
    }
    show_chart(table, {"height": 300, "mark": "bar", "encoding": encoding}, alt="Incidents by year")


def show_chart(table: pd.DataFrame, spec: Spec, *, alt: str) -> None:
    """Draw a Vega-Lite specification over `table`."""
    # Streamlit first lays a chart out empty if its data has no name.
    st.vega_lite_chart(spec | {"data": {"name": "rows"}, "datasets": {"rows": table}}, alt=alt)


def category(column: str, **options: object) -> Spec:
    """Return the encoding of a column of names."""
    return {"field": column, "type": "nominal", **options}


def quantity(column: str, **options: object) -> Spec:
    """Return the encoding of a column of numbers."""
    return {"field": column, "type": "quantitative", **options}


def series_colours(series: Sequence[str]) -> Spec:
    """Return the encoding that colours marks by the column `series`, which holds these names."""
    colours = [COLOURS.get(name, SERIES[at % len(SERIES)]) for at, name in enumerate(series)]
    scale = {"domain": list(series), "range": colours}
    return {"color": category("series", legend=LEGEND, scale=scale)}


def label_mark(gap: int) -> Spec:
    """Return the mark for a label that starts `gap` pixels after its value."""
    return {"type": "text", "align": "left", "dx": gap, "fontSize": 11, "color": ink()}


def room_for_labels(ends: Iterable[float], labels: Iterable[str]) -> Spec:
    """The longest scale on which each label fits after its mark, at whatever width it is drawn."""
    marks = [(end, label) for end, label in zip(ends, labels, strict=True) if end > 0]
    top = max([0.01, *(end for end, _ in marks)])
    fits = (f"(width - {10 + _LETTER * len(label):.0f}) * {top / end:.3g}" for end, label in marks)
    longest = f"max(40, min({', '.join(['width', 'width', *fits])}))"
    return {"domainMax": top, "nice": False, "range": [0, {"expr": longest}]}


def value_axis(number_format: str) -> Spec:
    """On a phone the title ends at the right edge, so that it can run on below the names."""
    return {
        "format": number_format,
        "tickCount": 5,
        "labelSeparation": 6,
        "titleX": {"expr": f"{PHONE} ? width : width / 2"},
        "titleAlign": {"expr": f"{PHONE} ? 'right' : 'center'"},
    }


def ink() -> str:
    """Text marks do not follow the theme by themselves."""
    return "#c9ccd1" if st.context.theme.type == "dark" else "#555a64"
