"""The map of substances, as an ECharts option. A filter dims points and never moves them.

ECharts draws it on a plain canvas that is kept between clicks. Plotly needs WebGL for this many
points, and Streamlit would set that up again on every click.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import pandas as pd

from core.analysis.substance.landscape import UNDECLARED, Placement
from core.models.atlas.model import ADULTERANT
from dashboard.widgets.charts import COLOURS, ink

Option = dict[str, Any]

_GREY = "#9aa0a6"
_FIXED = {
    "declared only": COLOURS["Declared"],
    "reported only": COLOURS["Reported"],
    "declared and reported": "#7b61c9",
    ADULTERANT: COLOURS["Reported"],
    **dict.fromkeys(["no record", UNDECLARED, "other"], _GREY),
}
# No palette keeps a dozen colours apart for every reader, so the shapes differ too. The two
# lengths share no factor, so that no pair of them repeats.
_PALETTE = (
    *("#2f8fd6", "#cc79a7", "#009e73", "#d55e00", "#7b61c9", "#56c4e9", "#a89a00"),
    *("#8c564b", "#ffa08a", "#c2185b", "#7ac943", "#3f51e0", "#e040fb"),
)
_SHAPES = ("circle", "diamond", "rect", "triangle")
_HOVER = "<b>{@substance}</b><br>labels declaring it: {@declared}<br>incidents: {@reported}"


def map_chart(
    points: pd.DataFrame, colour_by: str, lit: "pd.Series[bool]", mark: tuple[str, Placement] | None
) -> Option:
    """The pointer meets only an unseen layer of every row, so a click outlasts a recolouring."""
    places = points[["x", "y"]]
    groups = list(_groups(places, points[colour_by], lit))
    targets = points[["x", "y", "substance", "declared", "reported"]]
    # Dimmed rows go beyond the edge: one missing value would put the whole layer out of reach.
    targets["x"] = targets["x"].where(lit, 2 * places["x"].min() - places["x"].max())
    layers = [(places[~lit], {"color": _GREY, "itemStyle": {"opacity": 0.15}}), *groups]
    # A large series is drawn as one shape, twice as fast; an empty one cannot be.
    dots = {"type": "scatter", "large": True, "largeThreshold": 1, "progressive": 0}
    series = [
        {**dots, **style, "datasetIndex": at, "symbolSize": 5, "silent": True}
        for at, (_, style) in enumerate(layers)
    ]
    series.append(
        {
            **dots,
            "datasetIndex": len(layers),
            "itemStyle": {"opacity": 0},
            "symbolSize": 7,
            "selectedMode": "single",
            "markPoint": _label(*mark) if mark else {},
        }
    )
    return {
        "animation": False,
        "dataset": [
            *({"source": rows} for rows, _ in layers),
            {"source": targets},
        ],
        "series": series,
        "xAxis": _axis(points["x"]),
        "yAxis": _axis(points["y"]),
        "grid": {"left": 0, "right": 0, "top": 30},
        "media": [
            {"query": {"maxWidth": 700}, "option": {"grid": {"bottom": 160}}},
            {"option": {"grid": {"bottom": 80}}},
        ],
        "legend": {
            "data": [style["name"] for _, style in groups],
            "selectedMode": False,
            "itemWidth": 12,
            "itemHeight": 12,
            "itemGap": 10,
            "bottom": 0,
        },
        "tooltip": {"formatter": _HOVER, "confine": True},
        "dataZoom": [
            {"type": "inside", axis: 0, "filterMode": "none"}
            for axis in ("xAxisIndex", "yAxisIndex")
        ],
        "brush": {"xAxisIndex": 0, "seriesIndex": [], "toolbox": ["polygon", "clear"]},
        "toolbox": {"left": 0, "top": 0},
    }


def _groups(
    places: pd.DataFrame, names: "pd.Series[str]", lit: "pd.Series[bool]"
) -> Iterator[tuple[pd.DataFrame, Option]]:
    styles = zip(cycle(_PALETTE), cycle(_SHAPES))
    for name in sorted(names.unique()):
        colour, shape = (_FIXED[name], "circle") if name in _FIXED else next(styles)
        yield places[lit & (names == name)], {"name": name, "color": colour, "symbol": shape}


def _axis(values: "pd.Series[float]") -> Option:
    margin = 0.03 * (values.max() - values.min())
    return {"show": False, "min": values.min() - margin, "max": values.max() + margin}


def _label(name: str, placement: Placement) -> Option:
    return {
        # A value is drawn as it is, where a formatter would read braces in a user's words.
        "data": [{"value": name, "coord": [placement.x, placement.y]}],
        "silent": True,
        "symbol": "circle",
        "symbolSize": 14,
        "itemStyle": {"color": "transparent", "borderColor": ink(), "borderWidth": 3},
        "label": {
            "position": "top",
            "fontSize": 14,
            "color": "white",
            "backgroundColor": "#30343b",
            "padding": 5,
        },
    }
