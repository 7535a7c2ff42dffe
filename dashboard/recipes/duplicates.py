"""The Duplicates half of the Recipes page."""

from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.analysis.recipes import describe_duplicates
from core.analysis.recipes.duplicates import Duplicates, compare_recipes, find_duplicates
from core.errors import InputError
from core.sources.photos import Photos, uploaded_photos
from core.sources.recipes import Recipe, RecipeFile, read_recipes, recipe_of_text
from core.wording import counted
from dashboard.access.server import show_error
from dashboard.recipes.comparison import show_differences, show_similarities, show_verdict
from dashboard.recipes.files import FILE_TYPES, rejected_rows, uploaded_recipes
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.inputs import button_row
from dashboard.widgets.tables import download
from dashboard.widgets.upload import UploadedFile, kept_files, kept_result

# Each example is a pair of recipes, by their positions in recipe_examples.csv.
EXAMPLES = {"a reworded copy": (0, 1), "one ingredient changed": (0, 2), "two lentil soups": (3, 6)}
SIDES = ("first", "second")
PHOTO_TYPES = ["jpg", "jpeg", "png", "webp", "gif", "bmp", "avif"]
SHOWN = 1_000  # rows, groups or notes


@dataclass(frozen=True)
class SearchResult:
    file: RecipeFile
    photos: Photos | None
    found: Duplicates


def show() -> None:
    st.write("Are two recipes the same dish, and which recipes of a collection are?")
    tabs = st.tabs(
        ["Two recipes", "A collection"], key="find", on_change="rerun", bind="query-params"
    )
    for tab, job in zip(tabs, (_pair_tab, _collection_tab), strict=True):
        with tab:
            try:
                job()
            except InputError as error:  # which must not hide the other tab
                show_error(error)
    st.caption(describe_duplicates.MEANING)


@cache
def _sample() -> RecipeFile:
    return read_recipes(Path(__file__).with_name("recipe_examples.csv").read_bytes(), "sample.csv")


def _fill_in_example(places: tuple[int, int]) -> None:
    for side, at in zip(SIDES, places, strict=True):
        recipe = _sample().recipes[at]
        lines = [recipe.title, "Ingredients", *recipe.ingredients, "Method", recipe.instructions]
        st.session_state[side] = "\n".join(lines)


def _pair_tab() -> None:
    button_row("Try", EXAMPLES, _fill_in_example)
    texts = [
        column.text_area(
            f"{side.capitalize()} recipe",
            key=side,
            bind="query-params",
            height=200,
            placeholder="The title, then the headings Ingredients and Method, each with its lines.",
        )
        for column, side in zip(st.columns(2), SIDES, strict=True)
    ]
    with st.expander("Authors and photos (optional)"):
        extras = list(map(_author_and_photo, st.columns(2), SIDES))
    asked = st.button("Compare", type="primary")  # leaving a box is what sends its text
    if not all(text.strip() for text in texts):
        if asked:
            st.info("Paste a recipe into each box, or try an example.")
        return
    recipes, files = [], {}
    for side, text, (author, upload) in zip(SIDES, texts, extras, strict=True):
        recipe = recipe_of_text(text, f"The {side} recipe")
        photo = f"of the {side} recipe" if upload else ""
        files[photo] = upload[0].data if upload else b""
        recipes.append(replace(recipe, author=author or recipe.author, photo=photo))
    with st.spinner("Comparing…"):
        comparison = compare_recipes(recipes[0], recipes[1], analyst().shipped, files.__getitem__)
    show_verdict(comparison)
    if comparison.score is not None:
        show_similarities(comparison)
        show_differences(comparison, ("First", "Second"), "recipe-differences")


def _author_and_photo(column: DeltaGenerator, side: str) -> tuple[str, list[UploadedFile]]:
    with column:
        return (
            st.text_input(f"Author of the {side}", key=f"{side}-author", persist_state="session"),
            kept_files(f"Photo of the {side}", f"{side}-photo", PHOTO_TYPES),
        )


def _collection_tab() -> None:
    if not (searched := _upload_and_search()):
        return
    found = searched.found
    st.markdown(f"**{describe_duplicates.headline(found)}**")
    rejected_rows(searched.file.rejected)
    if found.notes:
        with st.expander(counted(len(found.notes), "note"), icon=":material/warning:"):
            st.text("\n".join(found.notes[:SHOWN]))
    if not found.groups:
        return
    names = [
        f"{number}. {describe_duplicates.name_of(group[0].recipe)[:60]}"
        for number, group in enumerate(found.groups[:SHOWN], start=1)
    ]
    doubtful = found.doubtful[:10]
    bars = [
        Bar(name, "Predicted", len(group), f"{len(group):,}{', doubtful' * (group in doubtful)}")
        for name, group in zip(names[:10], found.groups, strict=False)
    ]
    show_bars(bars, "Recipes in each of the largest groups", "~g", alt="The largest groups")
    table = describe_duplicates.group_table(found)
    order = ["Group", "Verdict", "Title", "Row", "Author", "Predicted score"]  # for a phone
    st.dataframe(table[:SHOWN][order], hide_index=True, alt="Each group's recipes")
    if len(table) > SHOWN:
        st.caption(f"These are the first {SHOWN:,}; the download has them all.")
    download(table, "duplicate-recipes")
    _side_by_side(searched, names)


def _upload_and_search() -> SearchResult | None:
    left, right = st.columns(2)
    with left:
        label = "A table with “title”, “ingredients” and “instructions”, or schema.org recipes"
        files = kept_files(label, "recipes-to-search", FILE_TYPES)
    with right:
        label = "The photos that its column “photo” names (optional)"
        pictures = kept_files(label, "recipe-photos", PHOTO_TYPES, several=True)
    file = uploaded_recipes("recipes-to-search", files)
    if not files and st.toggle("Try a sample", key="sample-recipes", persist_state="session"):
        st.subheader("Sample: an invented collection", anchor=False)
        file = _sample()
    if file is None:
        st.session_state.pop("searched", None)
        return None
    return kept_result("searched", (file, pictures), partial(_search, file, pictures))


def _search(file: RecipeFile, pictures: list[UploadedFile]) -> SearchResult:
    with st.spinner("Looking for duplicates…", show_time=True):
        files = {each.name: each.data for each in pictures}
        photos = uploaded_photos(files, (each.photo for each in file.recipes)) if files else None
        return SearchResult(file, photos, find_duplicates(file.recipes, analyst().shipped, photos))


def _side_by_side(searched: SearchResult, names: list[str]) -> None:
    st.subheader("Side by side", anchor=False)
    left, right = st.columns(2)
    chosen = left.selectbox("Group", names, key="duplicate-group", persist_state="session")
    group = searched.found.groups[names.index(chosen)]
    first, *others = (each.recipe for each in group[:SHOWN])
    choices = {_label(each): each for each in others}
    second = choices[right.selectbox("Compare its first recipe with", list(choices))]
    comparison = compare_recipes(first, second, analyst().shipped, searched.photos)
    show_verdict(comparison)
    show_differences(comparison, (f"Row {first.row}", f"Row {second.row}"), "group-differences")


def _label(recipe: Recipe) -> str:
    return f"Row {recipe.row}: {describe_duplicates.name_of(recipe)[:60]}"
