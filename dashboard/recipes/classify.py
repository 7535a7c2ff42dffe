"""The Classify half of the Recipes page."""

from collections import Counter
from collections.abc import Iterable, Iterator

import pandas as pd
import streamlit as st

from core.analysis.recipes.classes import CAUTION, ClassAnswer, caution_for, classify_recipe
from core.errors import InputError
from core.models.recipe_classes.model import RecipeClassifier
from core.sources.recipes import RecipeFile, recipe_of_text
from core.wording import counted, listed, percent
from dashboard.access.server import show_error
from dashboard.recipes.files import FILE_TYPES, rejected_rows, uploaded_recipes
from dashboard.recipes.training import CHOICE, own_model
from dashboard.session import analyst
from dashboard.widgets.charts import (
    FRAME,
    LEGEND,
    NAMES,
    SERIES,
    Bar,
    category,
    quantity,
    show_bars,
    show_chart,
)
from dashboard.widgets.inputs import button_row
from dashboard.widgets.tables import SHARE, download
from dashboard.widgets.text import literal
from dashboard.widgets.upload import kept_files, kept_result

EXAMPLES = {
    "a lentil soup": "Red lentil soup\nIngredients\n200 g red lentils\n1 onion\n2 carrots\n"
    "1 tsp cumin\n1 litre vegetable stock\nMethod\nSoften the onion and carrots in oil. Add the "
    "rest, simmer for 20 minutes and blend.",
    "a pie": "Shepherd's pie\nIngredients\n500 g minced lamb\n1 onion\n2 carrots\n800 g potatoes\n"
    "50 g butter\nMethod\nBrown the lamb, pour off the fat and simmer with the onion and carrots. "
    "Cover with mashed potato and bake until golden.",
    "a dessert with a catch": "Vanilla panna cotta\nIngredients\n500 ml cream\n60 g sugar\n"
    "1 vanilla pod\n3 leaves gelatine\nMethod\nWarm the cream with the sugar and vanilla, stir in "
    "the soaked leaves and chill until set.",
    "vegan sausages": "Sausage and bean stew\nIngredients\n6 vegan sausages\n1 tin butter beans\n"
    "1 tin tomatoes\n1 tsp paprika\nMethod\nFry the sausages, add the rest and simmer until thick.",
}
TABS = ["One recipe", "A file of recipes", "Your own classes"]
WORDS = 10
SHOWN_ROWS = 2_000


def show() -> None:
    st.write("Is a recipe vegetarian or meat, and which words say so? Or train your own classes.")
    choice = st.container()
    one, many, training = st.tabs(TABS, key="classify", on_change="rerun", bind="query-params")
    with training:
        own = own_model()
    if own:
        mine = f"Your model: {literal(', '.join(own.classes)[:60])}"
        with choice:
            picked = st.radio(
                "Classify with",
                [mine, "Vegetarian or meat"],
                key=CHOICE,
                horizontal=True,
                persist_state="session",
            )
        own = own if picked == mine else None
    for tab, job in ((one, _one), (many, _many)):
        with tab:
            try:
                job(own)
            except InputError as error:  # which must not hide the other tabs
                show_error(error)


def _choose(text: str) -> None:
    st.session_state.recipe = text


def _one(own: RecipeClassifier | None) -> None:
    asking, answering = st.columns([2, 3], gap="large")
    text = asking.text_area(
        "Recipe",
        key="recipe",
        bind="query-params",
        height=280,
        placeholder="Paste the title, the ingredients and the method.",
    )
    with asking.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Classify", type="primary")  # leaving the box is what sends the text
        button_row("or try", EXAMPLES, _choose)
    if text.strip():
        with answering:
            _answer(classify_recipe(analyst().shipped, recipe_of_text(text), own), own)


def _answer(answer: ClassAnswer, own: RecipeClassifier | None) -> None:
    if answer.status == "abstained":
        st.info(answer.reason, title="No answer", icon=":material/block:")
        return
    if answer.status == "uncertain":
        st.warning(literal(answer.reason), title="Uncertain", icon=":material/help:")
    else:
        st.markdown(f"**{literal(answer.headline)}**")
    if answer.classes:
        _word_chart(answer)
    elif answer.animals:
        lines = [
            (literal(each.name), literal(each.line), "yes" if each.certain else "perhaps")
            for each in answer.animals
        ]
        table = pd.DataFrame(lines, columns=["Ingredient", "In the line", "From an animal"])
        st.table(table, border="horizontal", hide_index=True)
        st.caption("The ingredients' origins come from food taxonomies, and overrule the model.")
    if answer.unknown:
        st.caption(literal(f"Words that the model does not know: {listed(answer.unknown[:12])}."))
    if caution := caution_for(own):
        st.caption(caution)
    download(_table([answer]), "recipe-class")


def _word_chart(answer: ClassAnswer) -> None:
    best, second, *rest = answer.classes
    sides = [f"Towards {best.name}", f"Towards {second.name}"]
    if answer.words:
        table = pd.DataFrame(answer.words[:WORDS])
        table["side"] = [sides[weight < 0] for weight in table["weight"]]
        colours = {"domain": sides, "range": list(SERIES[:2])}
        encoding = {
            "x": quantity("weight", title="Weight in the answer", axis={"tickCount": 5}),
            "y": category("word", sort="-x", axis=NAMES),
            "color": category("side", legend=dict(LEGEND), scale=colours),
            "tooltip": [category("word"), quantity("weight", format=".2f")],
        }
        mark = {"type": "bar", "cornerRadiusEnd": 2}
        spec = {"height": FRAME + 26 * len(table), "mark": mark, "encoding": encoding}
        show_chart(table, spec, alt="The words behind the answer")
    others = listed([f"{each.name} {percent(each.probability)}" for each in [second, *rest][:5]])
    st.caption(
        literal(
            f"Otherwise: {others}. A percentage is the share of recipes that read like this one "
            "and were labelled so."
        )
    )


def _many(own: RecipeClassifier | None) -> None:
    label = "A table with a column “ingredients” or “instructions”, or schema.org recipes"
    file = uploaded_recipes(
        "recipes-to-classify", kept_files(label, "recipes-to-classify", FILE_TYPES)
    )
    if file is None:
        st.session_state.pop("classified", None)
        return
    # The model is kept beside its id, so that no later model can have the same one.
    table = kept_result(
        "classified", (file, id(own), own), lambda: _table(_classify_all(file, own))
    )
    counts = Counter(table["Predicted class"]).most_common()
    leaders = listed([f"{count:,} {name}" for name, count in counts[:5]])
    st.markdown(f"**Predicted for {counted(len(table), 'recipe')}: {literal(leaders)}.**")
    bars = [Bar(name, "Predicted", count, f"{count:,}") for name, count in counts[:15]]
    show_bars(bars, "Recipes", "d", alt="Recipes in each class")
    rejected_rows(file.rejected)
    st.dataframe(
        table[:SHOWN_ROWS],
        hide_index=True,
        column_config={"Probability": SHARE},
        placeholder="",
        alt="Each recipe's class",
    )
    if len(table) > SHOWN_ROWS:
        st.caption(f"These are the first {SHOWN_ROWS:,}; the download has them all.")
    if not own:
        st.caption(f"“Not vegetarian” is for the likes of fish, gelatine and stock. {CAUTION}")
    elif caution := caution_for(own):
        st.caption(caution)
    download(table, "recipe-classes")


def _classify_all(file: RecipeFile, own: RecipeClassifier | None) -> Iterator[ClassAnswer]:
    models, progress = analyst().shipped, st.empty()
    for at, recipe in enumerate(file.recipes):
        if at % 500 == 0:
            progress.progress(at / len(file.recipes), "Classifying…")
        yield classify_recipe(models, recipe, own)
    progress.empty()


def _table(answers: Iterable[ClassAnswer]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Row": each.recipe.row or None,
            "Title": each.recipe.title,
            "Predicted class": each.label or each.status.replace("abstained", "no answer"),
            "Probability": each.probability and min(each.probability, 0.999),  # never shown as 100%
            "Note": each.reason,
            "Words for it": ", ".join(w.word for w in each.words[:WORDS] if w.weight > 0),
            "Words not known": ", ".join(each.unknown[:WORDS]),
        }
        for each in answers
    )
