"""How a plan was made, in enough detail to redo any line by hand."""

from collections.abc import Sequence

from core.analysis.control_plan import ratings
from core.analysis.control_plan.fraud import FEWEST_REPORTS, FRAUDS
from core.analysis.control_plan.knowledge import LISTERIA_WHEN_RAW
from core.analysis.control_plan.lab_tests import USUAL_LOTS
from core.analysis.control_plan.notifications import (
    BANNED_LIKELIHOOD,
    BANNED_REPORTS,
    PREDICTED_BAR,
    RECENT_YEARS,
)
from core.analysis.control_plan.own_results import AFTER_A_SUPPLIERS_FAILURE
from core.analysis.control_plan.recalls import FEWEST_RECALLS, LEAST_SHARE
from core.analysis.control_plan.surveys import FEWEST_BREACHES, LEAST_RATE
from core.analysis.screening import Screening
from core.analysis.screening.describe_lines import TIMES
from core.analysis.screening.describe_screening import exact, sampling_summary
from core.analysis.substance.describe_substance import CAUTION
from core.analysis.suppliers.frequency import METHOD as FREQUENCY_METHOD


def method(screening: Screening) -> list[tuple[str, str]]:
    """Pairs of a heading and a paragraph."""
    shares = _bands([(exact(least), level) for least, level in ratings.SHARE_BANDS])
    surveyed = _bands([(exact(least), level) for least, level in ratings.SURVEY_BANDS])
    likeliest = screening.settings.hazards
    return [
        (
            "Regulated",
            "EU law or your specification sets a limit in this food, or the EU checks it at the "
            "border from this origin. Limits come from a dated, incomplete copy of the law: a "
            "missing one does not mean that there is none.",
        ),
        (
            "Reported",
            f"The food has a record that ran into the last {RECENT_YEARS} years of the data. For "
            "severity 4 or 5 that is 3 reports and 2% of the notifications, or 5 and 0.5%, in the "
            "food, its parent or its raw commodity. For allergens and the rest it is 3 and 5%, or "
            f"20 and 2%. US and Canadian recalls count from {FEWEST_RECALLS} and "
            f"{exact(LEAST_SHARE)} of one agency's. A notification counts once in a family, but "
            "once for each substance of a wider screen, such as that for pesticides.",
        ),
        (
            "Monitored",
            "UK or US surveys found pesticides over the limit of the time in this food, from this "
            "origin if it was surveyed. The low end of the 90% interval for that share of samples "
            f"gives L: {surveyed}. It earns a line from {FEWEST_BREACHES} samples and "
            f"{exact(LEAST_RATE)}. A trace with no US tolerance does not count. The pesticide "
            "screen's samples come from the UK's rate, or from a predicted one, which never "
            "changes a rating.",
        ),
        (
            "Predicted",
            f"A model expects at least {exact(PREDICTED_BAR)} of coming notifications for this "
            "food and origin to name the hazard. That bar was chosen on past years."
            + (f" As you asked, the {likeliest} likeliest are always listed." if likeliest else ""),
        ),
        (
            "Textbook",
            "A rule for a group of foods, written by a language model from general knowledge. It "
            "gives a likelihood of 1 to 3, and can be switched off.",
        ),
        (
            "Observed",
            "A breach, or a find of a pathogen, an illegal dye or a banned drug, leads the plan "
            "for that material and supplier for two years, with likelihood 5, however many lots "
            "passed. After that it earns 3. A find with no known limit earns 3 for two years (4 "
            "for an allergen, 1 for a metal). A pass never raises a rating. A failure for a drug, "
            "pesticide, dye, additive or adulterant also gives the supplier's other items of that "
            f"food {AFTER_A_SUPPLIERS_FAILURE} for two years.",
        ),
        (
            "Likelihood (L)",
            f"The highest that any basis earns. From the predicted share: {shares}. Since a few "
            "notifications can agree by chance, the number on record for the food caps that: "
            f"{_bands(ratings.RECORD_CAPS)}. So does the number from a stated origin: "
            f"{_bands(ratings.ORIGIN_CAPS)}. A border control earns 4, or 5 if 30% of consignments "
            "are checked. Ten recalls earn 2. A limit alone earns 1. A banned drug or dye with "
            f"{BANNED_REPORTS} reports from the origin earns {BANNED_LIKELIHOOD}.",
        ),
        (
            "Severity (S)",
            "From 1 (quality only) to 5 (can kill), by hazard or kind unless the analyst sets it.",
        ),
        (
            "Detectability (D)",
            "From 1 (present controls would surely catch it) to 5 (they would not). The default "
            "of 3 means that those controls have not been assessed.",
        ),
        (
            "Use",
            "For pathogens and parasites only: ready to eat adds 1 to D and adds Salmonella and "
            "Listeria, treatment by the supplier caps L at 2, and a kill step on site sets D to 1. "
            "Spores and toxins survive heat, and are not changed. In raw meat and seafood that is "
            f"not marked ready to eat, public evidence gives Listeria L of at most "
            f"{LISTERIA_WHEN_RAW}.",
        ),
        (
            "Rating",
            f"The score is L {TIMES} S {TIMES} D: high from {ratings.HIGH}, medium from "
            f"{ratings.MEDIUM}, and low below that. An override replaces the rating and leaves "
            "the score. It is suspended by a later failure.",
        ),
        (
            "Fraud",
            f"Adulterants are merged into families. A food's {FRAUDS} most reported enter the plan "
            f"from {FEWEST_REPORTS} reports. Reports give L: {_bands(ratings.FRAUD_BANDS)}. Your "
            "scores for price and supply chain move it one step for every 2 that their sum lies "
            "above or below 6. Your score for detection is D.",
        ),
        (
            "Frequency",
            "A test is as frequent as its highest line's rating asks, and covers every lot after a "
            f"failure ({USUAL_LOTS} lots a year unless the list says). Your results move it one "
            f"step. {FREQUENCY_METHOD} {sampling_summary(screening.settings)}",
        ),
        (
            "Budget",
            "Tests that follow a failure are bought first. Then each next test is the one that "
            "covers most risk for its cost. A test's risk is the sum of its lines' squared scores, "
            "and its k-th run in a year covers 1/k as much as its first.",
        ),
        (
            "Sources",
            "The European Commission's Rapid Alert System for Food and Feed (RASFF, CC BY 4.0), "
            "obtained second-hand and incomplete before mid-2012; EU law as cited on each line; "
            "recalls of the US FDA and FSIS and Canada's CFIA; counts from the US Pharmacopeia's "
            "records of food fraud and from news of fraud; EFSA's FoodEx2; and this workspace.",
        ),
        (
            "Caution",
            f"{CAUTION} The bands, families, methods, prices and frequencies are conventions "
            "written by a language model. A qualified person should review the plan, and agree "
            "methods and sampling with an accredited laboratory.",
        ),
    ]


def _bands(bands: Sequence[tuple[object, int]]) -> str:
    steps = ", ".join(f"{level} from {least}" for least, level in bands[:-1])
    return f"{steps}, otherwise {bands[-1][1]}"
