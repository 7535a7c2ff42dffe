"""The map of areas, on plain axes in kilometres, so that no tile is fetched from the internet."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from core.analysis.nutrition.areas import KM_PER_DEGREE, Area
from core.analysis.nutrition.coordinates import distant_points
from core.analysis.nutrition.tables import restaurants_in
from core.arrays import Floats
from core.sources.tables import shorten
from core.wording import counted
from dashboard.widgets.charts import Spec, category, ink, quantity

_GREY, _DARK = "#9aa0a6", "#30343b"
_MOST_CORNERS = 20_000  # more would make the browser slow, and could not be seen
_MOST_LABELS = 12
_MOST_DOTS = 200
_TEXTS = ("part", "name", "label", "restaurants", "basis")


def area_map(areas: Sequence[Area]) -> tuple[pd.DataFrame, Spec]:
    """Return the table and the chart that colour each area by its score, as an outline or a circle.

    A few areas far from all the others lie outside the first view.
    """
    scored = [area for area in areas if area.outlets and area.centre]
    table = pd.concat([_centres(scored), *_outlines(areas), _dots(scored)], ignore_index=True)
    least, most = _view(areas, scored)
    middle = (least + most) / 2
    km = KM_PER_DEGREE * np.array([max(math.cos(math.radians(middle[1])), 0.05), 1])
    table[["x", "y"]] = (table[["x", "y"]].to_numpy(float) - middle) * km
    wide, tall = (most - least) * km
    reach = f"max({wide:.6g} / width, {tall:.6g} / height) / 2"  # the same scale on both axes
    x, y = (
        {"domain": {"expr": f"[-{side} * {reach}, {side} * {reach}]"}, "nice": False}
        for side in ("width", "height")
    )
    ruler = {"title": "Kilometres from the centre", "grid": False, "tickCount": 5}
    spec = {
        "height": 580,
        "encoding": {
            "x": quantity("x", scale=x, axis=ruler),
            "y": quantity("y", scale=y, axis=None),
        },
        "layer": _layers(scored, has_outlines=any(area.rings for area in areas)),
    }
    return table.astype(dict.fromkeys(_TEXTS, "category")), spec


def _layers(scored: Sequence[Area], *, has_outlines: bool) -> list[Spec]:
    scores = [area.rnd or 0 for area in scored]
    scale = {"scheme": "viridis", "domain": [min(scores) - 0.005, max(scores) + 0.005]}
    legend = {"title": "Score", "orient": "top", "format": ".2f", "gradientOpacity": 1}
    tooltip = [
        category("name", title="Area"),
        quantity("score", title="Score", format=".2f"),
        category("restaurants", title="Restaurants"),
        category("basis", title="From"),
    ]
    fill = {"fill": quantity("score", scale=scale, legend=legend)}
    outline = {"type": "line", "interpolate": "linear-closed", "stroke": _GREY, "strokeWidth": 0.7}
    ring = {"detail": category("ring"), "order": quantity("corner")}
    # An outline takes no tooltip, so its circle stays, unseen, to give it one.
    circle = {"type": "point", "stroke": _GREY, "opacity": 0.001 if has_outlines else 1}
    dot = {"type": "point", "size": 40, "fill": "white", "stroke": _DARK, "opacity": 1}
    zoom = {"params": [{"name": "zoom", "select": "interval", "bind": "scales"}]}
    size = quantity("size", scale=None)
    layers = [
        _layer("empty", outline | {"fill": _GREY, "fillOpacity": 0.15}, ring),
        _layer("outline", outline, ring | fill),
        _layer("centre", circle, fill | {"size": size, "tooltip": tooltip}) | zoom,
        _layer("outlet", dot, {"tooltip": category("name")}),
    ]
    if len(scored) > _MOST_LABELS:
        return layers
    # Light letters over a dark halo can be read on any colour.
    halo = {"stroke": _DARK, "strokeWidth": 4, "strokeJoin": "round", "dy": -12}
    styles: list[Spec] = (
        [halo, {"fill": "white", "dy": -12}] if has_outlines else [{"fill": ink(), "dy": -38}]
    )
    label = {"text": category("label"), "tooltip": tooltip}
    text = {"type": "text", "lineBreak": "\n"}
    return layers + [_layer("centre", text | style, label) for style in styles]


def _layer(part: str, mark: Spec, encoding: Spec) -> Spec:
    chosen = {"filter": {"field": "part", "equal": part}}
    return {"transform": [chosen], "mark": mark | {"clip": True}, "encoding": encoding}


def _centres(scored: Sequence[Area]) -> pd.DataFrame:
    outlets = np.array([area.outlets for area in scored])
    widest = max(32 * min((_MOST_LABELS / len(scored)) ** 0.25, 1), 10)  # pixels
    # A grid square goes by its letter and number.
    labels = [f"{shorten(x.name.partition(': ')[0], 18)}\n{x.rnd:.2f}" for x in scored]
    return pd.DataFrame(map(_facts, scored)).assign(
        part="centre",
        label=labels,
        size=(widest * (0.44 + 0.56 * np.sqrt(outlets / outlets.max()))) ** 2,
        **dict(zip("xy", np.array([area.centre for area in scored]).T, strict=True)),
    )


def _outlines(areas: Sequence[Area]) -> list[pd.DataFrame]:
    """Return a table with a row for each corner that is drawn, or none if no area has any."""
    rings = [(area, ring) for area in areas for ring in area.rings]
    if not rings:
        return []
    stride = sum(len(ring) for _, ring in rings) // _MOST_CORNERS + 1
    kept = [ring[:: min(stride, len(ring) // 12 + 1)] for _, ring in rings]
    facts = pd.DataFrame(
        _facts(area) | {"part": "outline" if area.outlets else "empty"} for area, _ in rings
    )
    numbers = np.repeat(np.arange(len(rings)), list(map(len, kept)))
    x, y = np.concatenate(kept).T
    return [facts.iloc[numbers].assign(ring=numbers, corner=np.arange(len(x)), x=x, y=y)]


def _dots(areas: Sequence[Area]) -> pd.DataFrame:
    """Return a row for each outlet, if they are few enough to be told apart."""
    rows = [
        ("outlet", shorten(outlet.restaurant), *outlet.point)
        for area in areas
        for outlet in area.members
        if outlet.point
    ]
    return pd.DataFrame(rows if len(rows) <= _MOST_DOTS else [], columns=["part", "name", "x", "y"])


def _facts(area: Area) -> dict[str, object]:
    return {
        "name": area.name,
        "score": area.rnd,
        "restaurants": restaurants_in(area),
        "basis": f"{counted(area.outlets, 'outlet')}, {area.predicted:,} resting on predictions",
    }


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
