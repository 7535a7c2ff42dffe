"""Each supplier's record: lots, breaches, levels against the limit, and how often to test."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.suppliers import frequency, tables
from core.analysis.suppliers.material_results import ResultSeries, SuppliedMaterial
from core.analysis.suppliers.tables import SupplierLine
from core.analysis.suppliers.unlisted import unlisted_results
from core.wording import some_of
from dashboard.session import analyst
from dashboard.widgets.charts import LEGEND, SERIES, Layers, ink
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

LISTED = 1000  # lines on the page; the download has them all
WARNED = 5  # warnings above the chart; the table has them all
CHARTED = 500  # lots
CEILING = 2.0  # of the chart, so that one huge breach does not flatten the other levels
_MARKS = {
    "absent": (SERIES[3], "circle"),
    "within": (SERIES[5], "square"),
    "found": (SERIES[1], "diamond"),
    "breach": (SERIES[2], "triangle-up"),
}


def show(materials: Sequence[SuppliedMaterial], results: Sequence[Sequence[ResultSeries]]) -> None:
    """Draw the Suppliers tab. `results` is what `material_results` returns for `materials`."""
    _unlisted(materials)
    if not (lines := tables.supplier_lines(materials, results)):
        st.write(
            "None of your results belongs to a material on this list yet. Import a lab's file "
            "with a supplier or item code column, and each supplier's record appears here."
        )
        st.page_link(
            "app_pages/observations.py", label="Import results", query_params={"mode": "Import"}
        )
        return
    st.markdown(f"**{literal(tables.headline(lines))}**")
    if warned := [line for line in lines if line.series.warning][:WARNED]:
        items = (f"**{literal(_title(x))}.** {literal(x.series.warning)}" for x in warned)
        st.warning("\n\n".join(items), icon=":material/trending_up:")
    with st.container(horizontal=True):
        suppliers = sorted({line.supplier for line in lines}, key=str.casefold)
        supplier = st.selectbox("Supplier", suppliers, None, placeholder="All", width=240)
        shown = [line for line in lines if supplier in (None, line.supplier)][:LISTED]
        at = st.selectbox("Levels of", range(len(shown)), format_func=lambda at: _title(shown[at]))
    _record(shown[at or 0])
    st.dataframe(
        _table(shown).replace("", None).dropna(axis=1, how="all"),
        hide_index=True,
        placeholder="",
        alt="Results by supplier, material and substance",
    )
    cut = f"The first {LISTED:,} lines are listed. " if len(shown) == LISTED else ""
    st.caption(literal(f"{cut}Observed by your team. {frequency.METHOD}"))
    download(lambda: _table(lines), "suppliers", "Download the suppliers' records")


def _unlisted(materials: Sequence[SuppliedMaterial]) -> None:
    if found := unlisted_results(materials, analyst().database, analyst().models):
        say = st.error if found[0].breaches else st.info
        names = some_of([each.text for each in found], WARNED)
        say(
            literal(
                f"Some results from these suppliers belong to no row of this list: {names}. If "
                "one should, give it the row's item code, or check how the row was read."
            )
        )


def _table(lines: Sequence[SupplierLine]) -> pd.DataFrame:
    sheet = tables.sheet_of(lines)
    return pd.DataFrame(list(sheet.rows), columns=list(sheet.columns))


def _title(line: SupplierLine) -> str:
    return f"{line.series.substance.name} in {line.material.name} ({line.supplier})"


def _record(line: SupplierLine) -> None:
    series = line.series
    suggestion = tables.SUGGESTIONS[series.frequency].capitalize()
    facts = literal(f"{series.summary} {series.warning}")
    st.markdown(f"{facts} **{suggestion}.** {literal(series.reason)}")
    st.altair_chart(_chart(series), alt=series.summary)


def _chart(series: ResultSeries) -> Layers | alt.Chart:
    """Levels as a share of the limit, or only outcomes where some find has no such share."""
    lots = series.history[-CHARTED:]
    table = pd.DataFrame(
        {
            "date": lot.date.isoformat(),
            "lot": lot.result.lot,
            "level": lot.level_text,
            "limit": lot.judgement.limit_text,
            "outcome": lot.judgement.outcome,
            "share": min(share or 0, CEILING),
            "label": lot.level_text if (share or 0) > CEILING else "",
        }
        for lot in lots
        for share in [lot.judgement.share]
    )
    outcomes = [each for each in _MARKS if each in set(table["outcome"])]
    colours, shapes = zip(*(_MARKS[each] for each in outcomes), strict=True)
    base = alt.Chart(table).encode(
        x=alt.X("date:T", title="Date sampled")
        .scale(type="utc", padding=30)
        .axis(format="%d %b %Y")
    )
    points = base.mark_point(filled=True, size=110, opacity=1).encode(
        color=alt.Color("outcome:N", legend=LEGEND).scale(domain=outcomes, range=colours),
        shape=alt.Shape("outcome:N", legend=LEGEND).scale(domain=outcomes, range=shapes),
        tooltip=["lot:N", "level:N", "limit:N", "outcome:N"],
    )
    shares = [lot.judgement.share for lot in lots if lot.result.present]
    if not shares or None in shares:
        return points.encode(y=alt.Y("outcome:N", title=None, sort=outcomes[::-1])).properties(
            height=200
        )
    top = max(1.1, 1.1 * table["share"].max())
    labels = f"datum.value >= {CEILING} ? datum.label + ' or more' : datum.label"
    y = alt.Y("share:Q", title="Level as a share of the limit").scale(domain=[0, top], nice=False)
    y = y.axis(format="%", labelExpr=labels)
    limit = alt.Chart(pd.DataFrame({"share": [1.0], "label": ["limit"]})).encode(y=y)
    return alt.layer(
        limit.mark_rule(strokeDash=[6, 4], color=ink()),
        limit.mark_text(align="left", x=4, dy=-8, color=ink()).encode(text="label:N"),
        base.mark_line(color=SERIES[3], strokeWidth=1).encode(y=y),
        points.encode(y=y),
        base.mark_text(align="right", dx=-10, color=ink()).encode(y=y, text="label:N"),
    ).properties(height=320)
