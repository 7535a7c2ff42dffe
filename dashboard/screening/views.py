"""A screening's heat map and tables."""

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.control_plan.ratings import COLOURS, RATINGS
from core.analysis.screening import Screening, describe_lines, heat_map, tables
from core.analysis.screening.heat_map import HeatMap
from core.analysis.spreadsheet import ReportTable
from dashboard.widgets.charts import PHONE, Layers
from dashboard.widgets.tables import SHARE
from dashboard.widgets.text import literal

_SCALES = {"L": "Likelihood", "S": "Severity", "D": "Detectability"}
_NARROWED = (
    "Material",
    "Hazard",
    "Basis",
    "For",
    "Method",
    "Matrices",
    "Note",
    "Fraud",
    tables.OBSERVED,
)
# On a dark page the lightest cell stands out, so it has to be the highest rating.
_ON_DARK = ("#f0a3d6", "#000000"), ("#7a2e63", "#ffffff"), ("#332b31", "#c9ccd1")


def show_heat_map(screening: Screening) -> None:
    heat = heat_map.heat_map(screening)
    with st.container(key="wide"):
        st.altair_chart(_heat_chart(heat), alt="Ratings by material and hazard")
    st.caption(literal(f"{heat.caption} A rating is not the chance that a lot is contaminated."))


def _heat_chart(heat: HeatMap) -> Layers:
    names = {row.material.row: heat_map.map_title(row) for row in heat.materials}
    table = pd.DataFrame(
        {
            "Material": names[number],
            "Hazard": hazard,
            "Rating": line.rating,
            "Score": heat_map.cell_text(line),
            "Basis": describe_lines.basis(line),
            "Evidence": describe_lines.evidence(line),
            "Your own results": line.finding.observed or "none",
            "Expert verdicts": describe_lines.verdicts(line) or "none",
        }
        for (number, hazard), line in heat.cells.items()
        if hazard in heat.hazards
    )
    fills, inks = zip(
        *(_ON_DARK if st.context.theme.type == "dark" else COLOURS.values()), strict=True
    )
    base = alt.Chart(table).encode(
        x=alt.X("Hazard:N", title=None)
        .scale(domain=list(heat.hazards))
        .axis(orient="top", labelAngle=-45, labelLimit=170, labelOverlap=False, labelFlush=False),
        y=alt.Y("Material:N", title=None)
        .scale(domain=list(names.values()))
        .axis(labelLimit=alt.ExprRef(f"{PHONE} ? 150 : 320"), labelOverlap=False, labelFlush=False),
        tooltip=list(table.columns),
    )
    fill = alt.Fill("Rating:N").scale(domain=RATINGS, range=fills).legend(orient="right")
    ink = alt.Color("Rating:N", legend=None).scale(domain=RATINGS, range=inks)
    return alt.layer(
        base.mark_rect(stroke="#80808040", strokeWidth=1).encode(fill=fill),
        base.mark_text(fontSize=11).encode(text="Score:N", color=ink),
    ).properties(height=150 + 24 * len(names))


def show_sheet(sheet: ReportTable, *, selectable: str | None = None) -> int | None:
    """Under the key `selectable`, a row can be clicked; its place is returned."""
    table = pd.DataFrame(sheet.rows, columns=list(sheet.columns))
    config = {
        **{name: st.column_config.Column(width="medium") for name in _NARROWED},
        tables.SHARE: SHARE,
        **{name: st.column_config.Column(help=meaning) for name, meaning in _SCALES.items()},
    }
    if not selectable:
        st.dataframe(table, hide_index=True, column_config=config, placeholder="", alt=sheet.title)
        return None
    cells = st.dataframe(
        table,
        hide_index=True,
        column_config=config,
        placeholder="",
        key=selectable,
        on_select="rerun",
        selection_mode="single-cell",
        alt=sheet.title,
    ).selection.cells
    return cells[0][0] if cells and cells[0][0] < len(table) else None
