"""Verdicts beside a prediction, on any page, and the way from there to reviewing it."""

from collections.abc import Collection

import streamlit as st

from core.analysis.reviews import describe_reviews
from core.analysis.reviews.agreement import is_disputed
from core.vocabulary.places import Place
from core.workspace.reviews.store import Among, Panel
from dashboard.widgets.text import link, literal

OPEN_UP_TO = 3
SHOWN = 50


def place_option(place: Place) -> str:
    return f"shelf: {place.name}" if place.kind == "shelf" else place.name


def review_link(panel: Panel, hazard: str, place: Place) -> str:
    """The verdicts on a place's hazard so far, or else an invitation."""
    text = describe_reviews.tally(panel) or "review"
    return link(text, "review", **_address(hazard, place, "hazards"))


def review_menu(pairs: Collection[tuple[str, Place]], among: Among) -> None:
    """Unlike a link in Markdown, these keep the visit, and with it a pasted description."""
    one_place = len({place for _, place in pairs}) == 1
    with st.popover("Review a prediction", icon=":material/rate_review:"):
        for substance, place in pairs:
            hazard = substance if one_place else f"{substance} in {place.name}"
            st.page_link(
                "app_pages/review.py",
                label=literal(hazard if among == "hazards" else place.name),
                query_params=_address(substance, place, among),
            )


def panel_lines(panel: Panel) -> str:
    return "\n".join(f"- {literal(describe_reviews.quoted(each))}" for each in panel)


def show_verdicts(panels: Collection[Panel]) -> None:
    """Below a chart: who said what and why, also of predictions that rank too low to be drawn."""
    if not panels:
        return
    summary = describe_reviews.overview(panels)
    with st.expander(summary, expanded=len(panels) <= OPEN_UP_TO, icon=":material/rate_review:"):
        latest = sorted(panels, key=lambda panel: (not is_disputed(panel), -panel[-1].id))
        st.markdown("\n\n".join(map(_entry, latest[:SHOWN])))
        more = "The Review page lists the rest. " * (len(panels) > SHOWN)
        st.caption(more + describe_reviews.OPINION)


def _entry(panel: Panel) -> str:
    name = literal(describe_reviews.title(panel[0].prediction))
    badge = " :orange-badge[experts disagree]" * is_disputed(panel)
    return f"**{name}**{badge}\n{panel_lines(panel)}"


def _address(substance: str, place: Place, among: Among) -> dict[str, str]:
    named = {"substance": substance} if substance else {}
    return {**named, "in": place_option(place), "among": among}
