"""Import a lab's file: see how it is understood, answer what is unclear, then store it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import pandas as pd
import streamlit as st

from core.analysis.observations.describe_observations import place_title
from core.analysis.observations.lab_import import (
    LabPreview,
    Question,
    commit_results,
    preview_results,
)
from core.analysis.observations.lab_reading import SKIP, Answers, Topic
from core.analysis.substance.describe_substance import counted
from core.sources.lab.columns import MAX_RESULTS
from core.sources.lab.results import read_lab_file
from dashboard.data.imports import ORDERS
from dashboard.observations import forms
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

ASKED, SHOWN = 30, 1000
COLUMNS = ["sample number", "date", "substance", "food", "result", "unit", "lot", "origin", "note"]
EXAMPLE = (
    "Sample ID;Sampling date;Matrix;Analyte;Result;Unit;Lot\n"
    "EX-1;2025-03-03;turmeric;Sudan I;1,8;mg/kg;made up 1\n"
    "EX-2;2025-03-03;paprika;Sudan I;<0,01;mg/kg;made up 2\n"
    "EX-3;2025-03-04;turmerik;Sudan IV;n.d.;;made up 3\n"
    "EX-4;2025-03-04;black pepper;Salmonella;absent in 25 g;;made up 4\n"
    "EX-5;2025-03-05;cumin;lead;trace;;made up 5\n"
)


def importing() -> None:
    forms.show_saved()
    if not forms.may_enter():
        return
    token = forms.entry_token()
    upload = st.file_uploader(
        "A lab's results: a row for each result, or a column for each substance",
        key=f"lab-file-{token}",
    )
    if upload:
        data, name, file_id = upload.getvalue(), upload.name, upload.file_id
    else:
        st.caption(
            f"CSV or XLSX, with up to {MAX_RESULTS:,} results. You see how it is understood before "
            "anything is stored, and importing it again adds nothing."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            download(pd.DataFrame(columns=COLUMNS), "lab-template", "Download an empty table")
            if not st.toggle("Preview a made-up example"):
                return
        data, name, file_id = EXAMPLE.encode(), "example.csv", "example"
    dates = st.radio("The date 03/04/2025 means", list(ORDERS), horizontal=True)
    visitor = analyst()
    again = st.session_state.get(f"again-{file_id}", False)
    unanswered = Answers(again=again)
    if st.session_state.get("lab_file_of") != (file_id, dates, again, token):
        with st.spinner("Reading the file…"):
            file = read_lab_file(data, name, ORDERS[dates])
            first = preview_results(
                file, name, unanswered, visitor.models, visitor.encoder, visitor.database
            )
        st.session_state.update(
            lab_file_of=(file_id, dates, again, token),
            lab_file=(file, first),
            lab_answers=unanswered,
        )
        st.session_state.lab_preview = first
    file, first = st.session_state.lab_file
    if again or first.retracted:
        st.toggle("Import the rows that were retracted, too", key=f"again-{file_id}")
    answers = replace(_ask(first.report.questions, file_id), again=again)
    if answers != st.session_state.lab_answers:
        with st.spinner("Reading the file…"):
            st.session_state.lab_preview = preview_results(
                file, name, answers, visitor.models, visitor.encoder, visitor.database
            )
        st.session_state.lab_answers = answers
    _preview(st.session_state.lab_preview, token, real=bool(upload))


def _ask(questions: Sequence[Question], file_id: str) -> Answers:
    """Nothing is chosen for the user. The rows of an open question are left out."""
    if not questions:
        return Answers()
    given: dict[tuple[Topic, str], str] = {}
    with st.container(border=True):
        st.markdown(f"**{counted(len(questions), 'question')}**")
        in_names = any(each.topic == "food" for each in questions) and st.toggle(
            "Take a food that is named within a product's name, as in “hot chilli flakes 50 g”"
        )
        for question in questions[:ASKED]:
            choices = _choices(question)
            chosen = st.selectbox(
                literal(f"{question.text} ({counted(question.results, 'result')})."),
                list(choices),
                None,
                key=f"answer-{file_id}-{question.topic}-{question.written}",
                accept_new_options=question.topic == "substance",
                placeholder="Did you mean " + " or ".join(question.suggestions[:3]) + "?"
                if question.suggestions
                else "What does it mean?",
            )
            if chosen:
                given[question.topic, question.written] = choices.get(chosen, chosen)
        if len(questions) > ASKED:
            st.caption("Import these, then give the file again to be asked about the rest.")
    return Answers(given, in_names)


def _choices(question: Question) -> dict[str, str]:
    near, skip = {name: name for name in question.suggestions}, {"Leave these out": SKIP}
    if question.topic == "result":
        return {"Present": "present", "Absent": "absent", **skip}
    if question.topic == "substance":
        return {**near, "A new substance, as written": question.written, **skip}
    every = {title: f"{x.kind}: {x.name}" for title, x in forms.PLACE_TITLES.items()}
    return {**{name: f"food: {name}" for name in near}, **skip, **every}


def _preview(preview: LabPreview, token: str, *, real: bool) -> None:
    report = preview.report
    st.markdown(f"**Preview only: {report.summary}**")
    st.button(
        f"Import {counted(report.added + report.updated, 'result')}",
        key=f"import-{token}",
        type="primary",
        disabled=not (real and report.added + report.updated),
        help=None if real else "The example is made up, so it cannot be stored.",
        on_click=forms.save,
        args=("Import", partial(_commit, preview)),
    )
    for note in report.notes:
        st.caption(literal(note))
    if preview.read:
        table = pd.DataFrame(
            {
                "Row": row.row,
                "As the lab wrote it": entry.details.written,
                "Substance": entry.stored.title,
                "Tested": place_title(entry.place),
                "Result": "present" if entry.present else "absent",
                "Level": entry.details.level,
                "Unit": entry.details.unit,
                "Date": str(row.date or ""),
                "Samples": row.samples,
                "Lot": row.lot,
            }
            for row, entry in islice(preview.read.values(), SHOWN)
        )
        st.dataframe(table, hide_index=True, placeholder="", alt="How the rows are understood")
    if report.rejected:
        with st.expander(f"{len(report.rejected):,} left out", True, icon=":material/block:"):
            table = pd.DataFrame({"Row": x.row, "Reason": x.reason} for x in report.rejected)
            st.dataframe(table, hide_index=True, alt="Rows that are left out, with reasons")
            download(table, "left-out")


def _commit(preview: LabPreview) -> str:
    report = commit_results(preview, analyst().database)
    return f"Imported {report.name}: {report.summary}"
