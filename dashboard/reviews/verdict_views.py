"""Show experts' verdicts on other pages, with links to the Review page."""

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
    """Return a place's label in the Review page's list of foods and shelves."""
    return f"shelf: {place.name}" if place.kind == "shelf" else place.name


def review_link(panel: Panel, hazard: str, place: Place) -> str:
    """Return a Markdown link to the Review page, labelled with the verdicts so far or "review"."""
    text = describe_reviews.tally(panel) or "review"
    return link(text, "review", **_address(hazard, place, "hazards"))


def review_menu(pairs: Collection[tuple[str, Place]], among: Among) -> None:
    """Show a menu of links that open each (substance, place) on the Review page.

    Unlike Markdown links, these keep the session, and with it a pasted description.
    """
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
    """Return the verdicts on one prediction as a Markdown list."""
    return "\n".join(f"- {literal(describe_reviews.quoted(each))}" for each in panel)


def show_verdicts(panels: Collection[Panel]) -> None:
    """Show the verdicts on each prediction in an expander, disputed and latest ones first."""
    if not panels:
        return
    summary = describe_reviews.overview(panels)
    with st.expander(summary, expanded=len(panels) <= OPEN_UP_TO, icon=":material/rate_review:"):
        latest = sorted(panels, key=lambda panel: (not is_disputed(panel), -panel[-1].id))
        st.markdown("\n\n".join(map(_entry, latest[:SHOWN])))
        more = "The Review page lists the rest. " if len(panels) > SHOWN else ""
        st.caption(more + describe_reviews.OPINION)


def _entry(panel: Panel) -> str:
    name = literal(describe_reviews.title(panel[0].prediction))
    badge = " :orange-badge[experts disagree]" if is_disputed(panel) else ""
    return f"**{name}**{badge}\n{panel_lines(panel)}"


def _address(substance: str, place: Place, among: Among) -> dict[str, str]:
    named = {"substance": substance} if substance else {}
    return {**named, "in": place_option(place), "among": among}
