"""What the tabs of the Observations page share: their inputs, and saving an entry once."""

import datetime
import secrets
import time
from collections.abc import Callable

import streamlit as st

from core.analysis.observations.describe_observations import HOW_SAMPLES_COUNT, place_title
from core.analysis.observations.typed_entries import TYPED, level_text, limit_text
from core.analysis.substance.answer import SubstanceAnswer
from core.errors import FoodriskError
from core.vocabulary.places import PLACES
from core.workspace.access.users import Role
from core.workspace.entries import Details
from dashboard.session import analyst
from dashboard.substance.views import heading
from dashboard.widgets.inputs import NEW_DYE, example_buttons, identified, named, substance_input
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.text import literal

DOUBLE_CLICK_SECONDS = 1.5  # from the moment at which the first click's message is drawn
PLACE_TITLES = {place_title(place): place for place in sorted(PLACES, key=lambda each: each.name)}
_LABELS = {
    "material": "Material",
    "supplier": "Supplier",
    "code": "Item code",
    "origin": "Origin",
    "lot": "Lot",
    "reference": "Sample number",
    "note": "Note",
}
_HELP = {
    "level": "Such as 0.52, 0,52 or >1000. For an absence, you may give <0.01.",
    "limit": "In the level's unit, with its own unit (600 µg/kg), or “absent”. If it is left "
    "empty, your specification or the law is used.",
    "material": "The food's exact name, such as cocoa butter. Its form decides its limit.",
}
_REPEAT = "A second click came straight after, and was taken for a double click."


def chosen_substance() -> SubstanceAnswer | None:
    query = substance_input({**named("Sudan I", "melamine"), "a dye never seen before": NEW_DYE})
    if query is None:
        if earlier := analyst().observations.substances():
            example_buttons("Observed so far", {each.title: each for each in earlier[:30]})
        return None
    identified(query)
    answer = analyst().substance(query)
    with steady_slot():
        heading(answer)
    return answer


def may_enter() -> bool:
    """If not, say so where the controls would be."""
    if not (allowed := analyst().database.user.may(Role.ANALYST)):
        st.caption(":material/lock: Entering or changing results needs the analyst role.")
    return allowed


def entry_token() -> str:
    """It changes with each saved entry. In a widget's key, it gives an empty form for the next."""
    return st.session_state.setdefault("entry_token", secrets.token_hex(16))


def save(click: object, write: Callable[[], str]) -> None:
    """A button's callback: run `write`, and keep its message or its error for `show_saved`.

    The second half of a double click may land on the old button, which the token covers, or on
    the empty form that follows it. So the same `click` is ignored for a moment, and says so.
    """
    state = st.session_state
    last, message = state.get("last_saved", (None, ""))
    drawn = state.get("saved_drawn_at")
    if click == last and (drawn is None or time.monotonic() - drawn < DOUBLE_CLICK_SECONDS):
        state.saved = f"{message} {_REPEAT}"
        return
    try:
        state.saved = write()
    except FoodriskError as error:
        state.failure = str(error)
    else:
        state.update(last_saved=(click, state.saved), saved_drawn_at=None)
        state.entry_token = secrets.token_hex(16)


def show_saved() -> None:
    """Always one element, so that what lies below is not drawn anew."""
    slot = st.empty()
    if st.session_state.get("saved_drawn_at") is None:
        st.session_state.saved_drawn_at = time.monotonic()
    saved = st.session_state.pop("saved", None)
    if failure := st.session_state.pop("failure", None):
        slot.error(literal(failure), icon=":material/error:")
    elif saved:
        slot.success(literal(saved), icon=":material/check:")


def date_input(key: str, start: datetime.date | None = None) -> None:
    """It takes any date, since a widget drops one outside its range without refusing the entry."""
    st.date_input(
        "Date sampled",
        start,
        min_value=datetime.date(1000, 1, 1),
        max_value=datetime.date(9999, 1, 1),
        format="YYYY-MM-DD",
        help="If it is left empty, the day of recording.",
        key=key,
        width=180,
    )


def details_input(key: str, start: Details) -> Callable[[], dict[str, object]]:
    """Draw the fields of a result's details, and return a reader of those that were changed.

    It is a reader because a callback runs before the widgets give their new values. Numbers are
    typed as text: a number widget drops a decimal comma, and ignores what is out of its range.
    """
    shown: dict[str, object] = {name: getattr(start, name) for name in TYPED}
    shown |= {"samples": str(start.samples), "level": level_text(start), "limit": limit_text(start)}

    def text_input(name: str, label: str, explained: str | None = None) -> None:
        shown[name] = " ".join(str(shown[name]).splitlines())  # as a one-line field holds it
        hint = explained or _HELP.get(name)
        st.text_input(label, str(shown[name]), help=hint, key=f"{name}-{key}")

    with st.container(horizontal=True):
        for name in ("level", "unit", "limit"):
            text_input(name, name.capitalize())
        verdicts = ["", "pass", "fail"]
        st.selectbox(
            "Lab's verdict",
            verdicts,
            verdicts.index(start.verdict),
            format_func=lambda verdict: verdict or "none",
            key=f"verdict-{key}",
        )
        date_input(f"date-{key}", start.date)
    with st.container(horizontal=True):
        for name in ("material", "supplier", "code", "origin"):
            text_input(name, _LABELS[name])
    with st.container(horizontal=True):
        text_input("samples", "Samples", HOW_SAMPLES_COUNT)
        for name in ("lot", "reference", "note"):
            text_input(name, _LABELS[name])

    def changed() -> dict[str, object]:
        now = {name: st.session_state.get(f"{name}-{key}", shown[name]) for name in TYPED}
        return {name: value for name, value in now.items() if value != shown[name]}

    return changed
