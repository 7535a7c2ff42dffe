"""The substance input. Its name is in the address, and so is a description that fits."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import compress
from typing import TypeVar
from urllib.parse import quote_plus

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.substance.identify import Subject
from core.models.checkpoints import Checkpoints
from core.vocabulary.query import Query
from dashboard.address import came_by_history
from dashboard.session import analyst
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.text import literal

Choice = TypeVar("Choice")

NEW_DYE = Query(
    text="A bright orange-red synthetic azo dye that dissolves in fats and oils but not in water. "
    "It is made for colouring waxes, polishes, solvents and plastics, is suspected of causing "
    "cancer, and is not permitted in food."
)


COMMON = 200  # products
# Characters of an encoded description. Common proxies refuse a request line or header of 8 kB.
LONGEST_IN_ADDRESS = 4000


def substance_names() -> list[str]:
    return _completions(analyst().models)


@lru_cache(maxsize=2)
def _completions(models: Checkpoints) -> list[str]:
    """Hazards and common ingredients. A browser takes 150 ms a click to redraw the whole list."""
    offered = (models.records.incidents > 0) | (models.records.products >= COMMON)
    return sorted((each.name for each in compress(models.substances, offered)), key=str.lower)


def choose(query: Query) -> None:
    """Put a query into the input. Call it from a callback."""
    st.session_state.substance = query.name or None
    st.session_state.description = query.text
    st.session_state.describing = bool(query.text)
    st.session_state.last_query = query


def substance_input(
    examples: Mapping[str, Query], beside_text: Callable[[DeltaGenerator], None] | None = None
) -> Query | None:
    """A name with completion, a pasted description, or both; None until there is one."""
    _description_from_address()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Name, E number or CAS number",
            substance_names(),
            index=None,
            key="substance",
            bind="query-params",
            accept_new_options=True,
            filter_mode="prefix",
            placeholder="Type any name, known or new, and press Enter",
            icon=":material/search:",
        )
        describing = st.toggle(
            "Paste a description", key="describing", persist_state="session", on_change=_drop_known
        )
    _clear_description_of_another(name or "")
    with steady_slot():
        text = _description_input(name or "", beside_text) if describing else ""
        _description_to_address(text)
    example_buttons("Try", examples)
    return Query.checked(name or "", text) if name or text.strip() else None


def _description_input(name: str, beside_text: Callable[[DeltaGenerator], None] | None) -> str:
    # Without this, a text that an example put in is drawn empty on the next page.
    if st.session_state.get("described_on") != st.context.url:
        st.session_state.described_on = st.context.url
        st.session_state.description = st.session_state.get("description", "")
    text = st.text_area(
        "Description",
        key="description",
        persist_state="session",
        placeholder="A few sentences on what it is, or a whole article. The name is optional.",
    )
    row = st.container(horizontal=True)
    row.button("Use this description")  # leaving the box is what sends the text
    if beside_text:
        beside_text(row)
    if not text and (cleared := st.session_state.get("cleared_description")):
        row.button("Bring back the last description", on_click=choose, args=(Query(name, cleared),))
    return text


def _fits_address(text: str) -> bool:
    return len(text) <= LONGEST_IN_ADDRESS and len(quote_plus(text)) <= LONGEST_IN_ADDRESS


def _description_from_address() -> None:
    """Fill the description from the address, in a new tab and after Back or Forward."""
    text, state = st.query_params.get("text", ""), st.session_state
    if came_by_history():
        last = state.get("last_query", Query())
        same_name = last.name == st.query_params.get("substance", "")
        if not text and same_name and not _fits_address(last.text):
            text = last.text
    elif not text or "last_query" in state:
        return
    state.update(description=text, describing=bool(text))
    state.last_query = Query(st.query_params.get("substance", ""), text)


def _clear_description_of_another(name: str) -> None:
    """Empty the description when a new name is typed, so that it cannot answer for that name."""
    state = st.session_state
    last, text = state.get("last_query", Query(name)), state.get("description", "")
    if name and name != last.name and text and text == last.text:
        state.cleared_description, state.description = text, ""
    state.last_query = Query(name, state.get("description", ""))


def _description_to_address(text: str) -> None:
    shown = text if _fits_address(text) else ""
    if shown != text:
        st.caption("This description is too long for the address, so a copied address lacks it.")
    if not shown:
        st.query_params.pop("text", None)
    elif st.query_params.get("text") != shown:
        st.query_params["text"] = shown


def _drop_known() -> None:
    """A known name left over from the last question would win over the new description."""
    name = st.session_state.get("substance")
    if st.session_state.describing and name and analyst().models.substances.resolve(name):
        st.session_state.substance = None


def example_buttons(title: str, examples: Mapping[str, Query]) -> None:
    button_row(title, examples, choose)


def button_row(title: str, choices: Mapping[str, Choice], pick: Callable[[Choice], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(title, width="content")
        for label, choice in choices.items():
            key = f"{title}-{label}"
            st.button(literal(label), key=key, on_click=pick, args=(choice,), size="small")


def named(*names: str) -> dict[str, Query]:
    return {name: Query(name) for name in names}


def identified(query: Query, *, stop: bool = True) -> Subject:
    """Identify the query, and offer near names. An abstention says why, and may end the page."""
    with steady_slot():
        with st.spinner("Reading the text…"):
            subject = analyst().identify(query)
        if subject.reason:
            st.info(subject.reason, title="No answer", icon=":material/block:")
        if subject.suggestions:
            example_buttons("Did you mean", named(*(each.name for each in subject.suggestions)))
        if subject.reason and stop:
            st.stop()
        if subject.substance and query.text:
            st.caption("This name is known, so its records are used and the description is not.")
    return subject


def several_substances(label: str, key: str, most: int | None = None) -> Sequence[str]:
    return st.multiselect(
        label,
        substance_names(),
        key=key,
        bind="query-params",
        max_selections=most,
        accept_new_options=True,
        filter_mode="prefix",
        select_all=False,
        placeholder="Type a name",
    )
