"""Training a recipe classifier on a visitor's own table. The model stays in their session."""

from typing import TYPE_CHECKING

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.models.recipe_classes.model import METHOD_NAMES, Method, RecipeClassifier
from dashboard.access.server import show_error
from dashboard.recipes.files import FILE_TYPES, rejected_rows, uploaded_recipes
from dashboard.widgets.text import literal
from dashboard.widgets.upload import forget_files, kept_files

if TYPE_CHECKING:
    from core.analysis.recipes.training import TrainedClassifier

CHOICE = "classify-with"  # the key of the choice between this model and the shipped one
_METHODS: dict[str, Method | None] = {
    "The better one": None,
    **{name: method for method, name in METHOD_NAMES.items()},
}


def own_model() -> RecipeClassifier | None:
    """Show the controls that train or open a model, and return the latest model."""
    st.write(
        "Train a model for cuisines, courses or any other classes on recipes that you labelled."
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


def _train() -> None:
    label = "A table with the columns “ingredients” or “instructions”, and “label”"
    files = kept_files(label, "recipes-to-learn", FILE_TYPES)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        heading = st.text_input(
            "Column with the classes",
            key="class-column",
            placeholder="label",
            persist_state="session",
        )
        method = st.selectbox("Method", list(_METHODS), key="method", persist_state="session")
        pressed = st.button("Train", type="primary", disabled=not files, on_click=_start_again)
    file = uploaded_recipes("recipes-to-learn", files, heading.strip() or None)
    if pressed and file:
        from core.analysis.recipes.training import train_recipe_model

        with st.spinner("Training. This takes about half a minute for 10,000 recipes."):
            trained = train_recipe_model(file, _METHODS[method])
        st.session_state.own_recipe_model = trained.model, trained
        st.session_state.own_recipe_file = files[0].name


def _start_again() -> None:
    """Drop the last model, so that a failed training does not leave it or its figures."""
    _forget_model()
    forget_files("saved-model")


def _forget_model() -> None:
    for key in ("own_recipe_model", CHOICE):
        st.session_state.pop(key, None)


def _open() -> None:
    label = "Or open a model that you saved"
    files = kept_files(label, "saved-model", ["safetensors"], on_change=_forget_model)
    if files and "own_recipe_model" not in st.session_state:
        model = RecipeClassifier.from_bytes(files[0].data, files[0].name)
        st.session_state.own_recipe_model = model, None


def _report(trained: "TrainedClassifier") -> None:
    st.caption(f"Trained on {literal(st.session_state.own_recipe_file)}.")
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
