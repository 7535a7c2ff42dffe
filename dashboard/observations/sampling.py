"""Where to sample next: a plan to download, and a form for its results."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import to_record
from core.analysis.observations.outlook import MOST_SAMPLES, Outlook, outlook, sampling_plan
from core.analysis.observations.tables import plan_rows
from core.analysis.reviews.describe_reviews import beside
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import counted, percent
from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import MAX_NAME
from core.workspace.entries import EARLIEST, Details, Entry, digest
from dashboard.observations import forms
from dashboard.observations.outlook import choose_kind, show_outlook
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal


def planning() -> None:
    if (answer := forms.chosen_substance()) is None:
        return
    st.subheader("Where to sample next", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = choose_kind(answer, "Sample")
        samples = st.number_input("Samples in this round", 1, MOST_SAMPLES, 10, width=180)
        seen = outlook(answer, kind, analyst().models)
        plan = sampling_plan(answer, kind, samples, analyst().models)
        download(pd.DataFrame(plan_rows(answer, plan, seen)), "sampling-plan", "Download the plan")
    if plan:
        st.caption(
            f"Chosen to find each affected {kind} with few samples, so one that already has a find "
            "is left out. A percentage is a predicted share, not the chance of a find. Take each "
            "sample from another lot. Enter the results here, or fill in the downloaded plan and "
            "import it."
            + " Give it a working name above first, so that it is easy to find again."
            * (not answer.subject.query.name and not answer.observed)
        )
        _form(answer, plan, seen)
    else:
        st.write(f"It has been found in every {kind}, so there is nothing left to suggest.")
    forms.show_saved()  # below the button, where the user is looking
    show_outlook(answer, seen)


def _form(answer: SubstanceAnswer, plan: Sequence[Place], seen: Outlook) -> None:
    shares = {each.place: each.now.probability for each in seen.places}
    allowed = forms.may_enter()
    key = f"{forms.entry_token()}-{digest(answer.subject.query)[:8]}"
    with st.form(f"plan-{key}", enter_to_submit=False):
        for at, place in enumerate(plan):
            with st.container(horizontal=True, vertical_alignment="center"):
                share = literal(percent(shares[place]) + beside(answer.reviews.get(place, ())))
                title = f"{at + 1}\\. **{literal(place.name)}** :gray[predicted {share}]"
                st.markdown(title, width=330)
                own = f"{key}-{at}-{place.id}"
                st.segmented_control(
                    f"Result of sample {at + 1}",
                    ["Present", "Absent"],
                    key=f"result-{own}",
                    label_visibility="collapsed",
                    disabled=not allowed,
                )
                st.text_input(
                    f"Lot of sample {at + 1}",
                    max_chars=MAX_NAME,
                    key=f"lot-{own}",
                    placeholder="Lot (optional)",
                    label_visibility="collapsed",
                    disabled=not allowed,
                    width=160,
                )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.date_input(
                "Date sampled", min_value=EARLIEST, format="YYYY-MM-DD", key=key, width=180
            )
            st.form_submit_button(
                "Record these results",
                type="primary",
                disabled=not allowed,
                on_click=forms.save,
                args=("Plan", partial(_record, answer, plan, key)),
            )


def _record(answer: SubstanceAnswer, plan: Sequence[Place], key: str) -> str:
    state, substance = st.session_state, to_record(answer.subject)
    entries = [
        Entry(substance, place, result == "Present", details, digest(own))
        for at, place in enumerate(plan)
        for own in [f"{key}-{at}-{place.id}"]
        if (result := state[f"result-{own}"])
        for details in [Details(state[key], lot=state[f"lot-{own}"].strip())]
    ]
    if not entries:
        raise InputError("Mark at least one sample as present or absent.")
    analyst().observations.add(entries)
    return f"Recorded {counted(len(entries), 'result')}. The list above is now the next round."
