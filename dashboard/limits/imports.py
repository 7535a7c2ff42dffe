"""Import and undo the team's own limits."""

import pandas as pd
import streamlit as st

from core.analysis.limits.importing import LimitPreview, import_limits, preview_limits
from core.errors import FoodriskError
from core.wording import counted
from core.workspace.access.users import Role
from core.workspace.limits.store import MAX_REASON, LimitImport, LimitStore, limits_version
from dashboard.session import analyst
from dashboard.widgets.text import literal
from dashboard.widgets.upload import TABLE_TYPES, forget_files, kept_files, read_upload

_KEY, _MOST_LISTED = "limit-file", 30
_TEMPLATE = (
    "Item code,Material,Supplier,Substance,Limit,Unit\n"
    ",cinnamon,,lead,1,mg/kg\n"
    "RM1017,Skimmed milk powder,,Salmonella,Absent in 25 g,\n"
)


def team_limits() -> None:
    """The Data page's tab for specifications and the Commission's residue levels."""
    st.write(
        "Import your own specifications, or the residue levels that the EU Pesticides Database "
        "exports. They then come before our copy of the law, whose pesticide limits date from "
        "2022 and cover only the names from C to O."
    )
    outcome, message = st.session_state.pop("limit-outcome", (None, ""))
    if outcome:
        (st.success if outcome == "done" else st.error)(literal(message))
    database = analyst().database
    if database.user.may(Role.ANALYST):
        _upload()
    else:
        st.info("Importing needs the analyst role.", icon=":material/lock:")
    imports = LimitStore(database).imports()
    for each in imports[:_MOST_LISTED]:
        _entry(each)
    if len(imports) > _MOST_LISTED:
        st.caption("`foodrisk limits` lists and undoes the earlier ones.")


def _upload() -> None:
    files = kept_files("A file of limits", _KEY, (*TABLE_TYPES, "xml", "json", "ndjson"))
    if not files:
        st.download_button(
            "Template for specifications",
            _TEMPLATE,
            "specifications.csv",
            "text/csv",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        return
    file, models, database = files[0], analyst().models, analyst().database
    preview = read_upload(
        _KEY,
        file.data,
        lambda choices: preview_limits(file.data, file.name, models, database, choices),
        limits_version(database),
    )
    if not preview:
        return
    st.markdown(f"**{literal(preview.summary)}**")
    for warning in preview.warnings:
        st.warning(literal(warning))
    if preview.rejected:
        rows = [{"Row": each.row, "Why it is rejected": each.reason} for each in preview.rejected]
        st.dataframe(pd.DataFrame(rows), hide_index=True)
    st.button(
        "Import these limits",
        type="primary",
        disabled=not (preview.specifications or preview.levels),
        on_click=_import,
        args=(preview,),
    )


def _import(preview: LimitPreview) -> None:
    try:
        number = import_limits(preview, analyst().database)
    except FoodriskError as error:
        st.session_state["limit-outcome"] = "failed", str(error)
        return
    stored = f"This is import {number}." if number else "Nothing was stored."
    st.session_state["limit-outcome"] = "done", f"{preview.summary} {stored}"
    forget_files(_KEY)


def _entry(each: LimitImport) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{each.kind.capitalize()}** {literal(each.name)}  \n"
            f"{counted(each.limits, 'limit')} as of {each.as_of}, "
            f"imported by {literal(each.author)}, "
            f"{each.recorded_at:%Y-%m-%d %H:%M} UTC",
            width="stretch",
        )
        if each.undone_at:
            st.caption(f"Undone by {literal(each.undone_by or '')}", width="content")
        elif analyst().database.user.may(Role.ANALYST):
            with (
                st.popover("Undo", icon=":material/undo:"),
                st.form(f"undo-limits-{each.id}", border=False, width=480),
            ):
                st.text_input(
                    "Why is it undone?", key=f"why-limits-{each.id}", max_chars=MAX_REASON
                )
                st.form_submit_button("Undo this import", on_click=_undo, args=(each.id,))


def _undo(number: int) -> None:
    try:
        LimitStore(analyst().database).undo(number, st.session_state[f"why-limits-{number}"])
    except FoodriskError as error:
        st.session_state["limit-outcome"] = "failed", str(error)
