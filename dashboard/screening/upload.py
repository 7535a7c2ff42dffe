"""Choosing a list of materials, and holding its screening between runs of the page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import streamlit as st

from core.analysis.materials.lists import (
    MAX_LIST_NAME,
    archive_list,
    latest_screening,
    list_name,
    rename_list,
)
from core.analysis.observations.outcomes import judging_version
from core.analysis.screening import (
    Screening,
    record,
    record_report,
    saved_list,
    screen,
    with_verdicts,
)
from core.errors import InputError
from core.sources import materials as source
from core.sources.materials import MaterialList
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.layouts.store import LayoutStore
from core.workspace.limits.store import limits_version
from core.workspace.materials.store import MaterialLists
from dashboard.session import analyst
from dashboard.widgets.text import literal
from dashboard.widgets.upload import TABLE_TYPES, read_upload

SAMPLE_NAME = "Sample spice list"
PASTED = "The pasted text"


@dataclass(frozen=True, slots=True)
class Opened:
    name: str
    materials: MaterialList
    version: int | None  # the screening that these rows were saved in; None if they were not
    since: int | None = None  # the screening that the user chose to compare with


def choose_list() -> Opened | None:
    """The latest version of the list that the URL names, below the means to open another."""
    name = st.query_params.get("list")
    with st.expander("Screen another list") if name else st.container():
        _chooser()
    if not name:
        return None
    opened: Opened | None = st.session_state.get("opened_list")
    if opened and opened.name == name and opened.version is None:
        return opened
    database = analyst().database
    version = latest_screening(name, database).id
    if not (opened and (opened.name, opened.version) == (name, version)):
        materials = saved_list(name, database)
        is_same = opened and (opened.name, opened.materials) == (name, materials)
        since = opened.since if opened and is_same else None
        opened = st.session_state.opened_list = Opened(name, materials, version, since)
    return opened


def issued(render: Callable[[Screening], bytes], screening: Screening, database: Database) -> bytes:
    """A report's content. It runs on download, outside the page's session."""
    content = render(screening)
    record_report(screening, database)
    return content


def manage_list(name: str) -> None:
    """Rename or archive the open list."""
    database = analyst().database
    archived = name.casefold() in map(str.casefold, MaterialLists(database).names(archived=True))
    with st.popover(
        "Archived" if archived else "List", icon=":material/edit:", disabled=not may_save()
    ):
        try:
            with st.form(f"rename-{name}", border=False):
                new_name = st.text_input("New name", name, max_chars=MAX_LIST_NAME)
                if st.form_submit_button("Rename") and new_name != name:
                    rename_list(name, new_name, database)
                    st.query_params["list"] = list_name(new_name)
                    st.rerun()
            st.caption("An archived list keeps its history, and leaves the choice of lists.")
            if st.button("Bring it back" if archived else "Archive this list"):
                archive_list(name, database, archived=not archived)
                st.rerun()
        except InputError as error:
            st.error(literal(str(error)), icon=":material/error:")


def screened(opened: Opened) -> Screening:
    """Screened again only when the list, its decisions, the models or the workspace change."""
    shared = analyst()
    models = shared.models
    taken = len(MaterialLists(shared.database).decisions(opened.name))
    stamp = (
        opened,
        taken,
        models,
        shared.observations.version(),
        judging_version(shared.database),
        limits_version(shared.database),
        datetime.now(UTC).date(),
    )
    if st.session_state.get("screened_for") != stamp:
        with st.spinner("Screening…"):
            st.session_state.screening = screen(
                opened.name, opened.materials, models, shared.encoder, shared.database, opened.since
            )
        st.session_state.screened_for = stamp
    held: Screening = st.session_state.screening
    return replace(held, plan=with_verdicts(held.plan, shared.database, models.substances))


def may_save() -> bool:
    return analyst().database.user.may(Role.ANALYST)


def compare_with(since: int) -> None:
    st.session_state.opened_list = replace(st.session_state.opened_list, since=since)


def _open(name: str, materials: MaterialList) -> None:
    """Save these rows as the list's latest version. A viewer's stay in the browser tab."""
    name = list_name(name)
    st.session_state.opened_list = Opened(name, materials, None)
    if may_save():
        record(screened(st.session_state.pop("opened_list")), analyst().database)
        LayoutStore(analyst().database).remember(materials.account)
    st.query_params["list"] = name
    st.rerun()


def _chooser() -> None:
    lists = MaterialLists(analyst().database)
    saved, archived = lists.names(), lists.names(archived=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        if st.button("a spice importer's sample list", size="small"):
            _open(SAMPLE_NAME, source.read_materials(source.SAMPLE.read_bytes(), "sample.csv"))
        st.download_button(
            "Download it as a template",
            source.SAMPLE.read_bytes(),
            "sample.csv",
            "text/csv",
            type="tertiary",
            on_click="ignore",
        )
    ways = ["Upload a file", "Paste", "Open a saved list"][: 3 if saved or archived else 2]
    way = st.segmented_control(
        "Source",
        ways,
        default=ways[0],
        required=True,
        key="list_source",
        label_visibility="collapsed",
    )
    try:
        if way == "Paste":
            hint = "Material, Origin\nBlack pepper, Brazil\nCumin, India"
            text = st.text_area(
                "One material a line, or cells from a spreadsheet", placeholder=hint
            )
            if text.strip():
                _confirm(text, PASTED, "Pasted list", saved)
            else:
                st.button("Read this list")  # leaving the box is what sends the text
        elif way == "Upload a file":
            label = f"A spreadsheet or CSV file of up to {source.MAX_MATERIALS:,} rows"
            if file := st.file_uploader(label, list(TABLE_TYPES)):
                _confirm(file.getvalue(), file.name, Path(file.name).stem, saved)
        else:
            if archived and st.toggle("Show the archived lists", not saved):
                saved = archived
            name = st.selectbox("Saved list", saved)
            if st.button("Open", type="primary", disabled=not name):
                st.session_state.pop("opened_list", None)
                st.query_params["list"] = name
                st.rerun()
    except InputError as error:
        st.error(literal(str(error)), icon=":material/error:")


def _confirm(data: bytes | str, file: str, suggested: str, saved: list[str]) -> None:
    """Show how the file was read before anything is screened."""
    materials = read_upload("materials", data, partial(source.read_materials, data, file), file)
    if materials is None:
        return
    left, right = st.columns(2)
    replaced = right.selectbox(
        "Or as a new version of a saved list",
        saved,
        None,
        disabled=not saved,
        help="It keeps that list's decisions, and shows what has changed.",
    )
    typed = left.text_input(
        "Save as" if may_save() else "Name",
        suggested[:MAX_LIST_NAME],
        max_chars=MAX_LIST_NAME,
        disabled=bool(replaced),
    )
    if may_save() and not replaced and typed.casefold() in map(str.casefold, saved):
        st.caption(literal(f"This will be the new version of the saved list “{typed}”."))
    if st.button("Screen this list", type="primary"):
        _open(replaced or typed, materials)
