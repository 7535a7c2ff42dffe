"""The map of areas. It has plain axes, since Plotly's own maps fetch tiles from the internet."""

import html
import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from core.analysis.nutrition.areas import KM_PER_DEGREE, Area
from core.analysis.nutrition.coordinates import distant_points
from core.analysis.nutrition.tables import restaurants_in
from core.analysis.substance.describe_substance import counted
from core.arrays import Floats
from core.sources.tables import shorten
from dashboard.widgets.charts import ink

_SCALE, _SHADES = "Viridis", 32
_COLOUR_BAR = {  # below the map, which needs all of a phone's width
    "title": "Score",
    "orientation": "h",
    "y": -0.02,
    "yanchor": "top",
    "thickness": 12,
    "lenmode": "pixels",
    "len": 320,
    "tickformat": ".2f",
}
_GREY = "#9aa0a6"
_MOST_CORNERS = 20_000  # more would make the browser slow, and could not be seen
_MOST_LABELS = 12
_MOST_DOTS = 200


def area_map(areas: Sequence[Area]) -> go.Figure:
    """Draw each area in the colour of its score: as its outline, or else as a circle.

    A few areas far from all the others lie outside the first view.
    """
    scored = [area for area in areas if area.outlets and area.centre]
    scores = np.array([area.rnd for area in scored], dtype=float)
    centres = np.array([area.centre for area in scored])
    low, high = scores.min() - 0.005, scores.max() + 0.005
    has_outlines = any(area.rings for area in areas)
    outlets = np.array([area.outlets for area in scored])
    widest = max(32 * min((_MOST_LABELS / len(scored)) ** 0.25, 1), 10)  # pixels
    sizes = widest * (0.44 + 0.56 * np.sqrt(outlets / outlets.max()))
    figure = go.Figure([*_outlines(areas, low, high), *_dots(scored)])
    figure.add_scatter(
        x=centres[:, 0],
        y=centres[:, 1],
        mode="markers",
        hovertext=list(map(_hover, scored)),
        hoverinfo="text",
        marker={
            "color": scores,
            "colorscale": _SCALE,
            "cmin": low,
            "cmax": high,
            "size": 1 if has_outlines else sizes,
            "opacity": 1,
            "line": {"color": _GREY, "width": 0 if has_outlines else 1},
            "colorbar": _COLOUR_BAR,
        },
    )
    (west, south), (east, north) = _view(areas, scored)
    stretch = 1 / max(math.cos(math.radians((south + north) / 2)), 0.05)
    labels = [_label(area, has_outlines) for area in scored] if len(scored) <= _MOST_LABELS else []
    km = float(f"{(east - west) / stretch * KM_PER_DEGREE / 4:.1g}")
    ruler = {"x0": west, "x1": west + km / KM_PER_DEGREE * stretch, "y0": south, "y1": south}
    length = {"x": west, "y": south, "text": f"{km:g} km", "xanchor": "left", "yanchor": "top"}
    margin = 0.07 * (north - south)
    return figure.update_layout(
        annotations=[*labels, {**length, "showarrow": False, "font": {"color": ink()}}],
        shapes=[{"type": "line", **ruler, "line": {"color": ink(), "width": 2}}],
        height=540,
        showlegend=False,
        dragmode="pan",
        hoverdistance=40,
        xaxis={"visible": False, "range": [west, east]},
        yaxis={
            "visible": False,
            "range": [south - margin, north],
            "scaleanchor": "x",
            "scaleratio": stretch,
        },
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
    )


def _outlines(areas: Sequence[Area], low: float, high: float) -> list[go.Scatter]:
    """Return one trace for each shade, which is far quicker to draw than one for each area."""
    colours = sample_colorscale(_SCALE, _SHADES)
    stride = sum(len(ring) for area in areas for ring in area.rings) // _MOST_CORNERS + 1
    outlines: dict[str, list[Floats]] = {}
    for area in reversed(areas):  # those with no outlet first, so that they hide none
        colour = "rgba(154, 160, 166, 0.15)"
        if area.rings and area.rnd is not None:
            colour = colours[round((area.rnd - low) / (high - low) * (_SHADES - 1))]
        for ring in area.rings:
            kept = ring[:: min(stride, len(ring) // 12 + 1)]
            outlines.setdefault(colour, []).extend([kept, kept[:1], np.full((1, 2), np.nan)])
    line = {"color": _GREY, "width": 0.7}
    corners = {colour: np.concatenate(rings).T for colour, rings in outlines.items()}
    return [
        go.Scatter(x=x, y=y, mode="lines", fill="toself", fillcolor=c, line=line, hoverinfo="skip")
        for c, (x, y) in corners.items()
    ]


def _dots(areas: Sequence[Area]) -> list[go.Scatter]:
    """Return a trace with a dot for each outlet, if they are few enough to be told apart."""
    located = [outlet for area in areas for outlet in area.members if outlet.point]
    if not 0 < len(located) <= _MOST_DOTS:
        return []
    x, y = np.array([outlet.point for outlet in located]).T
    names = [html.escape(shorten(outlet.restaurant), quote=False) for outlet in located]
    marker = {"size": 7, "color": "white", "line": {"color": "#30343b", "width": 1.5}}
    return [go.Scatter(x=x, y=y, mode="markers", marker=marker, hovertext=names, hoverinfo="text")]


def _view(areas: Sequence[Area], scored: Sequence[Area]) -> Floats:
    """Return the south-west and north-east corners (2, 2) of the first view."""
    points = [outlet.point for area in scored for outlet in area.members if outlet.point]
    distant = distant_points(points)
    near = [x for x in areas if not x.members or any(y.point not in distant for y in x.members)]
    corners = np.concatenate(
        [
            *(ring for area in near for ring in area.rings),
            np.array([point for point in points if point not in distant]).reshape(-1, 2),
        ]
    )
    least, most = corners.min(axis=0), corners.max(axis=0)
    labelled_circles = len(scored) <= _MOST_LABELS and not any(x.rings for x in near)
    margin = max((most - least).max(), 0.005) * (0.25 if labelled_circles else 0.05)
    return np.array([least - margin, most + margin])


def _label(area: Area, has_outline: bool) -> dict[str, object]:
    name = shorten(area.name.partition(": ")[0], 18)  # a grid square goes by its letter and number
    x, y = area.centre or (0, 0)
    return {
        "x": x,
        "y": y,
        "text": f"{html.escape(name, quote=False)}<br>{area.rnd:.2f}",
        "font": {"size": 11, "color": "white"},
        "bgcolor": "#30343b",
        "showarrow": False,
        "yshift": 0 if has_outline else 36,
    }


def _hover(area: Area) -> str:
    name, restaurants = (html.escape(x, quote=False) for x in (area.name, restaurants_in(area)))
    return (
        f"<b>{name}</b><br>score {area.rnd:.2f}<br>{restaurants}<br>"
        f"{counted(area.outlets, 'outlet')}, {area.predicted:,} resting on predictions"
    )
