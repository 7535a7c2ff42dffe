"""The Queue tab: one prediction at a time, with its evidence."""

from dataclasses import dataclass, field
from itertools import islice

import streamlit as st

from core.analysis.review import panel_of, predict
from core.analysis.reviews import describe_reviews
from core.analysis.reviews.evidence import dossier
from core.analysis.reviews.queue import QueueItem, queue
from core.analysis.substance.describe_substance import FAR_WARNING
from core.models.checkpoints import Checkpoints
from core.wording import counted
from core.workspace.reviews.store import Among, Panel, Prediction, Review
from dashboard.reviews import form as review_form
from dashboard.reviews.filters import ReviewFilter, clear_filters
from dashboard.reviews.verdict_views import panel_lines
from dashboard.session import analyst
from dashboard.widgets.text import food_link, literal, shelf_link, substance_link

BATCH = 4  # predictions fetched at a time: one turn of each of the queue's sources
_AMONG: dict[str, Among] = {"places": "places", "hazards": "hazards"}


@dataclass
class _QueueState:
    """A visitor's next items, kept so that other people's entries do not change the one shown."""

    asked: ReviewFilter
    second: bool  # only second opinions
    models: Checkpoints
    items: list[QueueItem] = field(default_factory=list)
    skipped: set[Prediction] = field(default_factory=set)
    last: QueueItem | None = None  # the item that was judged last, for Undo


def queue_tab(asked: ReviewFilter) -> None:
    """Show the chosen prediction, or else the next in the queue, with the verdict buttons."""
    if asked.substance and asked.place:
        among = _AMONG.get(st.query_params.get("among", ""))
        _card(predict(analyst(), asked.substance, asked.place, among), "The prediction you chose")
        st.button("Back to the whole queue", on_click=clear_filters, icon=":material/arrow_back:")
    else:
        _next_in_queue(asked)
    review_form.start_pause()


def _next_in_queue(asked: ReviewFilter) -> None:
    second = st.session_state.get("second", False)
    held: _QueueState | None = st.session_state.get("review_held")
    wanted = asked, second, analyst().models
    if held is None or (held.asked, held.second, held.models) != wanted:
        held = st.session_state.review_held = _QueueState(*wanted)
    with st.spinner("Choosing predictions…"):
        _refill(held)
    if held.items:
        queued, why = held.items[0].prediction, describe_reviews.WHY[held.items[0].why]
        _card(predict(analyst(), queued.substance.query, queued.place, queued.among), why)
    else:
        skipped = f" You skipped {len(held.skipped):,}." if held.skipped else ""
        st.info(describe_reviews.EMPTY + skipped, icon=":material/done_all:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if held.items:
            key = f"skip-{st.session_state.get('review_turn', 0)}"
            st.button("Skip", key=key, shortcut="S", on_click=_skip, args=(held, held.items[0]))
        elif held.skipped:
            st.button("Show those again", on_click=held.skipped.clear)
        st.toggle("Only second opinions", key="second", bind="query-params")
        _undo(held)
    if following := [literal(describe_reviews.title(each.prediction)) for each in held.items[1:]]:
        st.caption("Next: " + " · ".join(following))


def _refill(held: _QueueState) -> None:
    while held.items and _own(panel_of(analyst(), held.items[0].prediction)):
        held.last = held.items.pop(0)
    if not held.items:
        asked, second = held.asked, held.second
        found = queue(
            analyst(), asked.substance, asked.place, second_opinions=second, skipped=held.skipped
        )
        held.items = list(islice(found, BATCH))


def _skip(held: _QueueState, item: QueueItem) -> None:
    held.skipped.add(item.prediction)
    held.items = [each for each in held.items if each != item]
    review_form.advance()


def _undo(held: _QueueState) -> None:
    last: Review | None = st.session_state.get("review_last")
    item = held.last
    if not last or not item or last.verdict == "withdrawn":
        return
    if describe_reviews.title(last.prediction) != describe_reviews.title(item.prediction):
        return

    def undo() -> None:
        review_form.withdraw_verdict(last, "given by mistake")
        held.items.insert(0, item)

    said = f"Recorded: {describe_reviews.title(last.prediction)} is {last.verdict}."
    st.caption(literal(said), width="content")
    st.button("Undo", key=f"verdict-undo-{last.id}", on_click=undo, icon=":material/undo:")


def _card(prediction: Prediction, why: str) -> None:
    panel, found = panel_of(analyst(), prediction), dossier(analyst(), prediction)
    own, place = _own(panel), prediction.place
    with st.container(border=True):
        evidence, verdict = st.columns([3, 2], gap="large")
    with evidence:
        st.badge(why, color="gray")
        st.header(literal(describe_reviews.title(prediction)), anchor=False)
        st.markdown(
            f"**{literal(f'Predicted: {describe_reviews.ranking(prediction)}.')}** "
            + describe_reviews.on_record(prediction)
        )
        if found.far:
            st.warning(FAR_WARNING, icon=":material/help:")
        facts = describe_reviews.evidence(prediction, found)
        st.table({label: literal(text) for label, text in facts}, border="horizontal")
        links = [(food_link if place.kind == "food" else shelf_link)(place.name)]
        if not prediction.substance.text:  # a link cannot carry a description
            links.insert(0, substance_link(prediction.substance.name))
        st.caption(f"More on {' and '.join(links)}. {describe_reviews.OPINION}")
        if own:
            st.success(
                literal(f"Your verdict: {describe_reviews.quoted(own)}. A new one replaces it.")
            )
        if others := tuple(each for each in panel if each != own):
            # Closed until the expert has judged, so that a second opinion is their own.
            with st.expander(f"{counted(len(others), 'verdict')} by others", expanded=bool(own)):
                st.markdown(panel_lines(others))
    with verdict:
        review_form.verdict_form(prediction, own)


def _own(panel: Panel) -> Review | None:
    return next((each for each in panel if each.author == analyst().database.user.name), None)
