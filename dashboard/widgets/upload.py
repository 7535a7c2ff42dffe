"""Upload a table, see how it was read, answer its questions and change the reading."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import streamlit as st

from core.errors import InputError
from core.sources.tables import Account, Choices, OpenQuestionsError
from core.sources.tables.account import HasAccount, listed
from core.workspace.layouts.store import LayoutStore
from dashboard.session import analyst
from dashboard.widgets.text import literal
from dashboard.widgets.upload_account import ChoiceEditor, show_account, show_questions

Result = TypeVar("Result", bound=HasAccount)
Value = TypeVar("Value")

TABLE_TYPES = ("csv", "tsv", "txt", "xlsx", "xlsm", "xls", "ods")


@dataclass(frozen=True, slots=True)
class UploadedFile:
    name: str
    data: bytes = field(repr=False)


@dataclass(slots=True)
class _Upload(Generic[Result]):
    """What is kept of one file between runs of the page."""

    digest: str
    editor: ChoiceEditor
    read_with: object = None  # the choices and version behind the three fields below
    result: Result | None = None
    account: Account | None = None
    error: str = ""


def read_upload(
    key: str, data: bytes | str, read: Callable[[Choices], Result], version: object = None
) -> Result | None:
    """Call `read` with the user's choices, and show its account with controls to change them.

    Returns None while a question or an error is shown. `read` is called again only when the
    data, the choices or `version` change, so pass in `version` whatever else it depends on.
    """
    encoded = data.encode(errors="replace") if isinstance(data, str) else data
    digest = hashlib.sha256(encoded).hexdigest()[:16]
    upload: _Upload[Result] | None = st.session_state.get(f"{key}-reading")
    if upload is None or upload.digest != digest:
        store = LayoutStore(analyst().database)
        upload = _Upload(digest, ChoiceEditor(f"{key}-{digest}", Choices(recall=store.recall)))
        st.session_state[f"{key}-reading"] = upload
    editor = upload.editor
    if upload.read_with != (wanted := (editor.choices, editor.resets, version)):
        upload.result, upload.error = None, ""
        try:
            with st.spinner("Reading the file…"):
                upload.result = read(editor.choices)
            upload.account = upload.result.account
        except OpenQuestionsError as error:
            upload.account = error.account
        except InputError as error:  # the last account stays, so that a choice can be undone
            upload.error = str(error)
        upload.read_with = wanted
    if upload.error:
        st.error(literal(upload.error))
    if upload.account and upload.account.tables:
        if not upload.error:
            show_questions(upload.account, editor)
        show_account(upload.account, editor)
    return upload.result


def kept_files(
    label: str,
    key: str,
    types: Sequence[str] = TABLE_TYPES,
    *,
    several: bool = False,
    on_change: Callable[[], None] | None = None,
    help: str | None = None,  # noqa: A002
) -> list[UploadedFile]:
    """Show a file uploader whose files stay when the user goes to another view or page."""
    state = st.session_state
    widget = state.get(f"{key}-widget", key)

    def keep() -> None:
        chosen: Any = state[widget] or []
        files = chosen if isinstance(chosen, list) else [chosen]
        state[f"{key}-files"] = [UploadedFile(file.name, file.getvalue()) for file in files]
        if on_change:
            on_change()

    def remove() -> None:
        forget_files(key)
        if on_change:
            on_change()

    shown = st.file_uploader(
        label, list(types), accept_multiple_files=several, key=widget, on_change=keep, help=help
    )
    files: list[UploadedFile] = state.get(f"{key}-files", [])
    if files and not shown:  # Streamlit empties an uploader that was not drawn for one run
        with st.container(horizontal=True, vertical_alignment="center"):
            names = listed([file.name for file in files], 3)
            st.caption(f":material/draft: In use: {literal(names)}", width="content")
            st.button("Remove", key=f"{key}-remove", on_click=remove, type="tertiary")
    return files


def kept_result(key: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """Return what `compute` gave for these inputs earlier in the session, or else call it."""
    kept: tuple[object, Value] | None = st.session_state.get(key)
    if kept is None or kept[0] != inputs:
        st.session_state.pop(key, None)
        st.session_state[key] = kept = inputs, compute()
    return kept[1]


def forget_files(key: str) -> None:
    """Empty the uploader of `kept_files`. Call it from a callback."""
    st.session_state.pop(f"{key}-files", None)
    # Only a new key empties an uploader.
    st.session_state[f"{key}-widget"] = f"{key}-{secrets.token_hex(4)}"
