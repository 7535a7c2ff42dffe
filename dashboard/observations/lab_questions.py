"""The Import tab's questions: about unclear words, and about rows that resemble stored results."""

from collections.abc import Sequence
from typing import cast

import pandas as pd
import streamlit as st

from core.analysis.observations.lab_import import LabRepeat
from core.analysis.observations.lab_questions import NONE, SKIP, Decision, LabQuestion, Topic
from core.wording import counted
from core.workspace.entries import OTHER_MATERIAL
from dashboard.observations import forms
from dashboard.widgets.text import literal

ASKED, SHOWN = 30, 1000
_DECISIONS: dict[Decision, str] = {
    "new": "Further results: keep both",
    "revision": "The same samples: the file replaces what differs",
    "skip": "Keep only what is stored",
}


def ask_words(questions: Sequence[LabQuestion], key: str) -> dict[tuple[Topic, str], str]:
    """Show a box for each question, and return the answers. Only a remembered one is filled in."""
    given: dict[tuple[Topic, str], str] = {}
    if not questions:
        return given
    questions = sorted(questions, key=lambda each: each.remembered)
    with st.container(border=True):
        st.markdown(f"**{counted(len(questions), 'question')}**")
        for question in questions[:ASKED]:
            choices = _choices(question)
            earlier = next(
                (at for at, x in enumerate(choices.values()) if x == question.answer), None
            )
            near = " or ".join(question.suggestions[:3])
            chosen = st.selectbox(
                literal(f"{question.text} ({counted(question.results, 'result')})."),
                list(choices),
                earlier,
                key=f"answer-{key}-{question.key}",
                accept_new_options=question.topic in ("substance", "limit"),
                placeholder=f"Did you mean {near}?" if near else "What does it mean?",
                help="This answer was given for an earlier file." if question.remembered else None,
            )
            if chosen and (answer := choices.get(chosen, chosen)) != question.answer:
                given[question.topic, question.written] = answer
        if len(questions) > ASKED and not questions[ASKED].remembered:
            st.caption("Import these, then give the file again to be asked about the rest.")
    return given


def ask_repeats(repeats: Sequence[LabRepeat], key: str) -> dict[int | None, Decision]:
    """Show each row beside the stored result that it resembles, and return the user's word."""
    if not repeats:
        return {}
    decided: dict[int | None, Decision] = {}
    with st.container(border=True):
        if doubtful := [each for each in repeats if not each.decision]:
            differing = sum(not each.same_result for each in doubtful)
            st.markdown(
                f"**{counted(len(doubtful), 'result')} may be stored already** "
                f"({len(doubtful) - differing:,} the same, {differing:,} different). "
                "They are left out until you say what they are."
            )
            if chosen := st.radio(
                "They are", list(_DECISIONS), None, _DECISIONS.__getitem__, key=f"repeats-{key}"
            ):
                decided = {each.row: chosen for each in doubtful}
        else:
            st.markdown(f"**{counted(len(repeats), 'planned sample')} will gain details.**")
        table = pd.DataFrame(
            {
                "Row": each.row,
                "In the file": each.in_file,
                "Stored": f"No. {each.observation}: {each.stored}",
                "Exception": None,
            }
            for each in repeats[:SHOWN]
        )
        exception = st.column_config.SelectboxColumn(
            options=list(_DECISIONS), help="Another answer for this row of the file"
        )
        edited = st.data_editor(
            table,
            hide_index=True,
            disabled=["Row", "In the file", "Stored"],
            column_config={"Exception": exception},
            placeholder="",
            key=f"exceptions-{key}-{hash(tuple(each.row for each in repeats))}",
        )
    pairs = zip(edited["Row"], edited["Exception"], strict=True)
    return decided | {int(row): cast(Decision, x) for row, x in pairs if x in _DECISIONS}


def _choices(question: LabQuestion) -> dict[str, str]:
    """Each answer by its label."""
    choices: dict[str, str]
    skip = {"Leave these out": SKIP}
    if question.topic == "result":
        choices = {"Present": "present", "Absent": "absent", **skip}
    elif question.topic == "verdict":
        choices = {"Pass": "pass", "Fail": "fail", "No verdict": NONE, **skip}
    elif question.topic == "limit":
        choices = {"No limit (or type one, such as 2 mg/kg)": NONE, "Must be absent": "0", **skip}
    elif question.topic == "substance":
        near = {name: name for name in question.suggestions}
        choices = {**near, "A new substance, as written": question.written, **skip}
    else:
        near = {name: f"food: {name}" for name in question.suggestions}
        every = {title: f"{x.kind}: {x.name}" for title, x in forms.PLACE_TITLES.items()}
        choices = {**near, "A material that is no listed food": OTHER_MATERIAL.id, **skip, **every}
    if question.answer and question.answer not in choices.values():
        choices[question.answer] = question.answer
    return choices
