"""The demo's notice and its guided tour. The pages give the answers; the words quote no figure."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.analysis.screening import record, screen
from core.sources.materials import SAMPLE, read_materials
from core.vocabulary.query import Query
from core.wording import percent
from core.workspace.entries import Details
from core.workspace.materials.store import MaterialLists
from core.workspace.observations.store import Search
from dashboard.access.demo import KEPT_SECONDS, visits
from dashboard.screening.upload import SAMPLE_NAME
from dashboard.session import analyst, visit, visit_token
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.inputs import NEW_DYE, choose
from dashboard.widgets.text import literal

NEWS = Query("Sudan I")
TESTED, FOUND_IN = Query("rhodamine B"), "honey"
PRETEND_NOTE = "The tour's pretend result."


@dataclass(frozen=True, slots=True)
class TourStep:
    title: str
    words: str
    page: str  # its file in app_pages
    ask: Callable[[], None] = lambda: None  # fills in the page's inputs
    action: tuple[str, Callable[[], str]] | None = None  # a button, which says what came of it
    chart: Callable[[], None] | None = None  # drawn in the card, if the page's is out of sight


def _open_sample_list() -> None:
    own = analyst()
    if SAMPLE_NAME not in MaterialLists(own.database).names():
        materials = read_materials(SAMPLE.read_bytes(), "sample.csv")
        record(screen(SAMPLE_NAME, materials, own.models, own.encoder, own.database), own.database)
    st.query_params["list"] = SAMPLE_NAME


def _enter_result() -> str:
    def share() -> float:
        foods = analyst().substance(TESTED).foods
        return next(each.probability for each in foods if each.name == FOUND_IN)

    if analyst().observations.count(Search(words=PRETEND_NOTE)):  # as after a double click
        return f"It is entered, and the predicted share of {FOUND_IN} is now {percent(share())}."
    before = share()
    analyst().observe(TESTED, FOUND_IN, details=Details(note=PRETEND_NOTE))
    return f"The predicted share of {FOUND_IN} went from {percent(before)} to {percent(share())}."


def _before_and_after() -> None:
    foods = analyst().substance(TESTED).foods
    bars = [
        Bar(each.name, series, share, percent(share))
        for at, each in enumerate(foods)
        if at < 4 or each.name == FOUND_IN
        for series, share in (("Before your results", each.before), ("Predicted", each.probability))
    ]
    axis = f"Share of the incidents of {TESTED.name}"
    show_bars(bars, axis, alt="The prediction before and after your results")


STEPS = (
    TourStep(
        "A substance is in the news",
        f"Say that it is {NEWS.name}, an industrial dye. Which foods should a lab sample? The "
        "chart ranks them, and keeps what was **reported** apart from what is **predicted**.",
        "substance",
        partial(choose, NEWS),
    ),
    TourStep(
        "Something never seen before",
        "This dye has no name and no record, only a description. foodrisk still answers, from the "
        "known substances that it resembles, and shows the words that mattered, further down.",
        "substance",
        partial(choose, NEW_DYE),
    ),
    TourStep(
        "Start from a food",
        "Now the other way round: we buy sesame from India, so what do we test it for? Change the "
        "origin, and the ranking follows.",
        "food",
        lambda: st.session_state.update(food="sesame", origin="India", kind=None),
    ),
    TourStep(
        "A whole list of materials",
        "A spice importer's sample list becomes a ranked test plan, with a dated workbook for the "
        "audit file.",
        "materials",
        _open_sample_list,
    ),
    TourStep(
        "It learns from your lab",
        f"Suppose that your lab finds the dye {TESTED.name} in {FOUND_IN}. Enter that pretend "
        "result, and watch the prediction move.",
        "observations",
        partial(choose, TESTED),
        (f"Enter it: present in {FOUND_IN}", _enter_result),
        _before_and_after,
    ),
    TourStep(
        "An expert has a say",
        "Predictions with no record behind them wait here, with their evidence. Give one a "
        "verdict: the next analyst sees it beside the model's number, which it never changes.",
        "review",
    ),
    TourStep(
        "How far can you trust it?",
        "Each model is tested on data that it never saw, beside a simple rule, and its worst "
        "misses are listed. That ends the tour: try a question of your own.",
        "quality",
    ),
)
NUMBERED = len(STEPS) - 1  # the last is the way out


def demo_banner(page: str) -> None:
    """Call it before the page's own widgets. `page` is its path in the URL."""
    own = visit()
    with st.sidebar:
        st.caption(
            "What you enter is seen by no other visitor, and is deleted after "
            f"{KEPT_SECONDS // 60} idle minutes. Enter nothing confidential."
        )
        if st.button("Delete my entries", icon=":material/restart_alt:", size="small"):
            visits.end(token := visit_token())
            visits.attend(token).uploads = own.uploads
            st.session_state.clear()
            st.switch_page("app_pages/substance.py")
    with st.container(border=True, gap="xsmall"):
        if own.full:
            st.warning("Your demo workspace is full. To enter more, delete your entries.")
        if own.step is not None:
            _card(own.step, page or "substance")
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                ":orange-badge[Demo] The models are real. Your workspace is a throwaway one.",
                width="stretch",
            )
            if st.button("Take the two-minute tour", type="primary", icon=":material/tour:"):
                _go(0)


def _card(at: int, page: str) -> None:
    step = STEPS[at]
    number = f"{at + 1} of {NUMBERED}: " if at < NUMBERED else ""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f":orange-badge[Demo tour] **{number}{step.title}**", width="stretch")
        # Each step has its own keys, so that the second half of a double click misses.
        if st.button("Back", key=f"tour-back-{at}", disabled=at == 0):
            _go(at - 1)
        if at < NUMBERED and st.button("Next", key=f"tour-next-{at}", type="primary"):
            _go(at + 1)
        if st.button("Exit the tour", type="tertiary" if at < NUMBERED else "primary"):
            visit().step = None
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(step.words, width="stretch")
        if page != step.page:
            if st.button("Show this step"):
                _go(at)
        elif step.action and st.button(step.action[0], icon=":material/add:"):
            st.session_state.tour_outcome = step.action[1]()
            _go(at)
    if outcome := st.session_state.pop("tour_outcome", None):
        st.success(literal(outcome), icon=":material/check:")
    if step.chart and page == step.page:
        step.chart()
    # A reload starts a new session: it gets the step's question, unless its URL asks another.
    if st.session_state.get("tour_arrived", not st.query_params) and page == step.page:
        with st.spinner("Preparing…"):
            step.ask()
    st.session_state.tour_arrived = False


def _go(at: int) -> None:
    """The inputs are filled in on arrival, as leaving a page clears those that are in its URL."""
    visit().step = at
    st.session_state.tour_arrived = True
    st.switch_page(f"app_pages/{STEPS[at].page}.py")
