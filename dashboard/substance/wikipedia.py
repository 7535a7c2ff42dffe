"""Fill the description box with a Wikipedia lead, when the user asks for it."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import FoodriskError
from core.sources.services import BackgroundCall
from core.sources.wikipedia import LICENCE, LICENCE_URL, Article, look_up
from core.vocabulary.query import Query
from dashboard.access.server import serving
from dashboard.widgets.inputs import choose
from dashboard.widgets.text import literal


def fill_description() -> None:
    """Put an article that has just been fetched into the input. Call it before the input."""
    if query := st.session_state.pop("wikipedia_exact", None):
        choose(query)


def wikipedia_lead(row: DeltaGenerator) -> None:
    """Adds a button to `row`, which looks up the name in the substance input."""
    if serving().demo:
        return
    name = st.session_state.get("substance") or ""
    if row.button(
        "Fetch from Wikipedia",
        icon=":material/public:",
        disabled=not name,
        help="Sends the name above to Wikipedia." if name else "Type a name above first.",
    ):
        _fetch(name, row)
    asked, choices, failure = st.session_state.get("wikipedia", (None, [], None))
    if asked != name:
        return
    used = next(
        (each for each in choices if each.lead == st.session_state.get("description")), None
    )
    if failure:
        st.error(literal(failure), icon=":material/cloud_off:")
    elif not choices:
        st.caption(f"Wikipedia has no article on {literal(name)}.")
    elif used:
        st.caption(f"From the Wikipedia article {_credit(used)}. Check that it is what you mean.")
    else:
        st.caption("Choose the article that is about this substance, if any is.")
        for at, article in enumerate(choices):
            with st.container(horizontal=True, vertical_alignment="center"):
                query = Query(name, article.lead)
                st.button("Use", key=f"article-{at}", on_click=choose, args=(query,), size="small")
                st.caption(f"{_credit(article)}: {literal(article.lead[:160])}…")


def _fetch(name: str, row: DeltaGenerator) -> None:
    """Wait for the lookup. Any click, Cancel included, ends this run and with it the lookup."""
    call = BackgroundCall(partial(look_up, name))
    row.button("Cancel", key="cancel-wikipedia")
    status = st.empty()
    status.caption("Asking Wikipedia…")
    for seconds in call.ticks():
        status.caption(f"Waiting for Wikipedia: {seconds:.0f} s")
    try:
        found = call.result()
    except FoodriskError as error:
        st.session_state.wikipedia = name, [], str(error)
    else:
        st.session_state.wikipedia = name, found.articles, None
        if found.is_exact:
            st.session_state.wikipedia_exact = Query(name, found.articles[0].lead)
    st.rerun()


def _credit(article: Article) -> str:
    return f"[{literal(article.title)}]({article.url}) ([{LICENCE}]({LICENCE_URL}))"
