"""The warning rule, replayed over the ethylene oxide episode."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.alerts.describe_alerts import LABELS
from core.analysis.alerts.replay import ReplayedFood, replay_summary, replay_warnings
from core.models.alerts.rule import first_day
from dashboard.session import analyst
from dashboard.widgets.charts import COLOURS, NAMES, ink
from dashboard.widgets.text import literal

FOODS_SHOWN = 14


def show_example() -> None:
    foods = replay_warnings(analyst().shipped)
    summary = replay_summary(foods)
    st.write(literal(summary))
    if not any(each.warning for each in foods):
        return
    st.altair_chart(_chart(foods[:FOODS_SHOWN]), alt=summary)
    st.caption(
        f"The {FOODS_SHOWN} most notified foods. The rule is the one that raises your alerts: it "
        "is run on the shipped counts at the end of each month, and sees no later one. The Model "
        "quality page shows how it does on other waves."
    )


def _chart(foods: Sequence[ReplayedFood]) -> alt.LayerChart | alt.FacetChart:
    counts = pd.DataFrame(
        {"Food": each.food.name, "Month": f"{month:%Y-%m}", "Notifications": count}
        for each in foods
        for month, count in each.monthly.items()
    )
    warnings = pd.DataFrame(
        {
            "Food": each.food.name,
            "Month": f"{first_day(each.warning.last):%Y-%m}",
            "First warning": LABELS[each.warning.kind],
        }
        for each in foods
        if each.warning
    )
    months = pd.period_range(counts["Month"].min(), counts["Month"].max(), freq="M").astype(str)
    x = (
        alt.X("Month:O", title=None)
        .scale(domain=list(months))
        .axis(labelAngle=0, labelOverlap=True)
    )
    y = alt.Y("Food:N", axis=NAMES).scale(domain=[each.food.name for each in foods])
    circles = alt.Chart(counts).mark_circle(color=COLOURS["Reported"], opacity=0.9)
    size = alt.Size("Notifications:Q", title="Reported notifications").scale(range=[20, 900])
    shape = alt.Shape("First warning:N").scale(
        domain=[LABELS[kind] for kind in ("new", "rising", "spread")],
        range=["diamond", "triangle-up", "square"],
    )
    return (
        alt.layer(
            circles.encode(x, y, size.legend(orient="top", values=[1, 10, 100]), tooltip=[*counts]),
            alt.Chart(warnings)
            .mark_point(size=260, color=ink(), strokeWidth=1.5)
            .encode(x, y, shape.legend(orient="top", title="First warning"), tooltip=[*warnings]),
        )
        .properties(height=130 + 30 * len(foods))
        .resolve_legend(size="independent", shape="independent")
    )
