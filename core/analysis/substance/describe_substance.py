"""Answers as plain sentences, the same on a page and in a terminal."""

from typing import Literal

from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.leads import LIMITED
from core.wording import counted, listed, percent, some_of

View = Literal["foods", "shelves", "categories"]

CAUTION = (
    "A share is not the chance that a lot is contaminated, and says nothing of toxicity or "
    "legality. No record does not mean safe: notifications follow where inspectors look."
)
FAR_WARNING = (
    "This is unlike any substance that foodrisk knows, so treat the prediction as a guess."
)


def views(answer: SubstanceAnswer) -> list[View]:
    """Order the views. An adulterant is never declared, so its foods come first."""
    if answer.foods_first:
        return ["foods", "categories", "shelves"]
    return ["shelves", "foods", "categories"]


def headline(answer: SubstanceAnswer, view: View) -> str:
    leaders = listed(
        [f"{row.name} ({percent(row.probability)})" for row in getattr(answer, view)[:3]]
    )
    if view != "shelves":
        opening = (
            "most likely"
            if answer.foods_first or answer.reported
            else "were it reported, likeliest"
        )
        return f"Predicted: {opening} in {leaders}."
    return f"Predicted: most likely on the shelves {leaders}."


def share_of(answer: SubstanceAnswer, view: View) -> str:
    """What the probabilities in this view are a share of."""
    if view != "shelves":
        return "share of this substance's incidents"
    if answer.adulterant and not answer.declared:
        return "share of its incidents, by the shelf where the food is sold"
    return "share of the products that list it"


def limit_summary(answer: SubstanceAnswer) -> str:
    """Name the foods with a legal limit, if the prediction leans on them, or else return ""."""
    foods = answer.foods if answer.leads.limited else ()
    names = [food.name for food in foods if LIMITED in food.reasons]
    if not names:
        return ""
    is_pesticide = answer.leads.law and "pesticide" in answer.leads.law.classes
    what = "a limit above the limit of determination" if is_pesticide else "a limit"
    return (
        f"Regulated: EU law sets {what} in {some_of(names, 5)}. With few or no incidents to go by, "
        "the prediction puts such foods first; a limit does not show that it was found there."
    )


def text_summary(answer: SubstanceAnswer) -> str:
    """Quote the foods that the description names and denies, or return "" if it has none."""
    sentences = []
    for label, denied in (("Named in the text", False), ("Denied in the text", True)):
        words = [each.words for each in answer.leads.shown if each.denied == denied]
        if words:
            sentences.append(f"{label}: {some_of(list(dict.fromkeys(words)), 8)}.")
    return " ".join(sentences)


def record_summary(answer: SubstanceAnswer) -> str:
    if classes := answer.subject.classes:
        return f"No record, so every figure is predicted from its name and kind: {listed(classes)}."
    if not answer.subject.substance:
        return "New to foodrisk, so every figure is predicted from the words given."
    declared = counted(answer.declared, "US product label") if answer.declared else "no label"
    reported = counted(answer.reported, "food incident") if answer.reported else "no food incident"
    summary = f"Declared on {declared}. Reported in {reported} up to {answer.coverage}."
    if answer.members_reported:
        members = some_of([f"{name} ({count:,})" for name, count in answer.members_reported], 3)
        summary += f" The prediction also uses the incidents filed under its members: {members}."
    elif answer.family_reported:
        relatives = counted(answer.family_reported, "incident")
        summary += f" Its family has {relatives}, and authorities may file it under a wider name."
    if answer.not_food:
        summary += (
            f" It has {counted(answer.not_food, 'incident')} in food-contact materials or feed, "
            "which the prediction does not use."
        )
    return summary
