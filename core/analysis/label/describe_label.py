"""A label's answer as plain sentences, the same on a page and in a terminal."""

from core.analysis.label.answer import Fit, LabelAnswer
from core.analysis.substance.describe_substance import counted, listed, percent
from core.models.label.plausibility import FALSE_FLAGS, MIN_TO_FLAG

UNSURE = 0.5

PLAUSIBILITY = (
    "Plausibility is the chance that the list is a real US label rather than ingredients drawn at "
    "random, if both were equally common. It is not the chance that the product is genuine or "
    "safe, and one odd ingredient in a long list hardly moves it."
)
FLAGS = (
    f"Flags are set so that {FALSE_FLAGS:.0%} of real US labels get one; labels from elsewhere may "
    "get more. A label with no flag can still be adulterated, since adulterants are not declared."
)


def headline(answer: LabelAnswer) -> str:
    shelf, aisle = answer.shelves[0], answer.aisles[0]
    sure = shelf.probability >= UNSURE
    opening = "most likely on the shelf" if sure else "no clear shelf, but the likeliest is"
    return (
        f"Predicted: {opening} “{shelf.name}” ({percent(shelf.probability)}). "
        f"The likeliest aisle is “{aisle.name}” ({percent(aisle.probability)})."
    )


def plausibility(answer: LabelAnswer) -> str:
    if answer.plausibility is None:
        return "Only one ingredient can be judged, so there is no combination to rate."
    verdict = "a plausible" if answer.plausibility >= UNSURE else "an implausible"
    scope = ""
    if answer.left_out:
        scope = f"leaving out {listed([each.name for each in answer.left_out])}, "
    elif answer.unexpected and answer.plausibility >= UNSURE:
        scope = "taken as a whole, "
    return f"Predicted: {scope}{verdict} combination ({percent(answer.plausibility)})."


def flags(answer: LabelAnswer) -> list[str]:
    """A sentence for each unexpected ingredient, or one that says why there is none."""
    if answer.unexpected:
        return [f"Unexpected: {fit.substance.name}. {why(fit)}" for fit in answer.unexpected]
    if sum(fit.times is not None for fit in answer.fits) < MIN_TO_FLAG:
        return ["There are too few ingredients to tell whether one does not belong."]
    return ["Predicted: no ingredient is odd enough to flag."]


def why(fit: Fit) -> str:
    if fit.times is None:
        declared = counted(fit.declared, "US label") if fit.declared else "no US label"
        return f"Declared on {declared}, and reported in {counted(fit.reported, 'food incident')}."
    return f"Predicted to be {times(fit.times)} beside the others as on labels in general."


def times(ratio: float) -> str:
    """To two figures, since the model is no more exact than that."""
    if ratio < 1e-4:
        return "under 1/10,000 as likely"
    if ratio < 0.1:
        return f"1/{float(f'{1 / ratio:.2g}'):,g} as likely"
    return f"{float(f'{ratio:.2g}'):,g} times as likely"


def not_judged(answer: LabelAnswer) -> str | None:
    """What the predictions leave out, so that silence about it is not taken for approval."""
    names = [mention.text for mention in answer.label.mentions() if not mention.substance]
    names += [substance.name for substance in answer.left_out]
    return f"The predictions leave out {listed(list(dict.fromkeys(names)))}." if names else None
