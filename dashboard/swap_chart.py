"""The heat map of which food groups replace which (Achananuparp and Weber 2016, Figure 2)."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.meals.whole_foods import Swap
from dashboard.charts import COLOURS
from dashboard.tables import download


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
    st.altair_chart(_heat_map(table), alt=sentence)
    st.caption(
        "Each food is paired with those eaten with the most similar things. A cell is the share, "
        "of all pairs that involve either group, that join the two."
    )
    download(table, "food-group-swaps", "Download the map as CSV")


def _heat_map(table: pd.DataFrame) -> alt.Chart:
    mirrored = table.rename(columns={"group": "other", "other": "group"})
    cells = pd.concat([table, mirrored]).drop_duplicates(["group", "other"])
    faint = "#17202b" if st.context.theme.type == "dark" else "#f4f8fc"
    colour = (
        alt.Color("share:Q")
        .scale(type="sqrt", domainMin=0, range=[faint, COLOURS["Predicted"]], interpolate="rgb")
        .legend(title="Predicted share", format="%", orient="top", tickCount=3)
    )
    return (
        alt.Chart(cells, height=200 + 20 * cells["group"].nunique())
        .mark_rect()
        .encode(
            x=alt.X("other:N", title=None).axis(labelAngle=-90, labelLimit=140, labelOverlap=False),
            y=alt.Y("group:N", title=None).axis(labelLimit=140, labelOverlap=False),
            color=colour,
            tooltip=[
                alt.Tooltip("group:N", title="Group"),
                alt.Tooltip("other:N", title="Replaces"),
                alt.Tooltip("share:Q", title="Predicted share", format=".1%"),
                alt.Tooltip("pairs:Q", title="Pairs"),
            ],
        )
    )
