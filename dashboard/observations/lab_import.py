"""Import a lab's file: see how it is understood, answer what is unclear, then store it."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.materials.lookup import saved_materials
from core.analysis.observations.describe_observations import place_title
from core.analysis.observations.lab_import import LabPreview, commit_results, preview_results
from core.analysis.observations.lab_questions import LabAnswers
from core.analysis.observations.outcomes import Judgement
from core.sources.lab.results import LabFile, read_lab_file
from core.sources.lab.schema import MAX_RESULTS
from core.sources.tables import Choices
from core.wording import counted
from core.workspace.entries import Entry
from core.workspace.lab_imports.store import LabImports
from dashboard.observations import forms
from dashboard.observations.lab_questions import SHOWN, ask_repeats, ask_words
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal
from dashboard.widgets.upload import forget_files, kept_files, read_upload

COLUMNS = [
    *("sample number", "date", "substance", "food", "result", "unit", "limit"),
    *("lot", "supplier", "item code", "origin", "note"),
]
EXAMPLE = (
    "Sample ID;Sampling date;Matrix;Analyte;Result;Unit;Lot\n"
    "EX-1;2025-03-03;turmeric;Sudan I;1,8;mg/kg;made up 1\n"
    "EX-2;2025-03-03;paprika;Sudan I;<0,01;mg/kg;made up 2\n"
    "EX-3;2025-03-04;turmeric;melamin;n.d.;;made up 3\n"
    "EX-4;2025-03-04;black pepper;Salmonella;absent in 25 g;;made up 4\n"
    "EX-5;2025-03-05;cumin;lead;trace;;made up 5\n"
)
_UPLOADER = "lab-file"
_KEPT_PREVIEWS = 4
_NAMED_FAILURES = 10


def importing() -> None:
    forms.show_saved()
    if not forms.may_enter():
        return
    if files := kept_files(
        "A lab's results: a table, a certificate or a filled-in plan", _UPLOADER
    ):
        _import(files[0].data, files[0].name, real=True)
    else:
        st.caption(
            f"CSV or a workbook, with up to {MAX_RESULTS:,} results. You see how it is understood "
            "before anything is stored, and importing it again adds nothing."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            download(pd.DataFrame(columns=COLUMNS), "lab-template", "Download an empty table")
            wants_example = st.toggle("Preview a made-up example")
        if wants_example:
            _import(EXAMPLE.encode(), "example.csv", real=False)
    _earlier_imports()


def _import(data: bytes, name: str, *, real: bool) -> None:
    token = forms.entry_token()
    # A new token gives the file a new reading, with what the last import has remembered.
    file = read_upload("lab", data, partial(_read, data, name), version=(name, token))
    if file is None:
        return
    key, preview = f"{token}-{hash(data)}", _previewer(file, name)
    again = st.session_state.get(f"again-{key}", False)
    first = preview(LabAnswers(again=again))
    if again or first.retracted:
        st.toggle("Import the rows that were retracted, too", key=f"again-{key}")
    given = ask_words(first.questions, key)
    repeats = ask_repeats(preview(LabAnswers(given, again=again)).report.repeats, key)
    _show(preview(LabAnswers(given, again=again, repeats=repeats)), token, real=real)


def _read(data: bytes, name: str, choices: Choices) -> LabFile:
    return read_lab_file(data, name, choices, saved_materials(analyst().database).has_code)


def _previewer(file: LabFile, name: str) -> Callable[[LabAnswers], LabPreview]:
    """Previews are kept until the file's reading or the stored results change."""
    visitor, state = analyst(), st.session_state
    version = visitor.observations.version()
    if state.get("lab_previews_of", (None,))[0] is not file or state.lab_previews_of[1] != version:
        state.update(lab_previews_of=(file, version), lab_previews=[])
    kept: list[tuple[LabAnswers, LabPreview]] = state.lab_previews

    def preview(answers: LabAnswers) -> LabPreview:
        found = next((each for given, each in kept if given == answers), None)
        if found is None:
            with st.spinner("Comparing with the stored results…"):
                found = preview_results(
                    file, name, answers, visitor.models, visitor.encoder, visitor.database
                )
        others = [pair for pair in kept if pair[1] is not found]
        kept[:] = [(answers, found), *others][:_KEPT_PREVIEWS]
        return found

    return preview


def _show(preview: LabPreview, token: str, *, real: bool) -> None:
    report = preview.report
    st.markdown(f"**Preview only: {report.forecast}**")
    for heading, found in report.findings.items():
        lines = [f"- Row {x.row}: {literal(x.text)}" for x in found[:_NAMED_FAILURES]]
        if more := len(found) - len(lines):
            lines.append(f"- {more:,} more, which the table marks")
        (st.error if found is report.failures else st.warning)("\n".join([f"{heading}:", *lines]))
    st.button(
        f"Import {counted(len(preview.changes), 'result')}",
        key=f"import-{token}",
        type="primary",
        disabled=not (real and preview.changes),
        help=None if real else "The example is made up, so it cannot be stored.",
        on_click=forms.save,
        args=("Import", partial(_commit, preview)),
    )
    for note in report.notes:
        st.caption(literal(note))
    if preview.changes:
        judged = zip(preview.changes, preview.outcomes, strict=True)
        shown = sorted(judged, key=lambda x: (x[1].outcome != "breach", not x[1].may_breach))[
            :SHOWN
        ]
        table = pd.DataFrame(_as_read(*change, outcome) for change, outcome in shown)
        table = table.dropna(axis="columns", how="all")
        st.dataframe(table, hide_index=True, placeholder="", alt="How the rows are understood")
    if report.rejected:
        with st.expander(f"{len(report.rejected):,} left out", True, icon=":material/block:"):
            rows = dict.fromkeys(report.rejected)  # a wide row gives one reason several times
            table = pd.DataFrame({"Row": each.row, "Reason": each.reason} for each in rows)
            st.dataframe(table, hide_index=True, alt="Rows that are left out, with reasons")
            download(table, "left-out")


def _as_read(row: int, entry: Entry, revises: int | None, outcome: Judgement) -> dict[str, object]:
    details = entry.details
    level = (
        details.level and f"{'>' if details.at_least else ''}{details.level:.15g} {details.unit}"
    )
    cells = {
        "Row": row,
        "Substance": entry.stored.title,
        "Tested": place_title(entry.place),
        "Outcome": outcome.label,
        "Level": level,
        "Limit": outcome.limit_text,
        "As the lab wrote it": details.written,
        "Verdict": details.verdict,
        "Date": details.date and str(details.date),
        "Samples": details.samples if details.samples > 1 else None,
        "Lot": details.lot,
        "Supplier": details.supplier,
        "Item code": details.code,
        "Revises": revises,
    }
    return {heading: value or None for heading, value in cells.items()}


def _commit(preview: LabPreview) -> str:
    report = commit_results(preview, analyst().database)
    if not report.rejected:  # otherwise the file stays, for its open questions
        forget_files(_UPLOADER)
    failed = f" {len(report.failures):,} failed: see Browse." if report.failures else ""
    return f"Imported {report.name}: {report.summary}{failed}"


def _earlier_imports() -> None:
    imports = LabImports(analyst().database)
    if not (history := imports.history()):
        return
    with st.expander("Earlier imports, and undoing one", icon=":material/history:"):
        table = pd.DataFrame(
            {
                "Import": each.number,
                "File": each.name,
                "When (UTC)": f"{each.recorded_at:%Y-%m-%d %H:%M}",
                "By": each.author,
                "Added": each.added,
                "Revised": each.updated,
                "State": f"undone by {each.undone_by}" if each.undone_by else "standing",
            }
            for each in history
        )
        st.dataframe(table, hide_index=True, alt="Earlier imports of lab results")
        standing = {x.number: f"{x.number}: {x.name}" for x in history if x.undone_by is None}
        if not standing:
            return
        token = forms.entry_token()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            number = st.selectbox(
                "Import to undo", list(standing), None, standing.__getitem__, key=f"undo-{token}"
            )
            st.text_input("Reason (optional)", key=f"undo-reason-{token}")
            st.button(
                "Undo this import",
                disabled=number is None,
                help="Retracts its results, and restores those that it revised.",
                on_click=forms.save,
                args=(
                    f"Undo {number}",
                    partial(_undo, imports, number or "", f"undo-reason-{token}"),
                ),
            )


def _undo(imports: LabImports, number: str, reason_key: str) -> str:
    imports.undo(number, st.session_state[reason_key])
    return f"Import {number} is undone: its results no longer count, and what it revised is back."
