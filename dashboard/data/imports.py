"""The Data page's imports and updates, and their history."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.incidents.browsing import evidence, remarks, summary
from core.analysis.incidents.importing import KINDS, ImportReport, Preview
from core.analysis.incidents.updating import FEEDS, Feed, Progress, next_start, update
from core.analysis.substance.describe_substance import counted
from core.errors import FoodriskError
from core.sources.incidents.incident_files import MAX_ROWS
from core.sources.tables.dates import Order
from core.sources.tables.reader import Rejection
from core.workspace.access.users import Role
from core.workspace.incidents.store import MAX_REASON, Import
from dashboard.data.views import show_evidence
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

MOST_LISTED = 30
TEMPLATE = pd.DataFrame(columns=["reference", "date", "hazard", "product", "origin"])
ORDERS: dict[str, Order | None] = {
    "Work it out": None,
    "3 April": "day-first",
    "4 March": "month-first",
}


def _may_import() -> bool:
    return analyst().database.user.may(Role.ANALYST)


def importing() -> None:
    if not _may_import():
        st.info("Importing needs the analyst role.", icon=":material/lock:")
        return
    if done := st.session_state.pop("imported", None):
        st.success(summary(done), title="Imported", icon=":material/check:")
        _details(done)
    # A new key after each import empties the box.
    upload = st.file_uploader(
        "A RASFF Window export, or your own table with the columns date, hazard and product",
        key=f"incident-file-{st.session_state.get('imports_made', 0)}",
    )
    if upload is None:
        st.caption(
            f"CSV or XLSX, of up to {MAX_ROWS:,} rows. You see how it is "
            "understood before anything is stored, and an import can be undone."
        )
        download(TEMPLATE, "incident-template", "Download an empty table")
        return
    order = ORDERS[st.radio("The date 03/04/2025 means", list(ORDERS), horizontal=True)]
    key = upload.file_id, order, analyst().incidents.version(), analyst().shipped.manifest.version
    if st.session_state.get("preview_of") != key:
        with st.spinner("Reading the file…"):
            preview = analyst().importer.preview_file(upload.getvalue(), upload.name, order)
        st.session_state.update(preview=preview, preview_of=key)
    _preview(st.session_state.preview)


def _preview(preview: Preview) -> None:
    report = preview.report
    st.markdown(f"**{KINDS[report.kind]}, preview only: {summary(report)}**")
    # The key changes with the import, so the second half of a double click finds no button.
    key = f"import-at-{preview.version}"
    if st.button("Import this file", key=key, type="primary", disabled=not preview.matched):
        with st.spinner("Importing…"):
            st.session_state.imported = analyst().importer.commit(preview)
        st.session_state.imports_made = st.session_state.get("imports_made", 0) + 1
        st.session_state.update(preview=None, preview_of=None)
        st.rerun()
    _details(report)
    if preview.matched:
        st.caption("How the rows are understood")
        show_evidence(evidence(preview.matched.items(), analyst().shipped))


def _details(report: ImportReport) -> None:
    for remark in remarks(report, analyst().shipped):
        st.markdown(literal(remark))
    _rejected(report.rejected, report.number or 0, expanded=True)


def _rejected(rejected: Sequence[Rejection], number: int, *, expanded: bool) -> None:
    if rejected:
        with st.expander(counted(len(rejected), "rejected row"), expanded, icon=":material/block:"):
            table = pd.DataFrame({"Row": each.row, "Reason": each.reason} for each in rejected)
            st.dataframe(table, hide_index=True, alt="Rejected rows, with reasons")
            download(table, f"rejected-rows-{number}")


def updating() -> None:
    st.write(
        "Fetch new incidents from the authorities. This sends them only a range of dates, and only "
        "when you press a button. If it is interrupted, the next update goes on from there."
    )
    if not _may_import():
        st.info("Updating needs the analyst role.", icon=":material/lock:")
    finished = st.session_state.pop("updated", {})
    chosen = None
    for column, feed in zip(st.columns(len(FEEDS), border=True), FEEDS.values(), strict=True):
        name = feed.service.name
        with column:
            st.markdown(f"**{name}**")
            start = next_start(feed, analyst().importer)
            st.caption(f"The next update reads from {start} to today.")
            if st.button(f"Update from {name}", icon=":material/sync:", disabled=not _may_import()):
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
        _details(last.report)


def history() -> None:
    if failure := st.session_state.pop("failure", None):
        st.error(literal(failure))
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
        elif _may_import():
            with (
                st.popover("Undo", icon=":material/undo:"),
                st.form(f"undo-{each.id}", border=False, width=480),
            ):
                st.text_input("Why is it undone?", key=f"why-undo-{each.id}", max_chars=MAX_REASON)
                st.form_submit_button("Undo this import", on_click=_undo, args=(each.id,))
    if each.undone_because:
        st.caption(f"Reason: {literal(each.undone_because)}")
    rejected = [Rejection(*row) for part in each.parts for row in part.rejected]
    _rejected(rejected, each.id, expanded=False)


def _undo(number: int) -> None:
    if not (reason := st.session_state[f"why-undo-{number}"].strip()):
        st.session_state.failure = "Nothing was undone: give a reason, for the history."
        return
    try:
        analyst().incidents.undo(number, reason)
    except FoodriskError as error:
        st.session_state.failure = str(error)
