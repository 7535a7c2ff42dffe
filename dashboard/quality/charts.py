"""An experiment's results as a sentence and as charts."""

import re
from collections.abc import Sequence

import altair as alt
import pandas as pd

from core.models.common.results import Bin, ResultTable, Role
from core.pipeline.headlines import Headline
from core.pipeline.report import figure
from dashboard.widgets.charts import COLOURS, Layers, ink

_ROLES: dict[Role, tuple[str, str]] = {
    "ours": ("foodrisk", COLOURS["Predicted"]),
    "baseline": ("Simple rule", "#9aa0a6"),
    "paper": ("In the paper, on other data", "#cc79a7"),
    "reproduction": ("The paper's method, rebuilt", "#7b61c9"),
    "variant": ("Not shipped", "#a8d3f0"),
}


def emphasised(found: Headline) -> str:
    """Return a headline's sentence as Markdown, with foodrisk's own figure in bold."""
    return re.sub(r"right [\d.]+ times in 10", r"**\g<0>**", found.sentence)


def headline(table: ResultTable, measure: str) -> str:
    """Say in one sentence what foodrisk and its nearest rivals score on a measure."""

    def scores(role: Role) -> list[str]:
        rows = (row for row in table.rows if row.role == role and measure in row.scores)
        return [figure(row.scores[measure].value) for row in rows]

    subjects: dict[Role, str] = {
        "ours": "foodrisk scores",
        "baseline": "simple rules score",
        "reproduction": "the paper's methods, rebuilt, score",
        "variant": "other methods score",
        "paper": "the paper reports",
    }
    found = [(subject, scores(role)) for role, subject in subjects.items() if scores(role)][:2]
    return f"{measure}: " + "; ".join(f"{who} {_span(values)}" for who, values in found) + "."


def _span(values: list[str]) -> str:
    low, high = (pick(values, key=lambda text: float(text.replace(",", ""))) for pick in (min, max))
    return low if low == high else f"{low} to {high}"


def score_chart(table: ResultTable, measure: str) -> Layers:
    rows = pd.DataFrame(
        {
            "method": f"Paper: {row.name}" if row.role == "paper" else row.name,
            "role": _ROLES[row.role][0],
            "value": score.value,
            "low": score.low,
            "high": score.high,
            "end": max(score.high or score.value, 0),
            "label": figure(score.value),
        }
        for row in table.rows
        if (score := row.scores.get(measure))
    )
    roles = dict(style for style in _ROLES.values() if style[0] in set(rows["role"]))
    base = alt.Chart(rows).encode(
        y=alt.Y("method:N", sort=list(rows["method"]), axis=None),
        tooltip=["method", "role", "value", "low", "high"],
    )
    # An R² far below zero is cut short, or it would squeeze every other bar.
    top, bottom = rows["end"].max(), min(rows[["value", "low"]].min().min(), 0)
    domain = [max(bottom, -0.2 * top) if top else bottom, 1.15 * (top or -bottom / 5)]
    scale = alt.Scale(domain=domain, clamp=True, nice=False)
    legend = alt.Legend(orient="top", title=None, labelLimit=220, columns=2)
    colour = alt.Color("role:N", legend=legend).scale(
        domain=list(roles), range=list(roles.values())
    )
    # A name stands above its bar, since on a phone there is no room beside it.
    name = base.mark_text(align="left", dy=-15, color=ink(), fontSize=13, limit={"expr": "width"})
    return alt.layer(
        base.mark_bar(cornerRadiusEnd=2, height=12).encode(
            x=alt.X("value:Q", title=measure, scale=scale).axis(grid=False, tickCount=5),
            color=colour,
        ),
        base.mark_rule(color=ink(), strokeWidth=1.5).encode(x="low:Q", x2="high:Q"),
        base.mark_text(align="left", dx=5, color=ink()).encode(x="end:Q", text="label:N"),
        name.encode(x=alt.value(0), text="method:N"),
    ).properties(height=140 + 38 * len(rows))


def calibration_chart(bins: Sequence[Bin]) -> Layers:
    points = pd.DataFrame(bins)
    top = min(1, 1.1 * points[["predicted", "observed"]].to_numpy().max())
    scale = alt.Scale(domain=[0, top])
    axes = (
        alt.X("predicted:Q", title="Predicted", scale=scale).axis(format="%"),
        alt.Y("observed:Q", title="Found in held-out data", scale=scale).axis(format="%"),
    )
    diagonal = pd.DataFrame({"predicted": [0, top], "observed": [0, top]})
    return alt.layer(
        alt.Chart(diagonal).mark_line(color="#9aa0a6", strokeDash=[4, 4]).encode(*axes),
        alt.Chart(points)
        .mark_circle(size=70, opacity=1, color=COLOURS["Predicted"])
        .encode(*axes, tooltip=["predicted", "observed", "count"]),
    ).properties(width=340, height=340)
