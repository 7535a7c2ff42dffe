"""On the Substance page: start from a shelf instead."""

import pandas as pd
import streamlit as st

from core.analysis.reviews import describe_reviews
from core.analysis.substance import describe_substance
from core.vocabulary.places import Place
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance
from core.wording import counted, listed, percent
from dashboard.alerts.data_age import data_age_note
from dashboard.reviews.verdict_views import review_menu, show_verdicts
from dashboard.session import analyst
from dashboard.substance.views import TOP
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.tables import download
from dashboard.widgets.text import substance_link


def choose_shelf() -> str | None:
    """Draw the box of shelves, and return the chosen one's name."""
    return st.selectbox(
        "Or start from a shelf, and see its likely substances",
        sorted(each.name for each in SHELVES),
        index=None,
        key="shelf",
        bind="query-params",
        placeholder="Choose a shelf",
    )


def show_shelf(shelf: str) -> None:
    """Show a shelf's most characteristic ingredients and its likeliest hazards."""
    answer = analyst().shelf(shelf)
    left, right = st.columns(2)
    ingredients, hazards = answer.ingredients[:TOP], answer.hazards[:TOP]

    leaders = listed([substance_link(each.substance.name) for each in ingredients[:3]])
    left.markdown(f"**Declared: most characteristic are {leaders}.**")
    bars = [
        Bar(each.substance.name, "Declared", each.declared, f"{each.declared:,}")
        for each in ingredients
    ]
    with left:
        show_bars(bars, "Products on this shelf that list it", "~s", alt="Ingredients")

    if hazards:
        leaders = listed([substance_link(each.substance.name) for each in hazards[:3]])
        right.markdown(f"**Predicted: the likeliest hazards are {leaders}.**")
        total = sum(each.reported for each in answer.hazards)
        bars = []
        for each in hazards:
            name = each.substance.name
            experts = describe_reviews.beside(answer.reviews.get(each.substance.id, ()))
            label = percent(each.probability) + experts
            bars.append(Bar(name, "Predicted", each.probability, label))
            if total:
                bars.append(
                    Bar(name, "Reported", each.reported / total, counted(each.reported, "incident"))
                )
        with right:
            show_bars(bars, "Share of the hazards reported in its foods", alt="Hazards")
        st.caption(f"Incidents up to {analyst().models.coverage}. {describe_substance.CAUTION}")
        data_age_note()
    else:
        right.info(
            "Incidents in these products are counted under other shelves. Try the Food page."
        )

    show_verdicts(answer.reviews.values())

    def verdicts(substance: Substance) -> str:
        return describe_reviews.in_full(answer.reviews.get(substance.id, ()))

    rows = [
        *(
            {
                "substance": each.substance.name,
                "declared": each.declared,
                describe_reviews.HEADING: verdicts(each.substance),
            }
            for each in answer.ingredients
        ),
        *(
            {
                "substance": each.substance.name,
                "predicted share": each.probability,
                "reported": each.reported,
                describe_reviews.HEADING: verdicts(each.substance),
            }
            for each in answer.hazards
        ),
    ]
    columns = ["substance", "declared", "predicted share", "reported", describe_reviews.HEADING]
    with st.container(horizontal=True):
        download(pd.DataFrame(rows, columns=columns).round(5).convert_dtypes(), "shelf")
        if hazards:
            place = Place("shelf", answer.shelf)
            review_menu([(each.substance.name, place) for each in hazards], "hazards")
