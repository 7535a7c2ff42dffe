"""Find observations, and correct or retract them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.describe_observations import place_title, stored_result
from core.analysis.observations.outcomes import only_breaches
from core.analysis.observations.tables import MOST_LISTED, history, observation_rows
from core.analysis.observations.typed_entries import substance_to_record, with_result, with_typed
from core.analysis.spreadsheet import csv_bytes
from core.errors import InputError
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.wording import counted
from core.workspace.entries import MAX_NOTE, Entry, Observation, digest
from core.workspace.observations.store import Search
from dashboard.observations import forms
from dashboard.session import analyst
from dashboard.widgets.text import literal

SHOWN = 500
_RESULTS = {"Present": True, "Absent": False}


def browsing() -> None:
    store = analyst().observations
    if not store.version().latest:
        st.write("No result has been recorded yet. Record one, or import a lab's file.")
        return
    search = _search()
    forms.show_saved()
    total, found = store.count(search), store.search(search, SHOWN)
    if not found:
        st.write("No observation matches.")
        return
    more = f" The latest {SHOWN} are listed." if total > SHOWN else ""
    st.markdown(f"**{counted(total, 'observation')}.**{more} Tick rows to correct or retract them.")
    rows = observation_rows(found, analyst().database, analyst().models)
    table = pd.DataFrame(rows).replace("", None).dropna(axis=1, how="all")
    # A tick is a position, so it is read against the rows that were on the screen when it was set.
    key = f"browse-{digest(search, forms.entry_token())}"
    ticked = st.session_state[key]["selection"]["rows"] if key in st.session_state else []
    if not ticked:
        st.session_state.browsed = found, table
    found, table = st.session_state.browsed
    st.dataframe(
        table,
        hide_index=True,
        placeholder="",
        key=key,
        on_select="rerun",
        alt="Observations, newest first",
    )
    download_observations(search, disabled=total > MOST_LISTED)
    if ticked and forms.may_enter():
        _changes([found[at] for at in ticked], search, total)


def download_observations(search: Search, *, disabled: bool = False) -> None:
    visitor = analyst()  # the file is made on another thread, which has no visitor

    def content() -> bytes:
        found = visitor.observations.search(search, MOST_LISTED)
        rows = observation_rows(found, visitor.database, visitor.models)
        return csv_bytes(pd.DataFrame(rows))

    st.download_button(
        "Download the observations",
        content,
        "observations.csv",
        "text/csv",
        help=f"Up to {MOST_LISTED:,}. The History page exports everything.",
        on_click="ignore",
        disabled=disabled,
        icon=":material/download:",
    )


def _search() -> Search:
    names = catalogue(analyst().database, analyst().models.substances)
    stored: dict[str, set[Query]] = {}  # two descriptions can open with the same words
    for each in names.by_digest.values():
        stored.setdefault(each.substance.name, set()).update(each.stored)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Substance", sorted(stored, key=str.lower), None, key="of", bind="query-params"
        )
        place = st.selectbox(
            "Food or shelf", list(forms.PLACE_TITLES), None, key="place", bind="query-params"
        )
        result = st.selectbox("Result", [*_RESULTS, "Breach"], None, placeholder="Any")
        since = st.date_input("Since", None, format="YYYY-MM-DD")
        words = st.text_input("Supplier, code, lot, note or file", max_chars=MAX_NOTE)
    search = Search(
        sorted(stored[name], key=str) if name else None,
        forms.PLACE_TITLES.get(place or ""),
        _RESULTS.get(result or ""),
        since,
        words,
        st.toggle("Show corrected and retracted ones too"),
    )
    if result == "Breach":
        return only_breaches(search, analyst().database, analyst().models)
    return search


def _changes(ticked: Sequence[Observation], search: Search, total: int) -> None:
    if not (standing := [each for each in ticked if each.state == "standing"]):
        st.write(literal(history(ticked[0])))
        return
    key = f"{forms.entry_token()}-{standing[0].id}"
    with st.form(f"change-{key}", enter_to_submit=False):
        one = standing[0] if len(standing) == 1 else None
        title = f"Observation {one.id}" if one else counted(len(standing), "observation")
        st.markdown(f"**{title}**")
        entry = _correction(one, key) if one else None
        reason = f"reason-{key}"
        st.text_input("Reason, for the history", max_chars=MAX_NOTE, key=reason)
        actions: dict[str, Callable[[], str]] = {}
        if one and entry:
            actions["Save the correction"] = partial(_correct, one, entry, reason)
        actions["Retract"] = partial(_retract, lambda: standing, reason)
        if len(ticked) == SHOWN < total <= MOST_LISTED:  # as after importing the wrong file
            last, rest = max(each.id for each in ticked), replace(search, history=False)
            actions[f"Retract all {total:,} that match"] = partial(
                _retract,
                lambda: [each for each in analyst().observations.search(rest) if each.id <= last],
                reason,
            )
        with st.container(horizontal=True):
            for label, action in actions.items():
                st.form_submit_button(label, on_click=forms.save, args=((label, key), action))


def _correction(old: Observation, key: str) -> Callable[[], Entry]:
    today = catalogue(analyst().database, analyst().models.substances).today(old.substance)
    places = {**forms.PLACE_TITLES, place_title(old.place): old.place}
    with st.container(horizontal=True):
        st.text_input("Substance", today.substance.name, key=f"substance-{key}")
        at = list(places).index(place_title(old.place))
        st.selectbox("Food or shelf tested", list(places), at, key=f"place-{key}")
        st.selectbox("Result", list(_RESULTS), int(not old.present), key=f"present-{key}")
    st.checkbox("If I change the substance to an unknown name, it is a new one", key=f"new-{key}")
    start = replace(old.details, date=old.date)
    typed = forms.details_input(key, start)

    def entry() -> Entry:
        name, title, result, new = (
            st.session_state[f"{field}-{key}"] for field in ("substance", "place", "present", "new")
        )
        substance: Query | Substance = old.substance
        if name.strip() != today.substance.name:
            subject, known = analyst().identify(name), analyst().models.substances
            substance = substance_to_record(subject, known, correcting=True, new=new)
        place, present = places[title], _RESULTS[result]
        details = with_result(start, was_present=old.present, present=present)
        if place != old.place:  # the old food's name and forms no longer describe it
            details = replace(details, material=place.name, forms=())
        return Entry(substance, place, present, with_typed(details, typed(), present=present))

    return entry


def _correct(old: Observation, entry: Callable[[], Entry], reason: str) -> str:
    store = analyst().observations
    number = store.correct(old.id, entry(), st.session_state[reason])
    stored = stored_result(store.get(number), analyst().database, analyst().models)
    return f"Observation {old.id} is corrected, and is now number {number}: {stored}"


def _retract(chosen: Callable[[], Sequence[Observation]], reason: str) -> str:
    if not (why := st.session_state[reason].strip()):
        raise InputError("Give a reason for the retraction.")
    numbers = [each.id for each in chosen()]
    analyst().observations.retract(numbers, why)
    return f"Retracted {counted(len(numbers), 'observation')}. The history keeps each one."
