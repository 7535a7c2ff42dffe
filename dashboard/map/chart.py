"""The map of substances, drawn by canvas.js. A filter dims points and never moves them.

It is a component of our own because Streamlit's charts lose their zoom whenever their data
changes, and cannot choose their labels by the zoom.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from core.analysis.map.regions import MapRegion
from core.analysis.substance.landscape import NO_RECORD, UNDECLARED, Placement
from core.arrays import Bools
from core.models.atlas.model import ADULTERANT
from core.wording import percent
from dashboard.widgets.charts import COLOURS

_SOURCES = {
    kind: Path(__file__).with_name(f"canvas.{kind}").read_text(encoding="utf-8")
    for kind in ("html", "css", "js")
}
_KEY = "substance-map"
_GREY = "#9aa0a6"
_FIXED = {
    "declared only": COLOURS["Declared"],
    "reported only": COLOURS["Reported"],
    "declared and reported": "#7b61c9",
    ADULTERANT: COLOURS["Reported"],
    NO_RECORD: "#cdbd9c",
    **dict.fromkeys([UNDECLARED, "other"], _GREY),
}
# No palette keeps a dozen colours apart for every reader, so the shapes differ too. The two
# lengths share no factor, so that no pair of them repeats.
_PALETTE = (
    *("#2f8fd6", "#cc79a7", "#009e73", "#d55e00", "#7b61c9", "#56c4e9", "#a89a00"),
    *("#8c564b", "#ffa08a", "#c2185b", "#7ac943", "#3f51e0", "#e040fb"),
)
_SHAPES = ("circle", "diamond", "square", "triangle")
# The least predicted share of each band, with its colour and its radius in pixels.
_BANDS = ((0.001, "#9ccdf2", 3), (0.01, COLOURS["Predicted"], 5), (0.05, "#1565c0", 8))
NAMED_HAZARDS = 6


@dataclass(frozen=True, slots=True)
class MapLayer:
    """Points of one style, and their entry in the legend."""

    name: str
    rows: Bools
    colour: str
    shape: str = "circle"
    radius: float = 2


@dataclass(frozen=True, slots=True)
class Colouring:
    """How the points are drawn."""

    layers: list[MapLayer]  # later ones are drawn on top
    named: Sequence[int] = ()  # rows whose names are written on the map
    notes: Mapping[int, str] = field(default_factory=dict)  # by row, shown under the pointer


def by_group(groups: "pd.Series[str]") -> Colouring:
    """Give each distinct value of `groups` its own colour and shape."""
    styles = zip(cycle(_PALETTE), cycle(_SHAPES))
    layers = []
    for name in sorted(groups.unique()):
        colour, shape = (_FIXED[name], "circle") if name in _FIXED else next(styles)
        layers.append(MapLayer(name, (groups == name).to_numpy(), colour, shape))
    return Colouring(sorted(layers, key=lambda layer: layer.colour != _GREY))


def by_share(shares: "pd.Series[float]") -> Colouring:
    """Draw larger and darker points for larger predicted shares, and name the largest."""
    band = np.digitize(shares, [least for least, _, _ in _BANDS])
    layers = [MapLayer("Less, or not a hazard", band == 0, "#9aa0a655")]
    for number, (least, colour, radius) in enumerate(_BANDS, start=1):
        name = f"Predicted: {100 * least:g}% or more"
        layers.append(MapLayer(name, band == number, colour, radius=radius))
    shown = shares[band > 0]
    notes = [f"predicted share: {percent(share)}" for share in shown]
    named = shown.nlargest(NAMED_HAZARDS).index.tolist()
    return Colouring(layers, named, dict(zip(shown.index.tolist(), notes, strict=True)))


def map_chart(
    layout: str,
    points: pd.DataFrame,
    regions: Sequence[MapRegion],
    colouring: Colouring,
    lit: Bools,
    query: tuple[str, Placement] | None,
) -> Bools:
    """Draw the map, and return which points the user has selected.

    `points` is from `map_points`, `lit` marks those that pass the filter, and `query` is a name
    and its place.
    """
    low, high = points[["x", "y"]].min().to_numpy(), points[["x", "y"]].max().to_numpy()

    def scaled(x: object, y: object) -> dict[str, object]:
        x, y = ((np.array([x, y], dtype=float).T - low) / (high - low)).T.round(4).tolist()
        return {"x": x, "y": y}

    def styled(layer: MapLayer, rows: Bools, *, faint: bool = False) -> dict[str, object]:
        style = {name: getattr(layer, name) for name in ("name", "colour", "shape", "radius")}
        return {**style, "rows": np.flatnonzero(rows).tolist(), "faint": faint}

    selected = points.index.isin(st.session_state.get(_KEY, {}).get("rows") or []) & lit
    neighbours = query[1].nearest if query else ()
    labelled = dict.fromkeys(neighbours, "") | {
        row: _BANDS[-1][1] for row in colouring.named if lit[row]
    }
    data = {
        "layout": layout,
        **scaled(points["x"], points["y"]),
        "names": points["substance"].tolist(),
        "declared": points["declared"].tolist(),
        "reported": points["reported"].tolist(),
        "notes": {str(row): note for row, note in colouring.notes.items()},
        "layers": [
            styled(MapLayer("", ~lit, _GREY), ~lit, faint=True),
            *(styled(layer, layer.rows & lit) for layer in colouring.layers),
        ],
        "regions": [
            {"name": each.name, "level": each.level, **scaled(each.x, each.y)} for each in regions
        ],
        "query": query and {"name": query[0], **scaled(query[1].x, query[1].y)},
        "named": list(labelled),
        "labelColours": list(labelled.values()),
        "selected": np.flatnonzero(selected).tolist(),
    }
    # Registered on each run, since a registration lasts only as long as its Streamlit runtime.
    component = st.components.v2.component(
        "substance_map", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
    )
    component(data=data, key=_KEY, on_rows_change=lambda: None)
    return selected
