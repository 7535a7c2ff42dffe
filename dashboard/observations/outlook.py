"""A prediction and its ranges before and after the team's results, and the downloads of both."""

import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.describe_observations import observed
from core.analysis.observations.outlook import Outlook, uncertainty_curve, usual_kind
from core.analysis.observations.tables import outcome_rows, span, uncertainty_summary
from core.analysis.reviews.describe_reviews import beside
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View
from core.vocabulary.places import PlaceKind
from core.wording import percent
from core.workspace.observations.store import Search
from dashboard.observations.browser import download_observations
from dashboard.reviews.verdict_views import show_verdicts
from dashboard.session import analyst
from dashboard.substance.views import TOP
from dashboard.widgets.charts import (
    COLOURS,
    FRAME,
    NAMES,
    category,
    label_mark,
    quantity,
    room_for_labels,
    series_colours,
    show_chart,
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
    with main:
        _show_ranges(answer, outlook)
    if side:
        with side:
            _show_curve(answer, outlook)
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
            download_observations(Search(names.stored_with_members(answer.subject.query)))


def _show_ranges(answer: SubstanceAnswer, outlook: Outlook) -> None:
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
    names, colour = list(table["name"].unique()), series_colours(series)
    low = quantity("low", title=title, scale=scale, axis=value_axis("%"))
    spec = {
        "height": FRAME + len(names) * (10 + 13 * len(series)),
        "encoding": {
            "y": category("name", sort=names, axis=NAMES),
            "yOffset": category("series", sort=series),
            "tooltip": [
                category("name", title="Name"),
                category("label", title="Share, and its 90% range"),
            ],
        },
        "layer": [
            {
                "mark": {"type": "rule", "strokeWidth": 3, "opacity": 0.6},
                "encoding": {"x": low, "x2": {"field": "high"}, **colour},
            },
            {
                "mark": {"type": "circle", "size": 90, "opacity": 1},
                "encoding": {"x": quantity("share"), **colour},
            },
            {"mark": label_mark(8), "encoding": {"x": quantity("high"), "text": category("label")}},
        ],
    }
    show_chart(table, spec, alt="The prediction before and after your results")


def _show_curve(answer: SubstanceAnswer, outlook: Outlook) -> None:
    """Chart how much of the prediction is expected to be misplaced, by number of observations."""
    between = uncertainty_curve(answer, outlook.kind, analyst().models, analyst().database)
    points = {0: outlook.misplaced_before, **between, answer.observed: outlook.misplaced}
    table = pd.DataFrame({"observations": points.keys(), "misplaced": points.values()})
    blue, whole = COLOURS["Predicted"], {"tickMinStep": 1, "format": "d"}
    title = f"Expected on the wrong {outlook.kind}"
    spec = {
        "height": 260,
        "title": "Uncertainty",
        "mark": {"type": "line", "color": blue, "point": {"color": blue}},
        "encoding": {
            "x": quantity("observations", title="Observations", axis=whole),
            "y": quantity("misplaced", title=title, axis={"format": "%"}),
            "tooltip": [quantity("observations"), quantity("misplaced", format=".0%")],
        },
    }
    show_chart(table, spec, alt="Uncertainty after each observation")
