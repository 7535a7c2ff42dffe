"""A food's answer as plain sentences, the same on a page and in a terminal."""

from collections.abc import Sequence

from core.analysis.food.answer import FoodAnswer, HazardShare
from core.analysis.substance.describe_substance import counted, listed, percent, some_of
from core.vocabulary.foods import Food
from core.workspace.observations.tallies import Counts

FEW = 10  # notifications: below this the prediction is mostly borrowed
UNKNOWN_FOOD = "foodrisk does not know this food, so check that the foods it leans on are like it."
TIME_SPANS = "Reported covers all years; predicted looks ahead, so old waves count for little."
NO_FRAUD = "No fraud is on record for this food. That does not mean there is none."
OWN_RESULTS = (
    "These are your team's observations, from any origin. They stand beside the predicted shares, "
    "which are of notifications, and do not change them."
)


def why_reported(reported: int, total: int, from_origin: int, origin: str | None, last: int) -> str:
    source = f" ({from_origin or 'none'} from {origin})" if origin else ""
    notifications = counted(max(total, reported), "notification")
    return f"In {reported:,} of this food's {notifications}{source}, last in {last}."


def not_rasff_note(count: int) -> str:
    return f" Of those, {count:,} came from your own tables or openFDA, not RASFF." * bool(count)


def why_unreported(lead: str | None, like: Food | None, origin: str | None) -> str:
    """`lead` names the side of the evidence in which the hazard has its largest share."""
    if lead == "category from origin":
        return f"Reported in foods of the same category from {origin}."
    if like:
        return f"Reported in a similar food, {like.name}."
    return {
        "words": "Reported in products with a word of this name.",
        "category": "Reported in foods of the same category.",
    }.get(lead or "", "Reported only in other foods.")


def title(answer: FoodAnswer) -> str:
    return answer.query + (f" from {answer.origin}" if answer.origin else "")


def reading_summary(answer: FoodAnswer) -> str:
    """How the name was understood, and how much is on record."""
    similar = listed([food.name for food in answer.similar])
    if not answer.food:
        return (
            f"Not a known food, so every figure is predicted: from its words, and from {similar}. "
            f"Data up to {answer.coverage}."
        )
    food = f"{answer.food.name} ({answer.food.category})"
    opening = {
        "product": f"Read from the product's name as {food}.",
        "imported": f"Named in your imported incidents, as {food}.",
    }.get(answer.reading or "", f"Known as {food}.")
    count = counted(answer.incidents, "notification") if answer.incidents else "no notification"
    borrowed = f" The prediction leans on similar foods: {similar}." * (answer.incidents < FEW)
    others = not_rasff_note(answer.not_rasff)
    return f"{opening} Reported in {count}.{others}{borrowed} Data up to {answer.coverage}."


def headline(hazards: Sequence[HazardShare]) -> str:
    leaders = [f"{each.substance.name} ({percent(each.probability)})" for each in hazards[:3]]
    return f"Predicted: most likely to be notified for {listed(leaders)}."


def own_result(counts: Counts) -> str:
    total = counted(counts.present + counts.absent, "observation")
    if not counts.present:
        return f"absent in {total}"
    return f"present in {counts.present:,} of {total}, last on {counts.last_found}"


def own_summary(answer: FoodAnswer) -> str:
    """Empty if the team has no result that bears on the food."""
    found, sentences = answer.found, []
    if found:
        named = [f"{each.substance.name} ({own_result(each.counts)})" for each in found]
        sentences.append(f"Found in your own samples: {some_of(named, 3)}.")
    if absent := len(answer.observed) - len(found):
        sentences.append(f"Looked for and not found: {counted(absent, 'substance')}.")
    if answer.food and (nearby := [each.substance.name for each in answer.found_on_shelf]):
        names = some_of(nearby, 3)
        sentences.append(f"Found in your own samples of its shelf, {answer.food.shelf}: {names}.")
    return " ".join(sentences)


def share_of(answer: FoodAnswer) -> str:
    return "share of notifications for this food" + (
        f" from {answer.origin}" if answer.origin else ""
    )
