"""The Compare tab: several substances in one chart, and in one download."""

from collections.abc import Iterable
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.reviews import describe_reviews
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View
from core.wording import percent
from dashboard.session import analyst
from dashboard.substance.views import TOP, answer_table
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.inputs import button_row, several_substances
from dashboard.widgets.text import literal

_KEY = "beside"


def compared_names() -> list[str]:
    """Return the names in the Compare tab, or none if another tab is open."""
    is_open = st.session_state.get("details") == "Compare"
    return list(st.session_state.get(_KEY, [])) if is_open else []


def comparison_table(answers: Iterable[SubstanceAnswer]) -> pd.DataFrame:
    """Return the whole answers for download, each substance once and none that was refused."""
    distinct = {each.subject.name: each for each in answers if not each.abstained}
    tables = [answer_table(each).assign(status=each.subject.status) for each in distinct.values()]
    return pd.concat(tables)


def compare(answer: SubstanceAnswer, view: View) -> None:
    """Chart the answer beside those for the names that the user adds."""
    answers = {_title(answer): answer}
    names = several_substances("Up to three more", _KEY, most=3)
    for name, other in zip(names, analyst().substances(names), strict=True):
        if other.abstained:
            st.info(literal(f"{name}: {other.subject.reason}"))
        else:
            answers[_title(other)] = other
        if near := {each.name: each.name for each in other.subject.suggestions}:
            title = literal(f"“{name}” is not a known name. Did you mean")
            button_row(title, near, partial(_correct, name))
    if len(answers) < 2:
        return
    shares = pd.DataFrame(
        {
            name: {row.name: row.probability for row in getattr(each, view)}
            for name, each in answers.items()
        }
    )
    experts: dict[tuple[object, object], str] = {
        (name, row.name): describe_reviews.beside(each.panel(row))
        for name, each in answers.items()
        for row in getattr(each, view)
    }
    leaders = shares.loc[shares.max(axis=1).nlargest(TOP).index]
    bars = [
        Bar(str(place), str(name), share, percent(share) + experts[name, place])
        for place, row in leaders.iterrows()
        for name, share in row.items()
    ]
    show_bars(bars, "Predicted share, for each substance", alt="Comparison")


def _title(answer: SubstanceAnswer) -> str:
    name = answer.subject.name
    return name if answer.subject.substance else f"(no record) {name}"


def _correct(typed: str, meant: str) -> None:
    names = (meant if name == typed else name for name in st.session_state[_KEY])
    st.session_state[_KEY] = list(dict.fromkeys(names))
