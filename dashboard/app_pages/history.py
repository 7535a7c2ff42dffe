import datetime
import io
import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.analysis.history import Event, history
from core.analysis.spreadsheet import csv_bytes
from core.workspace.history import ACTIONS, Filter, authors
from core.workspace.transfer import write_export
from dashboard.session import analyst
from dashboard.widgets.text import literal

PAGE = 25
MOST_DOWNLOADED = 50_000
MAX_SEARCH = 100

database = analyst().database  # now: a download is built outside the visitor's session


def export() -> io.BytesIO:
    file = io.BytesIO()
    write_export(database, file)
    return file


def table(events: Sequence[Event]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "When (UTC)": f"{each.recorded_at:%Y-%m-%d %H:%M:%S}",
            "Who": each.author,
            "Action": each.action,
            "What": each.what,
            "Why": each.reason,
        }
        for each in events
    )


def first_page() -> None:
    st.session_state.page = 1


def chosen(people: Sequence[str]) -> Filter:
    actions = list(dict.fromkeys(ACTIONS.values()))
    shared: dict[str, Any] = {"bind": "query-params", "on_change": first_page}
    search = st.text_input(
        "Search",
        key="search",
        max_chars=MAX_SEARCH,
        placeholder="A substance, food, lot, file or reason",
        icon=":material/search:",
        **shared,
    )
    row = st.container(horizontal=True)
    action = row.selectbox("Action", actions, None, key="action", placeholder="Any", **shared)
    author = row.selectbox("Who", people, None, key="who", placeholder="Anyone", **shared)
    first, last = (
        row.date_input(label, None, key=label.lower(), format="YYYY-MM-DD", **shared)
        for label in ("From", "To")
    )
    kinds = tuple(kind for kind in ACTIONS if ACTIONS[kind] == action)
    return Filter(kinds, author, first, last, tuple(search.split()))


st.write("Who entered what, when and why. Nothing is deleted: a correction is a new entry.")
if not (people := authors(database)):
    st.info(
        "Nothing has been entered yet. Observations, reviews, imports and screened lists of "
        "materials will show here.",
        icon=":material/history:",
    )
    st.stop()

wanted = chosen(people)
found = history(database, wanted, limit=PAGE)
pages = math.ceil(found.total / PAGE)
with st.container(horizontal=True, vertical_alignment="center"):
    number = f"{found.total:,} {'entry' if found.total == 1 else 'entries'}"
    sentence = f"{number}{' found' * (wanted != Filter())}, newest first."
    st.markdown(
        f"**{sentence if pages else 'No entry fits all of these choices.'}**", width="stretch"
    )
    page = st.pagination(pages, key="page", bind="query-params") if pages > 1 else 1
if page > 1:
    found = history(database, wanted, skip=PAGE * (page - 1), limit=PAGE)

for event in found.events:
    st.markdown(
        f":gray[{event.recorded_at:%Y-%m-%d %H:%M:%S} UTC] · **{literal(event.author)}** · "
        f"{event.action}  \n{literal(event.what)}"
        + (f"  \n:gray[Why:] {literal(event.reason)}" if event.reason else "")
    )
if any(event.kind == "lab file" for event in found.events) and not wanted.words:
    st.caption("Search for a lab file's name to see its results one by one.")

with st.container(horizontal=True):
    st.download_button(
        f"Download the newest {MOST_DOWNLOADED:,} as CSV"
        if found.total > MOST_DOWNLOADED
        else "Download these entries as CSV",
        lambda: csv_bytes(table(history(database, wanted, limit=MOST_DOWNLOADED).events)),
        "history.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
        disabled=not found.total,
    )
    st.download_button(
        "Export the whole workspace",
        export,
        f"foodrisk-workspace-{datetime.datetime.now(datetime.UTC):%Y-%m-%d}.zip",
        "application/zip",
        on_click="ignore",
        icon=":material/archive:",
    )
st.caption("The export holds every entry, and `foodrisk import` restores it exactly.")
