"""Scores with their ranges, and the map of areas, which needs no tiles."""

import html
import math
from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from core.analysis.nutrition.areas import Area
from core.analysis.substance.describe_substance import counted
from core.sources.tables import shorten
from dashboard.widgets.charts import COLOURS, NAMES, PHONE, Layers, ink

COMPARISON = "Predicted, to compare"
_KINDS = {
    "Predicted": COLOURS["Predicted"],
    "Computed": COLOURS["Declared"],
    "Partly computed": "#7b61c9",
    COMPARISON: "#9aa0a6",
}
_SCALE, _SHADES = "Viridis", 32
_MOST_CORNERS = 60_000  # more would make the browser slow, and could not be seen
_MOST_LABELS = 12


@dataclass(frozen=True, slots=True)
class Range:
    name: str
    kind: str
    score: float
    low: float
    high: float


def range_chart(ranges: Sequence[Range], axis: str) -> Layers:
    table = pd.DataFrame(ranges)
    kinds = {kind: colour for kind, colour in _KINDS.items() if kind in set(table["kind"])}
    legend = alt.Legend(orient="top", title=None, columns=alt.ExprRef(f"{PHONE} ? 2 : 3"))
    colour = alt.Color("kind:N", legend=legend).scale(
        domain=list(kinds), range=list(kinds.values())
    )
    base = alt.Chart(table).encode(
        y=alt.Y("name:N", sort=list(table["name"]), axis=NAMES),
        tooltip=[
            "name:N",
            "kind:N",
            *(alt.Tooltip(f"{field}:Q", format=".2f") for field in ("score", "low", "high")),
        ],
    )
    score = alt.X("score:Q", title=axis).axis(tickCount=5)
    return alt.layer(
        base.mark_circle(size=130, opacity=1).encode(x=score, color=colour),
        base.mark_rule(strokeWidth=3, opacity=0.5).encode(x="low:Q", x2="high:Q", color=colour),
        base.mark_text(dy=-13, fontSize=11, color=ink()).encode(
            x=score, text=alt.Text("score:Q", format=".2f")
        ),
    ).properties(height=130 + 36 * len(table))


def area_map(areas: Sequence[Area]) -> go.Figure:
    """Draw the areas on plain axes, since Plotly's own maps fetch tiles from the internet."""
    scored = [(area, area.rnd, area.centre) for area in areas if area.outlets and area.centre]
    scores = np.array([score for _, score, _ in scored], dtype=float)
    low, high = scores.min() - 0.005, scores.max() + 0.005
    colours = sample_colorscale(_SCALE, _SHADES)
    stride = sum(len(ring) for area in areas for ring in area.rings) // _MOST_CORNERS + 1
    outlines: dict[str, list[list[float]]] = {}
    for area in reversed(areas):  # those with no outlet first, so that they hide none
        colour = "rgba(154, 160, 166, 0.15)"
        if area.rnd is not None:
            colour = colours[round((area.rnd - low) / (high - low) * (_SHADES - 1))]
        for ring in area.rings:
            kept = ring[:: min(stride, len(ring) // 12 + 1)].round(5).tolist()
            outlines.setdefault(colour, []).extend([*kept, kept[0], [math.nan, math.nan]])

    figure = go.Figure()
    for colour, corners in outlines.items():
        x, y = np.array(corners).T
        line = {"color": "#9aa0a6", "width": 0.7}
        figure.add_scatter(
            x=x, y=y, mode="lines", fill="toself", fillcolor=colour, line=line, hoverinfo="skip"
        )
    x, y = np.array([centre for _, _, centre in scored]).T
    outlets = np.array([area.outlets for area, _, _ in scored])
    figure.add_scatter(
        x=x,
        y=y,
        mode="markers",
        hovertext=[_hover(area) for area, _, _ in scored],
        hoverinfo="text",
        marker={
            "color": scores,
            "colorscale": _SCALE,
            "cmin": low,
            "cmax": high,
            "size": 4 if outlines else 10 + 18 * np.sqrt(outlets / outlets.max()),
            "opacity": 1,
            "line": {"color": "#9aa0a6", "width": 0 if outlines else 1},
            "colorbar": {"title": "Score", "thickness": 12, "len": 0.7, "tickformat": ".2f"},
        },
    )
    if len(scored) <= _MOST_LABELS:
        for (area, score, _), at_x, at_y in zip(scored, x, y, strict=True):
            label = shorten(area.name.partition(": ")[0], 18)  # a grid square goes by its letter
            figure.add_annotation(
                x=at_x,
                y=at_y,
                text=f"{html.escape(label, quote=False)}<br>{score:.2f}",
                font={"size": 11, "color": "white"},
                bgcolor="#30343b",
                showarrow=False,
                yshift=0 if outlines else 34,
            )
    stretch = 1 / max(math.cos(math.radians(y.mean())), 0.05)
    return figure.update_layout(
        height=480,
        showlegend=False,
        dragmode="pan",
        hoverdistance=40,
        xaxis={"visible": False},
        yaxis={"visible": False, "scaleanchor": "x", "scaleratio": stretch},
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
    )


def _hover(area: Area) -> str:
    return (
        f"<b>{html.escape(area.name, quote=False)}</b><br>score {area.rnd:.2f}<br>"
        f"{counted(area.outlets, 'outlet')}, {area.predicted:,} resting on predictions"
    )
