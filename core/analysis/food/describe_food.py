"""A food's answer as plain sentences, the same on a page and in a terminal."""

from collections.abc import Sequence

from core.analysis.food.answer import FoodAnswer, HazardShare
from core.analysis.observations.describe_observations import outcome_counts
from core.vocabulary.foods import Food, is_specific
from core.wording import counted, listed, percent, some_of
from core.workspace.observations.tallies import Counts

FEW = 10  # notifications: below this the prediction is mostly borrowed
UNSURE = "foodrisk is not sure what this is, so what follows is only a prediction from its words."
TIME_SPANS = "Reported covers all years; predicted looks ahead, so old waves count for little."
NO_FRAUD = "No fraud is on record for this food. That does not mean there is none."
_PACKAGING_RECORD = (
    "They come from every origin, and most are of tableware and utensils. Your imported incidents "
    "are not counted for packaging."
)
OWN_RESULTS = (
    "These are your team's observations, from any origin. They stand beside the predicted shares, "
    "which are of notifications, and do not change them."
)
SHARED_WORD = "Reported in products with a word of this name."


def why_reported(reported: int, total: int, from_origin: int, origin: str | None, last: int) -> str:
    source = f" ({from_origin or 'none'} from {origin})" if origin else ""
    notifications = counted(max(total, reported), "notification")
    return f"In {reported:,} of this food's {notifications}{source}, last in {last}."


def not_rasff_note(count: int) -> str:
    if not count:
        return ""
    return f" Of those, {count:,} came from your own tables or openFDA, not RASFF."


def why_packaging(reported: int, total: int, materials: Sequence[str], last: int | None) -> str:
    if not reported:
        return "Reported only in articles of other materials."
    articles = " ".join([*materials[:1], "food-contact articles"])
    return f"In {reported:,} of {counted(total, 'notification')} for {articles}, last in {last}."


def why_unreported(lead: str | None, like: Food | None, origin: str | None) -> str:
    """`lead` names the side of the evidence in which the hazard has its largest share."""
    if lead == "category from origin":
        return f"Reported in foods of the same category from {origin}."
    if like:
        return f"Reported in a related food, {like.name}."
    return {
        "words": SHARED_WORD,
        "category": "Reported in foods of the same category.",
    }.get(lead or "", "Reported only in other foods.")


def title(answer: FoodAnswer) -> str:
    in_name = answer.read_as and answer.origin in answer.read_as.origins
    return answer.query + (f" from {answer.origin}" if answer.origin and not in_name else "")


def reading_summary(answer: FoodAnswer) -> str:
    """How the name was read, and how much is on record."""
    reading, similar = answer.read_as, listed([food.name for food in answer.similar])
    if not reading or not reading.sure:
        return (
            f"Not a known food, so every figure is predicted: from its words, and from {similar}. "
            f"Data up to {answer.coverage}."
        )
    what = f"{reading.name} ({answer.food.category})" if answer.food else reading.name
    origin = f", from {answer.origin}" if answer.origin in reading.origins else ""
    opening = {
        "product": f"Read from the product's name as {what}{origin}.",
        "imported": f"Named in your imported incidents, as {what}.",
        "corrected": f"Read as {what}, as your team corrected it.",
    }.get(answer.reading or "", f"Known as {what}.")
    count = counted(answer.incidents, "notification") if answer.incidents else "no notification"
    sentences = [opening, f"Reported in {count}.{not_rasff_note(answer.not_rasff)}"]
    if _is_packaging(answer):
        sentences.append(_PACKAGING_RECORD)
    elif answer.incidents < FEW:
        sentences.append(f"The prediction leans on related foods: {similar}.")
    if answer.food and (reading.additive or not is_specific(answer.food)):
        sentences.append(f"That is the record of “{answer.food.name}” as a whole.")
    return " ".join([*sentences, f"Data up to {answer.coverage}."])


def _is_packaging(answer: FoodAnswer) -> bool:
    return bool(answer.read_as and answer.read_as.kind == "packaging")


def headline(hazards: Sequence[HazardShare]) -> str:
    leaders = [f"{each.substance.name} ({percent(each.probability)})" for each in hazards[:3]]
    return f"Predicted: most likely to be notified for {listed(leaders)}."


def members(hazard: HazardShare, most: int | None = 3) -> str:
    """The family's commonest members in this food, each with its notifications; all for None."""
    named = [f"{each.substance.name} ({each.reported:,})" for each in hazard.members[:most]]
    rest = len(hazard.members) - len(named)
    return ", ".join(named) + (f" and {rest:,} more" if rest else "")


def fraud_summary(answer: FoodAnswer) -> str:
    """Name the leading frauds, and count the notifications that do not say what the fraud was."""
    named = [each.substance.name for each in answer.fraud if each.specific and not each.unspecified]
    sentences = [f"Reported as fraud in this food: {some_of(named, 3)}."] if named else []
    if count := sum(each.notifications for each in answer.fraud if each.unspecified):
        sentences.append(f"The adulterant is not named in {counted(count, 'notification')}.")
    return " ".join(sentences)


def own_result(counts: Counts) -> str:
    total = counted(counts.present + counts.absent, "observation")
    if not counts.present:
        return f"absent in {total}"
    if counts.breaches or counts.within:
        return f"{outcome_counts(counts)}; last found on {counts.last_found}"
    return f"present in {counts.present:,} of {total}, last on {counts.last_found}"


def own_summary(answer: FoodAnswer) -> str:
    """Empty if the team has no result that bears on the food."""
    found, sentences = answer.found, []
    if incidents := [each for each in found if each.counts.incidents]:
        named = [f"{each.substance.name} ({own_result(each.counts)})" for each in incidents]
        sentences.append(f"Found in your own samples: {some_of(named, 3)}.")
    if within := [each.substance.name for each in found if not each.counts.incidents]:
        sentences.append(f"Within the limit: {some_of(within, 3)}.")
    if absent := len(answer.observed) - len(found):
        sentences.append(f"Looked for and not found: {counted(absent, 'substance')}.")
    if answer.food and (nearby := [each.substance.name for each in answer.found_on_shelf]):
        names = some_of(nearby, 3)
        sentences.append(f"Found in your own samples of its shelf, {answer.food.shelf}: {names}.")
    return " ".join(sentences)


def share_of(answer: FoodAnswer) -> str:
    return f"share of notifications for this {'packaging' if _is_packaging(answer) else 'food'}" + (
        f" from {answer.origin}" if answer.origin else ""
    )
