"""How often each pesticide is found in a food: monitored, predicted, or each apart."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.monitoring import describe_monitoring as wording
from core.analysis.monitoring.answer import Monitored, PesticideRates, PredictedRates
from core.analysis.monitoring.book import PROGRAMMES, SurveyBook
from core.models.food_reader.reading import FoodReading
from dashboard.session import analyst
from dashboard.widgets.charts import (
    FRAME,
    NAMES,
    category,
    ink,
    label_mark,
    quantity,
    room_for_labels,
    series_colours,
    show_chart,
    value_axis,
)
from dashboard.widgets.tables import COUNT, SHARE, download
from dashboard.widgets.text import literal

_CHARTED = 10
_BOTH = "Both"


def show_rates(reading: FoodReading | None, origin: str | None) -> None:
    """The tab of the Food page."""
    choice = st.segmented_control(
        "Surveys", (_BOTH, *PROGRAMMES), default=_BOTH, required=True, key="survey-programme"
    )
    rates = SurveyBook(analyst().models).rates(reading, origin, None if choice == _BOTH else choice)
    if rates.reason:
        st.write(literal(rates.reason))
        return
    if rates.monitored:
        _monitored(rates, rates.monitored)
    if rates.predicted:
        _predicted(rates, rates.predicted)
    st.caption(wording.CAUTION)


def _monitored(rates: PesticideRates, monitored: Monitored) -> None:
    st.markdown(f"**{literal(wording.monitored_headline(rates, monitored))}**")
    st.markdown("\n".join(f"- {literal(wording.survey_sentence(x))}" for x in monitored.surveys))
    if not monitored.residues:
        return
    _chart(
        "Monitored",
        [
            (each.substance.name, each.rate, *each.interval, f"{each.found:,} of {each.samples:,}")
            for each in monitored.residues
        ],
    )
    table = pd.DataFrame(
        {
            "Residue": each.substance.name,
            "Found in": each.rate,
            "Found": each.found,
            "Tested": each.samples,
            "Over the limit": each.over_limit,
            "Share over the limit": wording.share(each.over_limit, each.samples),
            "Last found": str(each.last_found),
            "Surveys": "; ".join(
                f"{wording.source(x)}: {x.found:,} of {x.samples:,}" for x in each.sources
            ),
        }
        for each in monitored.residues
    )
    formats = {"Found in": SHARE, "Found": COUNT, "Tested": COUNT, "Over the limit": COUNT}
    st.dataframe(table, hide_index=True, column_config=formats)
    download(lambda: table, "monitored-residues")


def _predicted(rates: PesticideRates, predicted: PredictedRates) -> None:
    st.markdown(f"**{literal(wording.predicted_headline(rates, predicted))}**")
    st.caption(literal(wording.predicted_basis(predicted)))
    rows = [
        (each.name, share.rate, share.low, share.high, wording.predicted_share(share))
        for each, share in predicted.residues
    ]
    if rows:
        _chart("Predicted", rows)
        columns = ["Residue", "Predicted in", "Low", "High"]
        download(
            lambda: pd.DataFrame([x[:-1] for x in rows], columns=columns), "predicted-residues"
        )


def _chart(kind: str, rows: Sequence[tuple[str, float, float, float, str]]) -> None:
    """A bar for each of the first residues, with its interval as a line."""
    table = pd.DataFrame(rows[:_CHARTED], columns=["name", "rate", "low", "high", "label"])
    scale, title = room_for_labels(table["high"], table["label"]), "Share of samples that hold it"
    rate = quantity("rate", title=title, scale=scale, axis=value_axis("%"))
    shares = (quantity(x, title=x.title(), format=".1%") for x in ("rate", "low", "high"))
    spec = {
        "height": FRAME + 24 * len(table),
        "encoding": {
            "y": category("name", sort=list(table["name"]), axis=NAMES),
            "tooltip": [category("name", title="Residue"), *shares],
        },
        "layer": [
            {
                "mark": {"type": "bar", "cornerRadiusEnd": 2},
                "encoding": {"x": rate, **series_colours([kind])},
            },
            {
                "mark": {"type": "rule", "color": ink()},
                "encoding": {"x": quantity("low"), "x2": {"field": "high"}},
            },
            {"mark": label_mark(4), "encoding": {"x": quantity("high"), "text": category("label")}},
        ],
    }
    show_chart(table.assign(series=kind), spec, alt=f"{kind} residues, with their intervals")
