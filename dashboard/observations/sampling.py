"""Where to sample next: a plan to download, and a form for its results."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import to_record
from core.analysis.observations.outlook import MOST_SAMPLES, Outlook, outlook
from core.analysis.observations.planned_samples import (
    PlannedSample,
    planned_samples,
    recorded_numbers,
)
from core.analysis.observations.tables import plan_rows
from core.analysis.reviews.describe_reviews import beside
from core.analysis.substance.answer import SubstanceAnswer
from core.errors import InputError
from core.vocabulary.places import PlaceKind
from core.wording import counted, percent, some_of
from core.workspace.access.users import Role
from core.workspace.entries import Details, Entry, digest
from dashboard.observations import forms
from dashboard.observations.outlook import choose_kind, show_outlook
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

NAMED = 10  # samples in the message that repeats what was stored


def planning() -> None:
    if (answer := forms.chosen_substance()) is None:
        return
    st.subheader("Where to sample next", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = choose_kind(answer, "Sample")
        seen = outlook(answer, kind, analyst().models)
        round_key = f"open-round-{digest(answer.subject.query, kind)}"
        if plan := _unfinished(round_key):
            st.button("Start the next round", on_click=st.session_state.pop, args=(round_key,))
        else:
            plan = _next_round(answer, kind)
        rows = partial(plan_rows, answer, plan, seen)  # each click gives its own sample numbers
        download(lambda: pd.DataFrame(rows()), "sampling-plan", "Download the plan")
    if plan:
        advice = (
            f"Chosen to find each affected {kind} with few samples, so one that already has a find "
            "is left out. A percentage is a predicted share, not the chance of a find. Take each "
            "sample from another lot. Enter the results here, or fill in the downloaded plan and "
            "import it: a sample number counts once."
        )
        if not (answer.subject.query.name or answer.observed):
            advice += " Give it a working name above first, so that it is easy to find again."
        st.caption(advice)
        _form(answer, plan, seen, round_key)
    else:
        st.write(f"It has been found in every {kind}, so there is nothing left to suggest.")
    forms.show_saved()  # below the button, where the user is looking
    show_outlook(answer, seen)


def _unfinished(round_key: str) -> list[PlannedSample]:
    """The samples that still lack a result, in a round of which some were recorded here."""
    if not (plan := st.session_state.get(round_key)):
        return []
    done = recorded_numbers(plan[0].round, analyst().database)
    return [each for each in plan if each.number not in done]


def _next_round(answer: SubstanceAnswer, kind: PlaceKind) -> list[PlannedSample]:
    """As many samples as are asked for, and any later one that has been marked."""
    wanted = st.number_input("Samples in this round", 1, MOST_SAMPLES, 10, width=180)
    longest = st.session_state.longest_plan = max(wanted, st.session_state.get("longest_plan", 0))
    plan = planned_samples(answer, kind, longest, analyst().models, analyst().database)
    return [each for each in plan if each.order <= wanted or _result(each)]


def _result(sample: PlannedSample) -> str | None:
    return st.session_state.get(f"result-{sample.number}")


@st.fragment
def _marks(answer: SubstanceAnswer, plan: Sequence[PlannedSample], seen: Outlook) -> None:
    """Each mark is sent at once, under its sample's number, so that no redrawing can lose it."""
    shares = {each.place: each.now.probability for each in seen.places}
    allowed = forms.may_enter()
    for sample in plan:
        with st.container(horizontal=True, vertical_alignment="center"):
            place = sample.place
            share = literal(percent(shares[place]) + beside(answer.reviews.get(place, ())))
            title = f"{sample.order}\\. **{literal(place.name)}** :gray[predicted {share}]"
            st.markdown(title, width=330)
            st.segmented_control(
                f"Result of sample {sample.order}",
                ["Present", "Absent"],
                key=f"result-{sample.number}",
                label_visibility="collapsed",
                disabled=not allowed,
                persist_state="session",
            )
            st.text_input(
                f"Lot of sample {sample.order}",
                key=f"lot-{sample.number}",
                placeholder="Lot (optional)",
                label_visibility="collapsed",
                disabled=not allowed,
                width=160,
                persist_state="session",
            )
            st.caption(sample.number, width="content")


def _form(
    answer: SubstanceAnswer, plan: Sequence[PlannedSample], seen: Outlook, round_key: str
) -> None:
    with st.container(border=True):
        _marks(answer, plan, seen)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            forms.date_input(f"date-{plan[0].round}")
            st.button(
                "Record these results",
                type="primary",
                disabled=not analyst().database.user.may(Role.ANALYST),
                on_click=_clicked,
                args=(answer, plan, round_key),
            )


def _clicked(answer: SubstanceAnswer, plan: Sequence[PlannedSample], round_key: str) -> None:
    marked = [each for each in plan if _result(each)]
    # The second half of a double click finds no marks, or those that were just recorded.
    if marked and marked != st.session_state.get("plan_recorded"):
        st.session_state.pop("last_saved", None)
    forms.save("Plan", partial(_record, answer, plan, marked, round_key))


def _record(
    answer: SubstanceAnswer,
    plan: Sequence[PlannedSample],
    marked: Sequence[PlannedSample],
    round_key: str,
) -> str:
    if not marked:
        raise InputError("Mark at least one sample as present or absent.")
    state, substance = st.session_state, to_record(answer.subject)
    date = state.get(f"date-{plan[0].round}")
    entries, stored = [], []
    for sample in marked:
        lot, result = state.get(f"lot-{sample.number}", "").strip(), str(_result(sample)).lower()
        details = Details(date, lot=lot, reference=sample.number)
        entries.append(Entry(substance, sample.place, result == "present", details))
        stored.append(f"{result} in {sample.place.name}" + (f" (lot {lot})" if lot else ""))
    analyst().observations.add(entries)
    for sample in marked:
        state[f"result-{sample.number}"] = None
    state.plan_recorded = list(marked)
    state[round_key] = [each for each in plan if each not in marked]
    following = "the rest of this round" if state[round_key] else "the next round"
    return (
        f"Recorded {counted(len(entries), 'result')}, dated {date or 'today'}: "
        f"{some_of(stored, NAMED)}. The list above is now {following}."
    )
