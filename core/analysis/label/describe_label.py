"""A label's answer as plain sentences, the same on a page and in a terminal."""

from core.analysis.label.answer import Fit, LabelAnswer
from core.models.label.flags import FLAGGED_REAL_LABELS
from core.models.label.plausibility import MIN_TO_FLAG
from core.wording import counted, listed, percent

UNSURE = 0.5

PLAUSIBILITY = (
    "Plausibility is the chance that the list is a real US label rather than ingredients drawn at "
    "random, if both were equally common. It is not the chance that the product is genuine or "
    "safe, and one odd ingredient in a long list hardly moves it."
)
FLAGS = (
    f"Flags are set so that about 1 real US label in {1 / FLAGGED_REAL_LABELS:.0f} gets one; "
    "labels from elsewhere may get more. A label with no flag can still be adulterated, since "
    "adulterants are not declared."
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
    """Give the verdict on the combination. The word "plausible" is kept for that verdict."""
    if answer.unexpected:
        names = listed([fit.substance.name for fit in answer.unexpected])
        return f"Check {names} before trusting this label."
    if answer.plausibility is None:
        return "Only one ingredient can be judged, so there is no combination to rate."
    chance = percent(answer.plausibility)
    if answer.verdict == "not fully judged":
        return (
            f"No verdict: {listed(answer.not_judged)} could not be judged. "
            f"The rest alone scores {chance}."
        )
    article = "a" if answer.verdict == "plausible" else "an"
    return f"Predicted: {article} {answer.verdict} combination ({chance})."


def flags(answer: LabelAnswer) -> list[str]:
    """Return a sentence for each unexpected ingredient, or one that names the worst fit."""
    if answer.unexpected:
        return [f"Unexpected: {fit.substance.name}. {why(fit)}" for fit in answer.unexpected]
    if sum(fit.times is not None for fit in answer.fits) < MIN_TO_FLAG:
        sentence = "There are too few ingredients to tell whether one does not belong."
    elif answer.not_judged:
        sentence = "Predicted: of those judged, no ingredient is odd enough to flag."
    else:
        sentence = "Predicted: no ingredient is odd enough to flag."
    if (worst := answer.worst_fit) and worst.times is not None:
        sentence += f" The worst fit is {worst.substance.name}, {_beside(worst.times)}."
    return [sentence]


def why(fit: Fit) -> str:
    """Say why an ingredient is unexpected."""
    if fit.times is None:
        declared = counted(fit.declared, "US label") if fit.declared else "no US label"
        return f"Declared on {declared}, and reported in {counted(fit.reported, 'food incident')}."
    sentence = f"Predicted to be {_beside(fit.times)}."
    if fit.on_shelf:
        shelf, count = fit.on_shelf
        products = counted(count, "product") if count else "no product"
        sentence += f" Declared on {products} of the shelf that the rest suggests, “{shelf}”."
    return sentence


def _beside(ratio: float) -> str:
    return f"{times(ratio)} beside the others as on labels in general"


def times(ratio: float) -> str:
    """To two figures, since the model is no more exact than that."""
    if ratio < 1e-4:
        return "under 1/10,000 as likely"
    if ratio < 0.1:
        return f"1/{float(f'{1 / ratio:.2g}'):,g} as likely"
    return f"{float(f'{ratio:.2g}'):,g} times as likely"


def not_judged(answer: LabelAnswer) -> str | None:
    """What the predictions leave out, so that silence about it is not taken for approval."""
    return f"The predictions leave out {listed(answer.not_judged)}." if answer.not_judged else None
