"""Draw the account of an uploaded file, its questions, and the controls that change its reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core.sources.tables import Account, Choices, Question
from core.sources.tables.account import ColumnAccount, listed
from dashboard.widgets.text import literal

_MOST_QUESTIONS = 12  # shown at once; the next appear as these are answered
_MOST_COLUMNS = 16
_FROM_FILE = "As the file shows"


@dataclass(slots=True)
class ChoiceEditor:
    """Holds the user's choices for one file. Each control changes them in its callback."""

    key: str
    choices: Choices
    resets: int = 0

    def control(self, name: str, shown: object, apply: Callable[[Any], Choices]) -> dict[str, Any]:
        """Return a widget's key and callback. It is drawn anew when `shown` changes."""
        key = f"{self.key}-{self.resets}-{name}-{shown}"

        def change() -> None:
            self.choices = apply(st.session_state[key])

        return {"key": key, "on_change": change}

    def setting(self, name: str, convert: Callable[[Any], Any] = lambda x: x) -> dict[str, Any]:
        """Return the key and callback of a widget that sets one field of the choices."""
        return self.control(
            name, getattr(self.choices, name), lambda x: replace(self.choices, **{name: convert(x)})
        )

    def with_answer(self, key: str, answer: str | None) -> Choices:
        others = {each: x for each, x in self.choices.answers.items() if each != key}
        return replace(self.choices, answers=others if answer is None else others | {key: answer})

    def with_role(self, column: str, role: str) -> Choices:
        others = {each: x for each, x in self.choices.columns.items() if each != column}
        # An earlier answer may name this column, which is now no longer one of its options.
        answers = {key: x for key, x in self.choices.answers.items() if x != column}
        return replace(self.choices, columns=others | {column: role}, answers=answers)

    def reset(self) -> None:
        self.choices, self.resets = Choices(), self.resets + 1


def show_questions(account: Account, editor: ChoiceEditor) -> None:
    if not (waiting := account.open_questions):
        return
    with st.container(border=True):
        count = "one question" if len(waiting) == 1 else f"{len(waiting):,} questions"
        st.markdown(f":orange[:material/help:] **Before this file can be used, answer {count}.**")
        for question in waiting[:_MOST_QUESTIONS]:
            _question(question, editor)


def show_account(account: Account, editor: ChoiceEditor) -> None:
    """Show the account in a few lines, with the controls folded away below it."""
    lines = map(literal, [*account.sentences(), *account.remembered_answers()])
    st.caption("  \n".join(["**How the file is read**", *lines]))
    with st.expander(
        "Change how the file is read", icon=":material/tune:", key=f"{editor.key}-open"
    ):
        if len(account.sheets) > 1:
            read = [name for name, is_read in account.sheets.items() if is_read]
            st.multiselect(
                "Sheets to read",
                list(account.sheets),
                read,
                **editor.control(
                    "sheets", read, lambda x: replace(editor.choices, sheets=tuple(x))
                ),
            )
        _roles(account, editor)
        _settings(account, editor)
        answered = [question for question in account.questions if question.answer is not None]
        for question in answered[: 4 * _MOST_QUESTIONS]:
            _question(question, editor)
        if account.to_remember or editor.choices != Choices():
            st.button(
                "Forget these choices",
                key=f"{editor.key}-reset",
                on_click=editor.reset,
                help="Read the file as if nothing had been chosen for it or for an earlier file.",
            )


def _question(question: Question, editor: ChoiceEditor) -> None:
    label, values = literal(question.text), list(question.options)
    control = editor.control(
        f"answer-{question.key}", question.answer, lambda x: editor.with_answer(question.key, x)
    )
    index = values.index(question.answer) if question.answer in values else None
    if not values:
        st.text_input(label, question.answer, **control)
    elif len(values) <= 3:
        labels = {value: literal(text) for value, text in question.options.items()}
        st.radio(label, values, index, labels.__getitem__, horizontal=True, **control)
    else:
        st.selectbox(label, values, index, question.options.__getitem__, **control)


def _roles(account: Account, editor: ChoiceEditor) -> None:
    columns = {x.name: x for table in reversed(account.tables) for x in table.columns}
    names = list(columns)
    if len(names) > _MOST_COLUMNS:
        names = st.multiselect(
            "Columns to change", names, key=f"{editor.key}-columns", placeholder=listed(names, 3)
        )
    for start in range(0, len(names), 4):
        for name, box in zip(names[start : start + 4], st.columns(4), strict=False):
            with box:
                _role(columns[name], account, editor)


def _role(column: ColumnAccount, account: Account, editor: ChoiceEditor) -> None:
    roles = list(dict.fromkeys(["", *account.roles, column.role]))
    st.selectbox(
        f"Read “{literal(column.name)}” as",
        roles,
        roles.index(column.role),
        lambda role: role or "not used",
        help=f"Its first value is “{literal(column.example)}”." if column.example else None,
        **editor.control(
            f"role-{column.name}", column.role, lambda x: editor.with_role(column.name, x)
        ),
    )


def _settings(account: Account, editor: ChoiceEditor) -> None:
    boxes = iter(st.columns(4, vertical_alignment="bottom"))

    def select(label: str, name: str, labels: Mapping[str, str]) -> None:
        options = {"": _FROM_FILE, **labels}
        index = list(options).index(getattr(editor.choices, name) or "")
        control = editor.setting(name, lambda value: value or None)
        next(boxes).selectbox(label, list(options), index, options.__getitem__, **control)

    next(boxes).number_input(
        "Row with the headings",
        min_value=0,
        value=editor.choices.header_row,
        placeholder=_FROM_FILE,
        help="Give 0 if the table has no headings.",
        **editor.setting("header_row"),
    )
    if account.has_numbers:
        select("Decimal mark", "decimal", {".": "Point: 2.500 is 2.5", ",": "Comma: 2.500 is 2500"})
    if account.has_dates:
        select("Dates", "dates", {"day-first": "Day first", "month-first": "Month first"})
    if account.has_hidden_rows:
        skip = editor.choices.skip_hidden_rows
        next(boxes).checkbox("Leave out hidden rows", skip, **editor.setting("skip_hidden_rows"))
