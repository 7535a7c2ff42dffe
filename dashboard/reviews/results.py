"""The Verdicts and Agreement tabs."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from core.analysis.review import LoggedReview, log, panels
from core.analysis.reviews import describe_reviews
from core.analysis.reviews.agreement import Rate, agreement
from core.wording import counted
from dashboard.reviews.filters import ReviewFilter, open_prediction
from dashboard.reviews.verdict_views import panel_lines
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.tables import SHARE, download
from dashboard.widgets.text import literal

ROWS = 1000
DISPUTES = 30


def verdicts_tab(asked: ReviewFilter) -> None:
    """Show a table of the verdicts that match the filter, latest first."""
    every = log(analyst(), asked.substance, asked.place)
    if not every:
        st.info("No verdict has been given here yet. Start in the queue.")
        return
    history = st.toggle("Include replaced and withdrawn verdicts")
    found = [each for each in every if history or each.state == "standing"]
    st.write(f"{counted(len(found), 'verdict')}, latest first. Click one to open its prediction.")
    key = f"verdicts-{every[0].review.id}-{history}-{hash(asked)}"

    def open_clicked() -> None:
        for row, _ in st.session_state[key].selection.cells:
            open_prediction(found[row].review.prediction)

    if found:
        st.dataframe(
            _table(found[:ROWS]),
            hide_index=True,
            column_config={"Predicted then": SHARE},
            key=key,
            on_select=open_clicked,
            selection_mode="single-cell",
            alt="Verdicts",
        )
        download(lambda: _table(found), "verdicts", f"Download all {len(found):,}")


def _table(found: Sequence[LoggedReview]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Number": review.id,
            "Substance": judged.substance.query.title,
            "Place": judged.place.name,
            "Verdict": review.verdict,
            "Reason": review.reason,
            "By": review.author,
            "Recorded (UTC)": f"{review.recorded_at:%Y-%m-%d %H:%M}",
            "State": each.state,
            "Predicted then": judged.probability,
            "Rank then": judged.rank,
            "Among": describe_reviews.among(judged),
            "Records then": judged.records,
            "Model version": judged.model_version,
        }
        for each in found
        for review in [each.review]
        for judged in [review.prediction]
    )


def agreement_tab(asked: ReviewFilter) -> None:
    """Show how often the experts agree with the model and with each other."""
    found = agreement(panels(analyst(), asked.substance, asked.place))
    st.markdown(f"**{literal(describe_reviews.with_model(found))}**")
    bars = [
        Bar(band, "Experts", rate.share, f"{rate.plausible:,} of {rate.decided:,}")
        for band, rate in found.by_band.items()
        if rate.share is not None
    ]
    if bars:
        axis = "Judged plausible, of the predictions decided"
        show_bars(bars, axis, alt="Agreement by the model's rank")
        st.caption(
            f"A prediction counts once, by the majority of its experts. "
            f"{describe_reviews.SELECTION}"
        )
    if found.by_band:
        _rates("Predictions", found.by_band)
    if len(found.by_expert) > 1:
        _rates("Expert", found.by_expert)

    st.subheader("Where experts disagree", anchor=False)
    st.write(describe_reviews.with_each_other(found))
    for panel in found.disputed[::-1][:DISPUTES]:
        prediction = panel[0].prediction
        st.button(
            literal(describe_reviews.title(prediction)),
            key=f"disputed-{panel[0].id}",
            on_click=open_prediction,
            args=(prediction,),
        )
        st.markdown(panel_lines(panel))
    if len(found.disputed) > DISPUTES:
        st.caption(f"These are the latest {DISPUTES}. Choose a substance or a food to see others.")


def _rates(heading: str, rates: Mapping[str, Rate]) -> None:
    table = pd.DataFrame(
        {
            heading: literal(name),
            "Plausible, of those decided": literal(
                (f"{rate.plausible:,} of {rate.decided:,}: " if rate.decided else "")
                + describe_reviews.rate(rate)
            ),
            "Unsure or split": f"{rate.unsure + rate.split:,}",
        }
        for name, rate in rates.items()
    )
    st.table(table, border="horizontal", hide_index=True)
