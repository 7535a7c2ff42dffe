"""What every page sits in: sign-in, navigation, and the place where an error becomes a sentence."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.errors import FoodriskError
from dashboard.access.server import serving, show_error
from dashboard.address import whole_address
from dashboard.warm_up import idle_worker, preload

# What Streamlit has no setting for. If a selector stops matching, the page is only less neat.
_STYLE = """<style>
/* A box in a row takes a line of its own before it gets too narrow to read. */
.st-key-substance, .st-key-tested { min-width: 16rem; }
[data-testid="stElementContainer"]:has(#history-script) { display: none; }
/* Laid out, since a chart with no width is not drawn, but not seen, read aloud or focused. */
.st-key-unseen { position: fixed; top: 0; left: -200vw; visibility: hidden; }
/* Streamlit gives each outdated element a fade of its own, and a browser with no GPU then spends a
   third of each click on their layers. One timer dims them all instead, if a run is slow. */
@keyframes dim-stale { to { --stale-opacity: 0.33; } }
.stApp[data-test-script-state="running"] { animation: dim-stale 0s 0.5s forwards; }
[data-stale="true"], [role="tablist"], summary { opacity: var(--stale-opacity, 1) !important; }
[data-stale], [role="tablist"], [role="tablist"] *, details, summary {
  transition: none !important;
}
/* What cannot be drawn narrow scrolls sideways on a phone. */
.st-key-wide { overflow: auto hidden; }
.st-key-wide > div { min-width: 54rem; }
[data-testid="stTable"] table:has(th:nth-child(6)) { min-width: 50rem; }
/* A typed name is offered as "Add: name", though nothing is added. This slides the prefix out. */
[role="option"][data-key="__creatable__"] > div {
  padding-left: 0; border-left: 0.5rem solid transparent; overflow: hidden; text-indent: -2.05em;
}
</style>"""


def show(pages: Mapping[str, Sequence[st.Page]]) -> None:
    # An icon must be set before the navigation, or the browser fetches each page's own from Google.
    st.set_page_config(page_title="foodrisk", page_icon="🌶️", layout="wide")
    st.html(_STYLE)
    try:
        with idle_worker.held_back():
            _show(pages)
    except FoodriskError as error:
        show_error(error)


def _show(pages: Mapping[str, Sequence[st.Page]]) -> None:
    preload()
    from dashboard.session import analyst  # after `preload`; sign-in and the tour only if in use

    served = serving()
    if served.team:
        from dashboard.access.account import admitted

        if not admitted():
            st.navigation(pages, position="hidden")
            return
    current = st.navigation(pages, expanded=True)
    product = "foodrisk demo" if served.demo else "foodrisk"
    st.set_page_config(page_title=f"{current.title} · {product}")
    with whole_address(current.url_path):
        if served.demo:
            from dashboard.tour import demo_banner

            demo_banner(current.url_path)
        st.title(current.title, anchor=False)
        st.sidebar.caption(f"foodrisk · models {analyst().shipped.manifest.version}")
        current.run()
