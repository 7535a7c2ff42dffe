"""What the forms of the Materials page share."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.analysis.materials.decisions import decide
from core.analysis.materials.reading import ReadRow
from core.analysis.screening import Screening
from core.analysis.screening.describe_lines import material_title
from core.errors import FoodriskError
from core.workspace.materials.store import Decision, Topic
from dashboard.session import analyst
from dashboard.widgets.text import literal

LEVELS: dict[Topic, str] = {
    "severity": "1: quality only. 5: can kill.",
    "detectability": "1: your present controls would surely catch it. 5: they would not.",
}


def pick_row(options: Sequence[ReadRow], clicked: ReadRow | None, key: str) -> ReadRow:
    by_title = {f"Row {r.material.row}: {material_title(r.material)}": r for r in options}
    follow(key, next((title for title, row in by_title.items() if row is clicked), None))
    return by_title[st.selectbox("Material", list(by_title), key=key, filter_mode="contains")]


def follow(key: str, clicked: str | None) -> None:
    """A new click in a table moves the box, which is otherwise the user's to change."""
    if clicked and clicked != st.session_state.get(f"clicked-{key}"):
        st.session_state[key] = clicked
    st.session_state[f"clicked-{key}"] = clicked


def widget_key(name: str, screening: Screening) -> str:
    """Widgets start afresh when the plan changes, but not for a colleague's unrelated entry."""
    lines = ((line.row.material.row, line.finding.hazard.id, line.score) for line in screening.plan)
    return f"{name}-{hash((screening.name, screening.source, len(screening.log), *lines))}"


def save(screening: Screening, taken: Callable[[], Sequence[Decision]]) -> None:
    """Save the decisions that `taken` returns and run the page again, or show what is wrong."""
    try:
        found = taken()
        decide(screening.name, found, analyst().models.substances, analyst().database)
    except FoodriskError as error:
        st.error(literal(str(error)), icon=":material/error:")
        return
    if not found:
        st.info("Nothing was changed.")
        return
    st.session_state.decision_saved = True
    st.rerun()
