"""Fill the description box with a Wikipedia lead, when the user asks for it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import FoodriskError
from core.sources.wikipedia import LICENCE, LICENCE_URL, Article, article_titled, search_articles
from core.vocabulary.query import Query
from dashboard.access.server import serving
from dashboard.widgets.inputs import choose
from dashboard.widgets.text import literal


def wikipedia_lead(row: DeltaGenerator) -> None:
    """Adds a button to `row`, which looks up the name in the substance input."""
    if serving().demo:
        return
    name = st.session_state.get("substance") or ""
    row.button(
        "Fetch from Wikipedia",
        icon=":material/public:",
        disabled=not name,
        help="Sends the name above to Wikipedia." if name else "Type a name above first.",
        on_click=_fetch,
        args=(name,),
    )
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


def _fetch(name: str) -> None:
    try:
        exact = article_titled(name)
        st.session_state.wikipedia = name, [exact] if exact else search_articles(name), None
    except FoodriskError as error:
        st.session_state.wikipedia = name, [], str(error)
        return
    if exact:
        choose(Query(name, exact.lead))


def _credit(article: Article) -> str:
    return f"[{literal(article.title)}]({article.url}) ([{LICENCE}]({LICENCE_URL}))"
