"""Keep Back, reload and copied addresses working across pages.

When the page changes, Streamlit 1.69 drops every parameter that a widget of the old page was bound
to, even one that a link or Back asks for. It also adds the emptied address of the old page to the
browser's history. This module undoes both, partly through Streamlit's internals.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

_SUBSTANCE_PAGES = ("map", "observations", "substitutes")
# One click or key press adds at most one entry to the history. Later changes replace that entry.
_ONE_ENTRY_AN_ACTION = """<span id="history-script"></span><script>
if (!window.historyPatched) {
  window.historyPatched = true;
  const [push, replace] = [history.pushState, history.replaceState];
  let mayPush = false;
  for (const action of ["click", "keydown"]) addEventListener(action, () => (mayPush = true), true);
  addEventListener("popstate", () => (mayPush = false));
  const change = (how, entry) => { mayPush = false; how.apply(history, entry); };
  history.pushState = (...entry) => change(mayPush ? push : replace, entry);
  history.replaceState = (...entry) => change(replace, entry);
}
</script>"""


def came_by_history() -> bool:
    """Return whether this run was started by the browser's Back or Forward."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def link_parameters(asked: str, left: str, page: str = "") -> dict[str, list[str]]:
    """Return the parameters that a link asked for.

    The browser sends them in the query string `asked`, after the bound parameters of the page that
    was left, whose query string was `left`. It omits those of widgets that it has not drawn
    yet, so a lone `substance` may be the link's. It is kept if `page` has a substance input.
    """
    old, parameters = parse_qs(left), {}
    for name, values in parse_qs(asked).items():
        carried = old.get(name, [])
        if own := values[len(carried) :] if values[: len(carried)] == carried else values:
            parameters[name] = own
    if "substance" in (sent := parse_qs(asked)) and page in _SUBSTANCE_PAGES:
        parameters.setdefault("substance", sent["substance"][-1:])
    return parameters


@contextmanager
def whole_address(page: str) -> Iterator[None]:
    """Run the page with this path in the block, with all the parameters that were asked for."""
    context = get_script_run_ctx()
    assert context
    st.html(_ONE_ENTRY_AN_ACTION, unsafe_allow_javascript=True)
    # Each run has its own dict, since an interrupted run may end after the next has begun.
    own = {"page": page, "query": context.query_string}
    last, st.session_state.last_address = st.session_state.get("last_address", own), own
    if last["page"] != page:
        left = "" if came_by_history() else last["query"]
        asked = link_parameters(context.query_string, left, page)
        with context.session_state.query_params() as parameters:
            kept = {name: parameters.get_all(name) for name in parameters}
            if kept | asked != kept:
                query = urlencode(kept | asked, doseq=True)
                parameters.set_initial_query_params(query)
                parameters.populate_from_query_string(query)
            parameters._send_query_param_msg()
        own["query"] = context.query_string
    try:
        yield
    finally:  # a stopped script may no longer use st.session_state, so its dict is changed
        own["query"] = context.query_string
