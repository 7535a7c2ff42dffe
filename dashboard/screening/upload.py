"""Choosing a list of materials, and holding its screening between runs of the page."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import streamlit as st

from core.analysis.screening import Screening, record, saved_list, screen, with_verdicts
from core.analysis.screening.decisions import MAX_LIST_NAME, list_name
from core.errors import InputError
from core.sources import materials as source
from core.sources.materials import MaterialList
from core.sources.tables.reader import tidy
from core.workspace.access.users import Role
from core.workspace.materials.store import MaterialLists
from dashboard.session import analyst
from dashboard.widgets.text import literal

SAMPLE_NAME = "Sample spice list"
PASTED = "The pasted text"


@dataclass(frozen=True, slots=True)
class Opened:
    name: str
    materials: MaterialList
    since: int  # held from the opening, so that saving does not empty the list of changes


def choose_list() -> Opened | None:
    """The list that the URL names, below the means to open another."""
    name = st.query_params.get("list")
    with st.expander("Screen another list") if name else st.container():
        _chooser()
    opened: Opened | None = st.session_state.get("opened_list")
    if name and not (opened and opened.name == name):
        opened = _hold(name, saved_list(name, analyst().database))
    return opened if name else None


def screened(opened: Opened) -> Screening:
    """Screened again only when the list, its decisions, the models or observations change."""
    shared = analyst()
    models = shared.models
    taken = len(MaterialLists(shared.database).decisions(opened.name))
    stamp = opened, taken, models, shared.observations.version()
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


def keep(screening: Screening) -> None:
    """A viewer may screen and download, but leaves nothing behind."""
    if may_save():
        record(screening, analyst().database)


def compare_with(since: int) -> None:
    st.session_state.opened_list = replace(st.session_state.opened_list, since=since)


def _hold(name: str, materials: MaterialList) -> Opened:
    earlier = MaterialLists(analyst().database).screenings(name)
    st.session_state.opened_list = Opened(name, materials, earlier[0].id if earlier else 0)
    return st.session_state.opened_list


def _open(name: str, materials: MaterialList) -> None:
    name = list_name(name)
    keep(screened(_hold(name, materials)))
    st.query_params["list"] = name
    st.rerun()


def _chooser() -> None:
    saved = MaterialLists(analyst().database).names()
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
    ways = ["Upload a file", "Paste", "Open a saved list"][: 3 if saved else 2]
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
            label = f"A CSV or XLSX file of up to {source.MAX_MATERIALS:,} rows"
            if file := st.file_uploader(label, ["csv", "tsv", "txt", "xlsx"]):
                _confirm(file.getvalue(), file.name, Path(file.name).stem, saved)
        else:
            name = st.selectbox("Saved list", saved)
            if st.button("Open", type="primary"):
                _hold(name, saved_list(name, analyst().database))
                st.query_params["list"] = name
                st.rerun()
    except InputError as error:
        st.error(literal(str(error)), icon=":material/error:")


def _confirm(data: bytes | str, file: str, suggested: str, saved: list[str]) -> None:
    """Show which column is taken for what before anything is screened."""
    table, found = source.find_columns(data, file, {})
    key = f"{hash(tuple(table.header.cells))}"  # another layout starts from its own guesses
    headed = st.checkbox("The first row holds headings", "material" in found, key=f"headed{key}")
    names = [f"{at + 1}: {tidy(cell)[:40]}" for at, cell in enumerate(table.header.cells)]
    columns: dict[str, int] = {}
    for field, box in zip(source.HEADINGS, st.columns(len(source.HEADINGS)), strict=True):
        guess = found.get(field, 0 if field == "material" and len(names) == 1 else None)
        chosen = box.selectbox(
            f"{field.capitalize()} column",
            [None, *names],
            0 if guess is None else guess + 1,
            format_func=lambda name: name or "none",
            key=f"{field}{key}",
        )
        if chosen:
            columns[field] = names.index(chosen)
    if "material" not in columns:
        st.info("Choose the column that names the material.")
        return
    materials = source.materials_of(table, columns, source.describe(data, file), headed=headed)
    preview = pd.DataFrame(materials.materials[:3]).drop(columns="fault")
    st.dataframe(preview.rename(columns=str.capitalize), hide_index=True, alt="The first rows")
    st.caption(literal(materials.source))
    name = st.selectbox(
        f"{'Save as' if may_save() else 'Name'}: type a name, or pick a saved list to keep its "
        "decisions and see the changes",
        list(dict.fromkeys([suggested[:MAX_LIST_NAME], *saved])),
        accept_new_options=True,
    )
    if st.button("Screen this list", type="primary"):
        _open(name or "", materials)
