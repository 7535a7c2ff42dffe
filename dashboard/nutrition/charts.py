"""A chart of scores with their ranges."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from dashboard.widgets.charts import COLOURS, NAMES, PHONE, category, ink, quantity, show_chart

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


def show_ranges(ranges: Sequence[Range], axis: str, *, alt: str) -> None:
    """Draw each score as a dot on a line from `low` to `high`, in the order given."""
    table = pd.DataFrame(ranges)
    kinds = {kind: colour for kind, colour in _KINDS.items() if kind in set(table["kind"])}
    legend = {"orient": "top", "title": None, "columns": {"expr": f"{PHONE} ? 2 : 3"}}
    scale = {"domain": list(kinds), "range": list(kinds.values())}
    colour = category("kind", legend=legend, scale=scale)
    score = quantity("score", title=axis, axis={"tickCount": 5})
    numbers = [quantity(field, format=".2f") for field in ("score", "low", "high")]
    spec = {
        "height": 130 + 36 * len(table),
        "encoding": {
            "y": category("name", sort=list(table["name"]), axis=NAMES),
            "tooltip": [category("name"), category("kind"), *numbers],
        },
        "layer": [
            {
                "mark": {"type": "circle", "size": 130, "opacity": 1},
                "encoding": {"x": score, "color": colour},
            },
            {
                "mark": {"type": "rule", "strokeWidth": 3, "opacity": 0.5},
                "encoding": {"x": quantity("low"), "x2": {"field": "high"}, "color": colour},
            },
            {
                "mark": {"type": "text", "dy": -13, "fontSize": 11, "color": ink()},
                "encoding": {"x": score, "text": numbers[0]},
            },
        ],
    }
    show_chart(table, spec, alt=alt)
