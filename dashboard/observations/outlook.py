"""A prediction and its ranges before and after the team's results, and the downloads of both."""

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.describe_observations import observed
from core.analysis.observations.outlook import Outlook, uncertainty_curve, usual_kind
from core.analysis.observations.tables import outcome_rows, span, uncertainty_summary
from core.analysis.reviews.describe_reviews import beside
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View, percent
from core.vocabulary.places import PlaceKind
from core.workspace.observations.store import Search
from dashboard.observations.browser import download_observations
from dashboard.reviews.verdict_views import show_verdicts
from dashboard.session import analyst
from dashboard.substance.views import TOP
from dashboard.widgets.charts import (
    COLOURS,
    FRAME,
    LEGEND,
    NAMES,
    Layers,
    ink,
    room_for_labels,
    value_axis,
)
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

MOST_ROWS = 16
_VIEWS: dict[PlaceKind, View] = {"food": "foods", "shelf": "shelves"}


def choose_kind(answer: SubstanceAnswer, label: str) -> PlaceKind:
    """Show a switch between foods and shelves, and return the choice."""
    return st.segmented_control(
        label,
        list(_VIEWS),
        default=usual_kind(answer),
        required=True,
        format_func=lambda kind: _VIEWS[kind].capitalize(),
        label_visibility="collapsed",
    )


def show_outlook(answer: SubstanceAnswer, outlook: Outlook) -> None:
    """Chart each place's predicted share with its 90% range, and offer the downloads."""
    view = _VIEWS[outlook.kind]
    st.markdown(f"**{literal(describe_substance.headline(answer, view))}**")
    st.write(uncertainty_summary(answer, outlook))
    main, side = st.columns([7, 3]) if answer.observed else (st.container(), None)
    main.altair_chart(
        _range_chart(answer, outlook), alt="The prediction before and after your results"
    )
    if side:
        side.altair_chart(_curve(answer, outlook), alt="Uncertainty after each observation")
    st.caption(
        f"A line is the range in which the model expects the share 9 times in 10. "
        f"{describe_substance.CAUTION}"
    )
    show_verdicts(answer.reviews.values())
    if answer.observed:
        names = catalogue(analyst().database, analyst().models.substances)
        with st.container(horizontal=True):
            download(
                lambda: pd.DataFrame(outcome_rows(answer, outlook)),
                "outcome",
                "Download the outcome",
            )
            download_observations(Search(names.stored(answer.subject.query)))


def _range_chart(answer: SubstanceAnswer, outlook: Outlook) -> Layers:
    tested = [each for each in outlook.places[TOP:] if each.present or each.absent]
    series = ["Before your results", "Predicted"] if answer.observed else ["Predicted"]
    table = pd.DataFrame(
        {
            "name": each.place.name,
            "series": name,
            "share": estimate.probability,
            "low": estimate.low,
            "high": estimate.high,
            "label": f"{percent(estimate.probability)}, {span(estimate)}{results}",
        }
        for each in [*outlook.places[:TOP], *tested][:MOST_ROWS]
        for panel in [answer.reviews.get(each.place, ())]
        for name, estimate, results in (
            ("Before your results", each.before, ""),
            ("Predicted", each.now, observed(each.counts) + beside(panel)),
        )
        if name in series
    )
    scale = room_for_labels(table["high"], table["label"])
    title = describe_substance.share_of(answer, _VIEWS[outlook.kind]).capitalize()
    base = alt.Chart(table).encode(
        y=alt.Y("name:N", sort=list(table["name"].unique()), axis=NAMES),
        yOffset=alt.YOffset("series:N", sort=series),
        tooltip=[
            alt.Tooltip("name:N", title="Name"),
            alt.Tooltip("label:N", title="Share, and its 90% range"),
        ],
    )
    colours = [COLOURS[name] for name in series]
    colour = alt.Color("series:N", legend=LEGEND).scale(domain=series, range=colours)
    x = alt.X("low:Q", title=title, scale=scale, axis=value_axis("%"))
    return alt.layer(
        base.mark_rule(strokeWidth=3, opacity=0.6).encode(x=x, x2="high:Q", color=colour),
        base.mark_circle(size=90, opacity=1).encode(x="share:Q", color=colour),
        base.mark_text(align="left", dx=8, fontSize=11, color=ink()).encode(
            x="high:Q", text="label:N"
        ),
    ).properties(height=FRAME + table["name"].nunique() * (10 + 13 * len(series)))


def _curve(answer: SubstanceAnswer, outlook: Outlook) -> alt.Chart:
    """Chart how much of the prediction is expected to be misplaced, by number of observations."""
    between = uncertainty_curve(answer, outlook.kind, analyst().models, analyst().database)
    points = {0: outlook.misplaced_before, **between, answer.observed: outlook.misplaced}
    table = pd.DataFrame({"observations": points.keys(), "misplaced": points.values()})
    return (
        alt.Chart(table, height=260, title="Uncertainty")
        .mark_line(point={"color": COLOURS["Predicted"]}, color=COLOURS["Predicted"])
        .encode(
            x=alt.X("observations:Q", title="Observations").axis(tickMinStep=1, format="d"),
            y=alt.Y("misplaced:Q", title=f"Expected on the wrong {outlook.kind}").axis(format="%"),
            tooltip=["observations", alt.Tooltip("misplaced:Q", format=".0%")],
        )
    )
