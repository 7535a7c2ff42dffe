"""The buttons that record a verdict.

Input is ignored for `PAUSE` seconds after a new prediction appears, so that a double click or a
held key cannot judge a prediction that the user has not read.
"""

import time
from collections.abc import Callable

import streamlit as st

from core.analysis.review import MAX_REASON, judge, withdraw
from core.analysis.reviews.describe_reviews import READY_REASONS
from core.errors import FoodriskError
from core.workspace.access.users import Role
from core.workspace.reviews.store import VERDICTS, Prediction, Review, Verdict
from dashboard.session import analyst
from dashboard.widgets.text import literal

PAUSE = 1.0  # seconds: longer than a double click or a key's repeat, and shorter than reading
NO_REASON = "Withdrawn with no reason given"
_ICONS = {
    "plausible": ":material/thumb_up:",
    "implausible": ":material/thumb_down:",
    "unsure": ":material/help:",
}
# The browser keeps a pause too, which no delay on the network can shorten.
_STYLE = """<style>
[class*="st-key-verdict-"] button { animation: settle 1s step-end; }
[class*="st-key-verdict-ready"] button > div { justify-content: flex-start; }
@keyframes settle { from { pointer-events: none; opacity: 0.5; } }
</style>"""


def verdict_form(prediction: Prediction, own: Review | None) -> None:
    """Show the verdict buttons for a prediction. `own` is the user's earlier verdict, if any.

    The widgets' keys change with each prediction, so a late click on the previous one is dropped.
    """
    state = st.session_state
    read_only = not analyst().database.user.may(Role.REVIEWER)
    key = f"{state.get('review_turn', 0)}-{hash((prediction.substance, prediction.place))}"

    def give(verdict: Verdict, ready: str) -> None:
        reason = "; ".join(filter(None, [ready, state.get(f"words-{key}", "").strip()]))
        _record_unless_paused(lambda: judge(analyst(), prediction, verdict, reason))

    st.html(_STYLE)
    with st.form(f"form-{key}", border=False, enter_to_submit=False), st.container(gap="xsmall"):
        for number, (verdict, reason) in enumerate(READY_REASONS, start=1):
            st.form_submit_button(
                f"**{verdict.capitalize()}**: {reason}",
                key=f"verdict-ready{number}-{key}",
                icon=_ICONS[verdict],
                shortcut=str(number),
                width="stretch",
                disabled=read_only,
                on_click=give,
                args=(verdict, reason),
            )
        st.text_input(
            "Your own words (optional)",
            placeholder="Added to a reason above, or given alone below",
            key=f"words-{key}",
            max_chars=MAX_REASON,
            disabled=read_only,
        )
        with st.container(horizontal=True, gap="xsmall"):
            for verdict in VERDICTS:
                st.form_submit_button(
                    verdict.capitalize(),
                    key=f"verdict-{verdict}-{key}",
                    disabled=read_only,
                    on_click=give,
                    args=(verdict, ""),
                )
            if own:
                st.form_submit_button(
                    "Withdraw mine",
                    key=f"verdict-withdraw-{key}",
                    disabled=read_only,
                    on_click=lambda: withdraw_verdict(
                        own, state.get(f"words-{key}", "").strip() or NO_REASON
                    ),
                )
    if read_only:
        st.caption("Giving a verdict needs the reviewer role.")
    if failure := state.pop("review_failure", None):
        st.error(literal(failure), icon=":material/error:")
    if state.pop("review_hasty", False):
        st.toast("That came too soon after the last, so it was ignored.", icon=":material/timer:")


def withdraw_verdict(review: Review, reason: str) -> None:
    """Withdraw one of the user's verdicts. Call it from a callback."""
    _record_unless_paused(lambda: withdraw(analyst(), review.id, reason))


def advance() -> None:
    """Give the next prediction new widget keys, and ignore input until it has been drawn."""
    st.session_state.review_turn = st.session_state.get("review_turn", 0) + 1
    st.session_state.review_since = None


def start_pause() -> None:
    """Start the pause, if one is due. Call it after drawing the prediction."""
    if st.session_state.get("review_since", 0) is None:
        st.session_state.review_since = time.monotonic()


def _record_unless_paused(write: Callable[[], Review]) -> None:
    state = st.session_state
    since = state.get("review_since", -PAUSE)
    if since is None or time.monotonic() - since < PAUSE:
        # The pause starts again, so a key that is held down never gets through.
        state.review_since, state.review_hasty = None, True
        return
    try:
        state.review_last = write()
    except FoodriskError as error:
        state.review_failure = str(error)
    else:
        advance()
