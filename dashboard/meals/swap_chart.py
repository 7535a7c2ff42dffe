"""The heat map of which food groups replace which (Achananuparp and Weber 2016, Figure 2)."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.meals.whole_foods import Swap
from dashboard.widgets.charts import COLOURS, category, quantity, show_chart
from dashboard.widgets.tables import download


def show_swaps(swaps: Sequence[Swap], source: str) -> None:
    st.subheader("Which food groups replace which", anchor=False)
    if not swaps:
        st.info("No two foods are eaten with the same things.")
        return
    across = [
        f"{each.group} with {each.other}".lower() for each in swaps if each.group != each.other
    ]
    found = (
        f"the commonest swaps are of {'; '.join(across[:3])}"
        if across
        else "no group replaces another"
    )
    sentence = f"Predicted from {source} alone: {found}."
    st.write(sentence)
    table = pd.DataFrame(swaps)
    _show_heat_map(table, sentence)
    st.caption(
        "The bluer a cell, the more often foods of its two groups are eaten with the same things. "
        "Its share is of all the swaps that involve either group."
    )
    download(table, "food-group-swaps", "Download the map as CSV")


def _show_heat_map(table: pd.DataFrame, alt: str) -> None:
    mirrored = table.rename(columns={"group": "other", "other": "group"})
    cells = pd.concat([table, mirrored]).drop_duplicates(["group", "other"])
    fading = [f"{COLOURS['Predicted']}00", COLOURS["Predicted"]]  # into either theme's background
    scale = {"type": "sqrt", "domainMin": 0, "range": fading, "interpolate": "rgb"}
    legend = {"title": "Predicted share", "format": "%", "orient": "top", "tickCount": 2}
    names = {"labelLimit": 140, "labelOverlap": False, "labelFlush": False}
    encoding = {
        "x": category("other", title=None, axis={"labelAngle": -90, **names}),
        "y": category("group", title=None, axis=names),
        "color": quantity("share", scale=scale, legend=legend),
        "tooltip": [
            category("group", title="Group"),
            category("other", title="Replaces"),
            quantity("share", title="Predicted share", format=".1%"),
            quantity("pairs", title="Pairs"),
        ],
    }
    height = 200 + 20 * cells["group"].nunique()
    show_chart(cells, {"height": height, "mark": "rect", "encoding": encoding}, alt=alt)
