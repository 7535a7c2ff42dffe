"""A chart of scores with their ranges."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd

from dashboard.widgets.charts import COLOURS, NAMES, PHONE, Layers, ink

COMPARISON = "Predicted, to compare"
_KINDS = {
    "Predicted": COLOURS["Predicted"],
    "Computed": COLOURS["Declared"],
    "Partly computed": "#7b61c9",
    COMPARISON: "#9aa0a6",
}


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
