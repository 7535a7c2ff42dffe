"""The Data page's list of imports, each of which can be undone."""

import streamlit as st

from core.analysis.incidents.browsing import describe_undo
from core.analysis.incidents.importing import KINDS
from core.errors import FoodriskError
from core.sources.tables import Rejection
from core.wording import counted
from core.workspace.incidents.store import MAX_REASON, Import
from dashboard.data.reports import may_import, show_rejected
from dashboard.session import analyst
from dashboard.widgets.text import literal

MOST_LISTED = 30


def history() -> None:
    if failure := st.session_state.pop("failure", None):
        st.error(literal(failure))
    if undone := st.session_state.pop("undone", None):
        st.success(undone, icon=":material/undo:")
    imports = analyst().incidents.history()
    if not imports:
        st.write("Nothing has been imported yet.")
    for each in imports[:MOST_LISTED]:
        with st.container(border=True):
            _entry(each)
    if len(imports) > MOST_LISTED:
        st.caption("`foodrisk imports` lists and undoes the earlier ones.")


def _entry(each: Import) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{KINDS[each.kind]}** {literal(each.name)}  \n"
            f"{counted(each.added, 'incident')} added and {each.updated:,} updated by "
            f"{literal(each.author)}, {each.recorded_at:%Y-%m-%d %H:%M} UTC",
            width="stretch",
        )
        if each.undone_at:
            when = f"{each.undone_at:%Y-%m-%d %H:%M}"
            st.caption(f"Undone by {literal(each.undone_by or '')}, {when} UTC", width="content")
        elif may_import():
            with (
                st.popover("Undo", icon=":material/undo:"),
                st.form(f"undo-{each.id}", border=False, width=480),
            ):
                st.text_input("Why is it undone?", key=f"why-undo-{each.id}", max_chars=MAX_REASON)
                st.form_submit_button("Undo this import", on_click=_undo, args=(each.id,))
    if each.undone_because:
        st.caption(f"Reason: {literal(each.undone_because)}")
    rejected = [Rejection(*row) for part in each.parts for row in part.rejected]
    show_rejected(rejected, each.id, expanded=False)


def _undo(number: int) -> None:
    if not (reason := st.session_state[f"why-undo-{number}"].strip()):
        st.session_state.failure = "Nothing was undone: give a reason, for the history."
        return
    try:
        analyst().incidents.undo(number, reason)
        st.session_state.undone = describe_undo(number, analyst().incidents)
    except FoodriskError as error:
        st.session_state.failure = str(error)
