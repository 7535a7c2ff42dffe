"""Training a recipe classifier on a visitor's own table. The model stays in their session."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from core.analysis.substance.describe_substance import counted
from core.errors import InputError
from core.models.recipe_classes.model import METHOD_NAMES, Method, RecipeClassifier
from core.sources.recipes import read_recipes
from core.sources.tables.reader import Rejection
from dashboard.access.server import show_error

if TYPE_CHECKING:
    from core.analysis.recipes.training import TrainedClassifier

FILE_TYPES = ["csv", "tsv", "txt", "xlsx", "json", "jsonld", "jsonl", "html", "htm"]
_METHODS: dict[str, Method | None] = {
    "The better one": None,
    **{name: method for method, name in METHOD_NAMES.items()},
}


def own_model() -> RecipeClassifier | None:
    """The controls that train or open a model, and the latest model from either."""
    st.write(
        "Teach it cuisines, courses or any other classes, from recipes that you have labelled."
    )
    training, opening = st.columns([3, 2], gap="large")
    for column, job in ((training, _train), (opening, _open)):
        with column:
            try:
                job()
            except InputError as error:
                show_error(error)
    model, trained = st.session_state.get("own_recipe_model", (None, None))
    if trained:
        _report(trained)
    if model:
        st.caption("The other two tabs can now use this model. It is kept only for this visit.")
    return model


def rejected_rows(rejected: Sequence[Rejection]) -> None:
    if rejected:
        with st.expander(f"{counted(len(rejected), 'row')} left out", icon=":material/warning:"):
            table = pd.DataFrame(rejected[:1000]).rename(columns=str.capitalize)
            st.dataframe(table, hide_index=True, alt="Rows left out")


def _train() -> None:
    upload = st.file_uploader(
        "A table with the columns “ingredients” or “instructions”, and “label”",
        FILE_TYPES,
        key="recipes-to-learn",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        heading = st.text_input("Column with the classes", placeholder="label")
        method = st.selectbox("Method", list(_METHODS))
        pressed = st.button("Train", type="primary", disabled=not upload)
    if pressed and upload:
        from core.analysis.recipes.training import train_recipe_model

        with st.spinner("Training. This takes about half a minute for 10,000 recipes."):
            file = read_recipes(upload.getvalue(), upload.name, heading.strip() or None)
            trained = train_recipe_model(file, _METHODS[method])
        st.session_state.own_recipe_model = trained.model, trained


def _open() -> None:
    upload = st.file_uploader("Or open a model that you saved", ["safetensors"], key="saved-model")
    if upload and upload.file_id != st.session_state.get("opened_recipe_model"):
        model = RecipeClassifier.from_bytes(upload.getvalue(), upload.name)
        st.session_state.own_recipe_model = model, None
        st.session_state.opened_recipe_model = upload.file_id


def _report(trained: "TrainedClassifier") -> None:
    st.markdown(f"**{trained.headline}**")
    for warning in trained.warnings:
        st.warning(warning, icon=":material/warning:")
    table = pd.DataFrame(trained.classes).set_axis(
        ["Class", "Recipes", "Held out", "Right"], axis=1
    )
    st.dataframe(table, hide_index=True, alt="Held-out results for each class")
    rejected_rows(trained.rejected)
    st.download_button(
        "Save the model",
        trained.model.to_bytes,
        "recipe-model.safetensors",
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
    )
