"""An answer about substitutes as plain sentences, the same on a page and in a terminal."""

from core.analysis.substitutes.answer import SubstitutesAnswer
from core.analysis.substitutes.evidence import Substitute
from core.models.substitutes.eu_status import EuStatus
from core.models.substitutes.origins import Origin
from core.wording import listed, percent

MOST_EFFECTS = 2
NONE_LEFT = "No ingredient meets these requirements. One that is unknown on a point fails it."
CAUTION = (
    "Main functions, allergens and origin are read from the name by model-written tables: check "
    "the supplier's specification. Unknown does not mean free from. An additive that the EU "
    "authorises is allowed in some foods only, and the list may have changed since its date."
)


def headline(answer: SubstitutesAnswer) -> str:
    """Name the three best substitutes. The answer must have at least one."""
    leaders = listed([each.substance.name for each in answer.substitutes[:3]])
    where = "" if answer.substitutes[0].times is None else " in this label"
    return f"Predicted: the closest to {answer.subject.name}{where}: {leaders}."


def about_subject(answer: SubstitutesAnswer) -> str:
    """Say what job the ingredient does, and its EU status if that is known."""
    if answer.functions:
        job = f"Its main function: {'; '.join(answer.functions)}."
    else:
        job = "No main function is known for it, so some of these may be only its companions."
    return job if answer.eu.status == "unknown" else f"{job} In the EU: {eu_status(answer.eu)}."


def score_name(answer: SubstitutesAnswer) -> str:
    """Return the title of the score, for an axis or a column."""
    in_label = answer.substitutes[0].times is not None
    return "Predicted score in this label" if in_label else "Predicted score"


def why(substitute: Substitute) -> str:
    """Say why a substitute is offered."""
    if substitute.shared_functions:
        reasons = [f"Same function ({', '.join(substitute.shared_functions)})"]
    else:
        reasons = ["No main function is known to be shared"]
        if effects := substitute.shared_effects[:MOST_EFFECTS]:
            reasons.append(f"both are listed as {' and as '.join(effects)}")
    if substitute.same_slot:
        reasons.append("fills the same slot in like products")
    if substitute.together:
        reasons.append(f"listed beside it {percent(substitute.together)} of the time")
    elif substitute.together is not None:
        reasons.append("seldom listed beside it")
    if len(reasons) == 1 and not substitute.shared_functions:
        reasons.append("ranked by its name and use")
    return "; ".join(reasons)


def allergens(origin: Origin) -> str:
    """Name the allergens that it is made from, and say if there may be others."""
    if origin.allergens_known:
        return ", ".join(origin.allergens) or "none"
    return f"{', '.join(origin.allergens)}; others unknown" if origin.allergens else "unknown"


def animal(origin: Origin) -> str:
    """Say whether it is of animal origin: yes, no or unknown."""
    return {True: "yes", False: "no", None: "unknown"}[origin.animal]


def eu_status(eu: EuStatus) -> str:
    """Give the status with its date."""
    if eu.status == "withdrawn":
        return f"withdrawn by {eu.law} of {eu.as_of}"
    return f"authorised as of {eu.as_of}" if eu.status == "authorised" else "unknown"
