"""The Data page's updates from RASFF and openFDA."""

import streamlit as st

from core.analysis.incidents.browsing import summary
from core.analysis.incidents.updating import FEEDS, Feed, Progress, next_start, update
from dashboard.data.reports import may_import, show_details
from dashboard.session import analyst
from dashboard.widgets.text import literal


def updating() -> None:
    st.write(
        "Fetch new incidents from the authorities. This sends them only a range of dates, and only "
        "when you press a button. If it is interrupted, the next update goes on from there."
    )
    if not may_import():
        st.info("Updating needs the analyst role.", icon=":material/lock:")
    finished = st.session_state.pop("updated", {})
    chosen = None
    for column, feed in zip(st.columns(len(FEEDS), border=True), FEEDS.values(), strict=True):
        name = feed.service.name
        with column:
            st.markdown(f"**{name}**")
            start = next_start(feed, analyst().importer)
            st.caption(f"The next update reads from {start} to today.")
            if st.button(f"Update from {name}", icon=":material/sync:", disabled=not may_import()):
                chosen = column, feed
            elif last := finished.get(name):
                _outcome(last)
    if chosen:
        with chosen[0]:
            _run_update(chosen[1])


def _run_update(feed: Feed) -> None:
    """Any click, Cancel included, ends this run of the script and with it the update."""
    name = feed.service.name
    bar = st.progress(0.0)
    st.button("Cancel", key=f"cancel-{feed.kind}")
    for progress in update(feed, analyst().importer):
        st.session_state.updated = {name: progress}
        state = f"Waiting for {name}: {progress.waited:.0f} s." if progress.waited else "Reading…"
        bar.progress(progress.done, f"{state} {summary(progress.report)}")
    st.rerun()


def _outcome(last: Progress) -> None:
    if last.error:
        st.error(literal(last.error), icon=":material/cloud_off:")
    elif last.done < 1:
        st.info("The update was cancelled. The next one goes on from where it stopped.")
    if last.read_to:
        st.success(summary(last.report), title=f"Read to {last.read_to}")
        show_details(last.report)
