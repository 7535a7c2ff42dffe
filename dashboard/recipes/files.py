"""Uploading a file of recipes."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.sources.recipes import RecipeFile, read_recipes
from core.sources.tables import Rejection
from core.wording import counted
from dashboard.widgets.upload import TABLE_TYPES, UploadedFile, read_upload

FILE_TYPES = [*TABLE_TYPES, "json", "jsonld", "jsonl", "html", "htm"]


def uploaded_recipes(
    key: str, files: Sequence[UploadedFile], label: str | None = None
) -> RecipeFile | None:
    """Read the first file and show how. Return None if there is none, or it raises a question."""
    if not files:
        return None
    file = files[0]
    return read_upload(key, file.data, partial(read_recipes, file.data, file.name, label), label)


def rejected_rows(rejected: Sequence[Rejection]) -> None:
    if rejected:
        with st.expander(f"{counted(len(rejected), 'row')} left out", icon=":material/warning:"):
            table = pd.DataFrame(rejected[:1000]).rename(columns=str.capitalize)
            st.dataframe(table, hide_index=True, alt="Rows left out")
