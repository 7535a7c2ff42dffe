"""The parts of the Label page."""

from collections.abc import Collection, Iterator, Sequence

import pandas as pd
import streamlit as st

from core.analysis.label import describe_label
from core.analysis.label.answer import LabelAnswer
from core.analysis.label.hazards import LabelHazards, label_hazards, reviewed
from core.analysis.reviews import describe_reviews
from core.vocabulary.label.parser import Ingredient
from core.vocabulary.substances import Substance
from core.wording import counted, percent
from dashboard.alerts.data_age import data_age_note
from dashboard.reviews.verdict_views import review_link, review_menu, show_verdicts
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.tables import linked_table
from dashboard.widgets.text import food_link, literal, substance_link

SHELVES_SHOWN = 5
MOST_SUGGESTED = 20  # unrecognised items; each costs a search of the vocabulary


def verdicts(answer: LabelAnswer) -> None:
    for sentence in describe_label.flags(answer):
        if answer.unexpected:
            st.warning(literal(sentence), icon=":material/flag:")
        else:
            st.markdown(f"**{literal(sentence)}**")
    st.markdown(f"**{literal(describe_label.plausibility(answer))}**")
    if left_out := describe_label.not_judged(answer):
        st.caption(literal(left_out))


def effect(before: LabelAnswer, after: LabelAnswer) -> None:
    st.table(
        pd.DataFrame({"As pasted": _summary(before), "With your changes": _summary(after)}),
        border="horizontal",
    )


def _summary(answer: LabelAnswer) -> dict[str, str]:
    shelf, plausibility = answer.shelves[0], answer.plausibility
    summary = {
        "Predicted shelf": f"{shelf.name} ({percent(shelf.probability)})",
        "Verdict": answer.verdict,
        "Predicted plausibility": "none" if plausibility is None else percent(plausibility),
        "Unexpected": ", ".join(fit.substance.name for fit in answer.unexpected) or "nothing",
    }
    return {row: literal(text) for row, text in summary.items()}


def shelf_chart(answer: LabelAnswer, before: LabelAnswer | None) -> None:
    series = {"Predicted": answer, **({"Predicted before your changes": before} if before else {})}
    names = [shelf.name for shelf in answer.shelves[:SHELVES_SHOWN]]
    if before and before.shelves[0].name not in names:
        names.append(before.shelves[0].name)
    bars = [
        Bar(name, title, shelf.probability, percent(shelf.probability))
        for name in names
        for title, each in series.items()
        for shelf in each.shelves
        if shelf.name == name
    ]
    sentence = describe_label.headline(answer)
    st.markdown(f"**{literal(sentence)}**")
    show_bars(bars, "Share of products with such a label", alt=sentence)


def tree(answer: LabelAnswer, *, changed: bool = False) -> None:
    label, mentions = answer.label, answer.label.mentions()
    flagged = {fit.substance for fit in answer.unexpected}
    if mentions:
        found = sum(each.substance is not None for each in mentions)
        st.subheader("The changed label" if changed else "What the label declares", anchor=False)
        st.caption(f"{found} of {counted(len(mentions), 'item')} recognised.")
        suggest = len(mentions) - found <= MOST_SUGGESTED
        st.markdown("\n".join(_lines(label.ingredients, flagged, suggest)))
    if label.traces:
        st.markdown("**May contain traces of** (left out of the predictions)")
        st.markdown("\n".join(_lines(label.traces, (), suggest=False)))


def _lines(
    ingredients: Sequence[Ingredient], flagged: Collection[Substance], suggest: bool
) -> Iterator[str]:
    for each in ingredients:
        words = [substance_link(each.substance.name) if each.substance else literal(each.text)]
        if each.percent is not None:
            words.append(f"{each.percent:g}%")
        if each.substance is None:
            words.append(":gray-badge[not recognised]")
            if suggest and (near := analyst().models.substances.suggest(each.text, 1)):
                words.append(f"Did you mean {literal(near[0].name)}?")
        elif each.text.casefold() not in (name := each.substance.name.casefold(), f"{name}s"):
            words.append(f"(written “{literal(each.text)}”)")
        if each.substance in flagged:
            words.append(":red-badge[unexpected]")
        yield "- " + " ".join(words)
        yield from ("    " + line for line in _lines(each.parts, flagged, suggest))


def fit_table(answer: LabelAnswer) -> pd.DataFrame:
    """The worst fit first."""
    fits = sorted(answer.fits, key=lambda fit: (not fit.unexpected, fit.times or 0))
    return pd.DataFrame(
        {
            "Substance": fit.substance.name,
            "Predicted fit": "not judged" if fit.times is None else describe_label.times(fit.times),
            "Declared on labels": fit.declared,
            "Unexpected": "yes" if fit.unexpected else "",
        }
        for fit in fits
    )


def answer_table(answer: LabelAnswer) -> pd.DataFrame:
    """Everything on the page, one figure a row."""
    rows = [
        ("predicted plausibility", "", answer.plausibility, answer.verdict),
        *(
            ("predicted fit", fit.substance.name, fit.times, "unexpected" if fit.unexpected else "")
            for fit in answer.fits
        ),
        *(
            ("declared", each.text, None, "not recognised")
            for each in answer.label.mentions()
            if not each.substance
        ),
        *(("declared", each.text, None, "trace") for each in answer.label.traces),
        *(("predicted aisle", each.name, each.probability, "") for each in answer.aisles),
        *(("predicted shelf", each.name, each.probability, "") for each in answer.shelves),
        *(
            (
                "reported hazard",
                f"{each.substance.name} in {found.food.name}",
                each.reported,
                describe_reviews.of_family(panel, each.member_panels(found.panels)),
            )
            for found in _hazards(answer)
            for each, panel in found.hazards
        ),
    ]
    return pd.DataFrame(rows, columns=["What", "Name", "Value", "Remark"])


def hazards(answer: LabelAnswer) -> None:
    listed = _hazards(answer)
    rows = [
        {
            "Ingredient": found.ingredient.name,
            "A form of": food_link(found.food.name),
            "Likeliest hazards, with notifications reported": " · ".join(
                f"{substance_link(each.substance.name)} ({each.reported:,}"
                + (
                    f"; experts: {review_link(panel, each.substance.name, found.food)})"
                    if panel
                    else ")"
                )
                for each, panel in found.hazards
            ),
            "Commonest members": " · ".join(
                f"{substance_link(member.substance.name)} ({member.reported:,})"
                for each, _ in found.hazards
                for member in each.members[:2]
            ),
        }
        for found in listed
    ]
    st.subheader("Hazards of its ingredients", anchor=False)
    if rows:
        linked_table(pd.DataFrame(rows), "Ingredient")
    st.caption(
        f"Notifications up to {analyst().models.coverage} are about the food, not this product. An "
        "ingredient not listed here has no record as a food, which does not mean safe."
    )
    data_age_note()
    show_verdicts(reviewed(listed))
    if pairs := [(each.substance.name, x.food) for x in listed for each, _ in x.hazards]:
        review_menu(list(dict.fromkeys(pairs)), "hazards")


def _hazards(answer: LabelAnswer) -> list[LabelHazards]:
    return label_hazards(answer.label, analyst().models, analyst().verdicts())
