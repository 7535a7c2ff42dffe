"""The Plotly map. A filter dims points and never moves them."""

import html
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from core.analysis.substances.landscape import UNDECLARED, Placement
from core.models.atlas import ADULTERANT
from dashboard.charts import COLOURS, ink

_GREY = "#9aa0a6"
_FIXED = {
    "declared only": COLOURS["Declared"],
    "reported only": COLOURS["Reported"],
    "declared and reported": "#7b61c9",
    ADULTERANT: COLOURS["Reported"],
    **dict.fromkeys(["no record", UNDECLARED, "other"], _GREY),
}
# No palette keeps a dozen colours apart for every reader, so the shapes differ too.
_PALETTE = (
    *("#2f8fd6", "#cc79a7", "#009e73", "#d55e00", "#7b61c9", "#56c4e9", "#a89a00"),
    *("#8c564b", "#ffa08a", "#c2185b", "#7ac943", "#3f51e0"),
)
_SHAPES = ("circle", "diamond", "square", "triangle-up", "cross")


def map_figure(
    points: pd.DataFrame, colour_by: str, lit: "pd.Series[bool]", mark: tuple[str, Placement] | None
) -> go.Figure:
    figure = go.Figure()
    styles = zip(cycle(_PALETTE), cycle(_SHAPES))
    for name, group in points.groupby(colour_by):
        colour, shape = (_FIXED[str(name)], "circle") if name in _FIXED else next(styles)
        figure.add_scattergl(
            x=group["x"],
            y=group["y"],
            name=name,
            mode="markers",
            customdata=group[["substance", "declared", "reported"]],
            hovertemplate="<b>%{customdata[0]}</b><br>declared on %{customdata[1]:,} labels<br>"
            "reported in %{customdata[2]:,} incidents",
            marker={
                "color": colour,
                "symbol": shape,
                "size": 5,
                "opacity": 0.85 if lit.all() else lit[group.index].map({True: 0.9, False: 0.06}),
            },
        )
    if mark:
        title, placement = mark
        figure.add_annotation(
            x=placement.x,
            y=placement.y,
            text=html.escape(title, quote=False),
            font={"size": 14, "color": "white"},
            bgcolor="#30343b",
            borderpad=5,
            arrowcolor=ink(),
            arrowhead=2,
            arrowwidth=2,
            ax=40,
            ay=-50,
        )
    hidden = {"visible": False}
    return figure.update_layout(
        height=640,
        xaxis=hidden,
        yaxis=hidden,
        dragmode="lasso",
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        legend={"orientation": "h", "itemsizing": "constant", "y": 0},
    )
