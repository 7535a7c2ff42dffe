"""The Data page's import of a file of incidents."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.incidents.browsing import ANSWERS, describe_repeat, evidence, summary
from core.analysis.incidents.identity import IncidentRepeat, RepeatAnswer
from core.analysis.incidents.importing import KINDS, Preview
from core.analysis.incidents.matching import with_corrections
from core.sources.incidents.incident_files import MAX_ROWS
from core.wording import counted
from dashboard.data.reports import may_import, show_details
from dashboard.data.views import show_evidence
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.upload import forget_files, kept_files, read_upload

TEMPLATE = pd.DataFrame(columns=["reference", "date", "hazard", "product", "origin"])
_UPLOAD = "incident-file"


def importing() -> None:
    if not may_import():
        st.info("Importing needs the analyst role.", icon=":material/lock:")
        return
    if done := st.session_state.pop("imported", None):
        st.success(summary(done), title="Imported", icon=":material/check:")
        show_details(done)
    label = "A RASFF Window export, or your own table with the columns date, hazard and product"
    if not (files := kept_files(label, _UPLOAD)):
        st.caption(
            f"CSV or a workbook, of up to {MAX_ROWS:,} rows. You see how it is "
            "understood before anything is stored, and an import can be undone."
        )
        download(TEMPLATE, "incident-template", "Download an empty table")
        return
    file, importer = files[0], analyst().importer
    preview = read_upload(
        _UPLOAD,
        file.data,
        lambda choices: importer.preview_file(file.data, file.name, choices),
        version=(file.name, importer.store.version(), importer.shipped.manifest.version),
    )
    if preview:
        _show_preview(_with_answers(preview))


def _with_answers(preview: Preview) -> Preview:
    """Ask about the rows that resemble stored incidents, and apply the answers."""
    answers: dict[int | None, RepeatAnswer] = {}
    for options in dict.fromkeys(each.options for each in preview.repeats):
        alike = [each for each in preview.repeats if each.options == options]
        with st.container(border=True):
            answers |= _ask(alike, f"repeats-{hash(tuple(alike))}")
    if not answers:
        return preview
    asked, kept = st.session_state.get("answered-preview", (None, preview))
    if asked is not preview or kept.answers != answers:
        kept = analyst().importer.answered(preview, answers)
        st.session_state["answered-preview"] = preview, kept
    answered: Preview = kept
    return answered


def _ask(repeats: Sequence[IncidentRepeat], key: str) -> dict[int | None, RepeatAnswer]:
    """One answer for all these rows, which the table can change for single ones."""
    options = repeats[0].options
    verb = "revise a stored incident" if repeats[0].differences else "be stored already"
    st.markdown(f":orange[:material/help:] **{counted(len(repeats), 'row')} may {verb}.**")
    for_all = st.radio(
        "What are they?",
        options,
        index=None,
        key=key,
        format_func=lambda option: f"{option.capitalize()}: {ANSWERS[option]}",
    )
    table = pd.DataFrame(
        [(each.row, for_all, *describe_repeat(each)) for each in repeats],
        columns=["Row", "Answer", "Stored incident", "Difference"],
    )
    edited = st.data_editor(
        table,
        key=f"{key}-{for_all}",
        hide_index=True,
        disabled=["Row", "Stored incident", "Difference"],
        column_config={"Answer": st.column_config.SelectboxColumn(options=options)},
    )
    given = zip(repeats, edited["Answer"], strict=True)
    return {each.row: answer for each, answer in given if answer in options}


def _show_preview(preview: Preview) -> None:
    report = preview.report
    changes = bool(report.added or report.updated)
    if preview.open_repeats:
        st.markdown("**Nothing is stored until you have said what these rows are.**")
    else:
        nothing = "" if changes else " There is nothing to import."
        st.markdown(f"**{KINDS[report.kind]}, preview only: {summary(report)}{nothing}**")
    # The key changes with the import, so the second half of a double click finds no button.
    if st.button(
        "Import this file",
        key=f"import-at-{preview.version}",
        type="primary",
        disabled=bool(preview.open_repeats) or not changes,
    ):
        with st.spinner("Importing…"):
            st.session_state.imported = analyst().importer.commit(preview)
        forget_files(_UPLOAD)
        st.rerun()
    show_details(report)
    if preview.matched:
        st.caption("How the rows are understood")
        shipped, database = analyst().shipped, analyst().database
        show_evidence(
            evidence(with_corrections(preview.matched.items(), shipped, database), shipped)
        )
