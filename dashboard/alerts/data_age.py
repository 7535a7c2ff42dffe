"""The line that says that the data is old, with a button that updates it in place."""

from collections.abc import Sequence

import streamlit as st

from core.analysis.alerts.data_age import data_age
from core.workspace.access.users import Role
from dashboard.access.server import serving
from dashboard.session import analyst
from dashboard.widgets.text import literal


def data_age_note() -> None:
    """Show nothing while the data is current. Call it at most once on a page."""
    shared = analyst()
    age = data_age(shared.shipped, shared.database)
    outcome, errors = st.session_state.pop("update_outcome", ("", []))
    if outcome:
        st.toast(literal(outcome), icon=":material/sync:")
    for error in errors:
        st.error(literal(error), icon=":material/cloud_off:")
    if not age.stale:
        return
    may_update = shared.database.user.may(Role.ANALYST) and not serving().demo
    advice = "" if may_update or serving().demo else " An analyst can update it."
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(f":material/history: {age.notice}{advice}", width="content")
        clicked = may_update and st.button(
            "Update now",
            size="small",
            icon=":material/sync:",
            help=f"Fetches new incidents from {' and '.join(age.stale)}. It sends only dates.",
        )
    if clicked:
        _update(age.stale)


def _update(services: Sequence[str]) -> None:
    """Any click, Cancel included, ends this run of the script and with it the update."""
    from core.analysis.incidents.updating import FEEDS, Progress, update_all  # slow to import

    feeds = [feed for feed in FEEDS.values() if feed.service.name in services]
    bars = {name: st.progress(0.0, name) for name in services}
    st.button("Cancel", key="cancel-update")
    latest: dict[str, Progress] = {}
    for feed, progress in update_all(feeds, analyst().importer):
        name = feed.service.name
        latest[name] = progress
        state = f"waiting for {progress.waited:.0f} s" if progress.waited else "reading"
        bars[name].progress(progress.done, f"{name}: {state}, {progress.report.added:,} added")
        st.session_state.update_outcome = (
            " ".join(
                f"{service} is read to {each.read_to}: {each.report.added:,} added."
                for service, each in latest.items()
                if each.read_to
            ),
            [each.error for each in latest.values() if each.error],
        )
    st.rerun()
