"""The Nutrition page, for one dish."""

import pandas as pd
import streamlit as st

from core.analysis.nutrition import describe_nutrition
from core.analysis.nutrition.dishes import Dish, Explanation, explain_dish, score_dish, score_items
from core.analysis.nutrition.tables import dish_table
from core.sources.menus import Item
from dashboard.nutrition.charts import COMPARISON, Range, show_ranges
from dashboard.session import analyst
from dashboard.widgets.empty_page import wait_for_question
from dashboard.widgets.inputs import button_row
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

EXAMPLES = ("Grilled chicken salad", "Bacon double cheeseburger", "Chana masala", "Tiramisu")
LANDMARKS = ("Lentil soup", "Grilled salmon", "Cheese pizza", "Glazed doughnut")
WORDS_SHOWN = 6


def show_dish() -> None:
    name = st.text_input(
        "Dish",
        key="dish",
        bind="query-params",
        placeholder="Type it as a menu would, and press Enter",
        icon=":material/search:",
    )
    button_row("Try", {each: each for each in EXAMPLES}, _choose)
    if not name.strip():
        wait_for_question()
    models, encoder = analyst().models, analyst().encoder
    with st.spinner("Reading the name…"):
        dish = score_dish(name, models, encoder)
    if dish.reason:
        st.info(dish.reason, title="No answer", icon=":material/block:")
        return

    others = [Item(each) for each in LANDMARKS if each.casefold() != dish.item.name.casefold()]
    ranges = [
        Range(each.item.name, "Predicted" if each is dish else COMPARISON, score, *each.interval)
        for each in [dish, *score_items(others, models, encoder)]
        if (score := each.rrr_macro) is not None and each.interval
    ]
    st.markdown(f"**{literal(describe_nutrition.headline(dish))}**")
    show_ranges(
        sorted(ranges, key=lambda each: -each.score),
        "Score (higher is better)",
        alt="The predicted score, beside those of familiar dishes",
    )
    st.caption(
        f"A line holds the true score for about 9 dishes in 10. {describe_nutrition.MEANING}"
    )
    _details(dish, explain_dish(dish, models, encoder))
    st.caption(describe_nutrition.CAUTION)
    download(dish_table([dish]).drop(columns=["Row", "Restaurant"]), "dish")


def _choose(name: str) -> None:
    st.session_state.dish = name


def _details(dish: Dish, why: Explanation) -> None:
    st.subheader("Behind the prediction", anchor=False)
    st.write(f"{describe_nutrition.make_up(why)} {describe_nutrition.with_micronutrients(dish)}")
    tables = {
        ("For it", "Share"): [(each.name, f"{each.value:.0%}") for each in why.recommended],
        ("Against it", "Share"): [(each.name, f"{each.value:.0%}") for each in why.restricted],
        ("Word", "Effect on the score"): [
            (literal(each.name), literal(f"{each.value:+.2f}")) for each in why.words[:WORDS_SHOWN]
        ],
    }
    for column, (headings, rows) in zip(st.columns(3, gap="medium"), tables.items(), strict=True):
        if rows:
            table = pd.DataFrame(rows, columns=list(headings))
            column.table(table, border="horizontal", hide_index=True)
