"""A screening as plain sentences, the same on the page, in a terminal and in both reports."""

from collections import Counter
from collections.abc import Sequence

from core.analysis.control_plan import ratings
from core.analysis.control_plan.plan import FRAUDS, PlanLine
from core.analysis.control_plan.plan_observed import OWN_METHOD
from core.analysis.materials.decisions import Settings, subject_key
from core.analysis.reviews import describe_reviews
from core.analysis.screening import Screening
from core.analysis.substance.describe_substance import CAUTION, counted, listed, percent, some_of
from core.sources.materials import Material
from core.workspace.materials.store import Decision, SavedScreening

TIMES = "\u00d7"


def material_title(material: Material) -> str:
    details = ", ".join(filter(None, [material.origin, material.supplier]))
    return (material.name or "(no name)") + (f" ({details})" if details else "")


def headline(screening: Screening) -> str:
    if not screening.plan:
        return "No row could be screened, so there is no plan."
    high = [line for line in screening.plan if line.rating == "high"]
    count = len({line.row.material.row for line in high})
    first = screening.plan[0]
    return (
        f"{count:,} of {counted(len(screening.rows), 'material')} {'has' if count == 1 else 'have'}"
        f" a hazard rated high. First in the plan: {first.finding.hazard.name} in "
        f"{material_title(first.row.material)}."
    )


def rows_summary(screening: Screening) -> str:
    counts: Counter[str] = Counter(row.status for row in screening.rows)
    phrases = {
        "exact": "recognised exactly",
        "interpreted": "interpreted from words in the name",
        "corrected": "corrected by the analyst",
        "check": "to be checked",
        "not screened": "not screened",
        "left out": "left out",
    }
    parts = [f"{counts[key]:,} {phrase}" for key, phrase in phrases.items() if counts[key]]
    return f"{counted(len(screening.rows), 'row')}: {listed(parts)}."


def unmatched_summary(screening: Screening) -> str:
    """Empty if every standing decision applies to a row."""
    if not (unmatched := screening.standing.unmatched):
        return ""
    named = [f"{each.topic} of {decision_subject(each)}" for each in unmatched]
    verb = "matches no row, and has" if len(named) == 1 else "match no row, and have"
    return f"{counted(len(named), 'decision')} {verb} no effect: {some_of(named, 5)}."


def plan_summary(screening: Screening) -> str:
    counts = Counter(line.rating for line in screening.plan)
    parts = listed([f"{counts[rating]:,} {rating}" for rating in ratings.RATINGS])
    overridden = sum(bool(line.override) for line in screening.plan)
    note = f" {counted(overridden, 'rating')} overridden." * bool(overridden)
    return f"{counted(len(screening.plan), 'line')}: {parts}.{note}"


def own_summary(screening: Screening) -> str:
    """Empty if no observation bears on the plan."""
    observed = [line for line in screening.plan if line.finding.observed]
    if not observed:
        return ""
    found = dict.fromkeys(
        f"{line.finding.hazard.name} in {line.row.food.name}"
        for line in observed
        if line.finding.found and line.row.food
    )
    finds = f" Found in your own samples: {some_of(list(found), 5)}." * bool(found)
    return f"Your team's observations are shown on {counted(len(observed), 'line')}.{finds}"


def verdicts(line: PlanLine) -> str:
    """Who said what and why. In a group of hazards, each verdict names its member."""
    return " ".join(
        f"On {judged.query.title}: " * (judged.query.title != line.finding.hazard.name)
        + f"{describe_reviews.in_full(panel)}."
        for panel in line.reviews
        for judged in [panel[0].prediction.substance]
    )


def review_summary(screening: Screening) -> str:
    """Empty if no line has been reviewed."""
    if not (reviewed := sum(bool(line.reviews) for line in screening.plan)):
        return ""
    return f"Experts' verdicts are shown on {counted(reviewed, 'line')}. {describe_reviews.OPINION}"


def sampling_summary(settings: Settings) -> str:
    return (
        f"Take {counted(settings.samples, 'random sample')} to be {exact(settings.confidence)} "
        f"sure of finding a hazard that is in {exact(settings.prevalence)} of the units sampled."
    )


def changes_summary(screening: Screening) -> str:
    if not (since := screening.since):
        return "There is no earlier screening to compare with."
    counts = Counter(change.what for change in screening.changes)
    found = "; ".join(f"{what}: {count:,}" for what, count in counts.items()) or "no change"
    text = f"Since {saved_title(since)}: {found}."
    if since.model_version != screening.model_version:
        text += f" The models were then version {since.model_version}."
    if since.cutoff != screening.cutoff:
        text += f" Incidents then ran up to {since.cutoff}."
    return text


def saved_title(saved: SavedScreening) -> str:
    return f"screening {saved.id} of {saved.recorded_at:%Y-%m-%d %H:%M} UTC by {saved.author}"


def working(line: PlanLine) -> str:
    share = line.finding.share
    predicted = "" if share is None else f"Predicted in {percent(share)} of notifications. "
    return (
        f"{predicted}Likelihood {line.finding.likelihood} {TIMES} severity {line.severity} {TIMES} "
        f"detectability {line.detectability} = {line.score}, which is {line.computed}."
    ) + f" Your own results: {line.finding.observed}" * bool(line.finding.observed)


def override_note(line: PlanLine) -> str:
    if not (override := line.override):
        return ""
    moved = override.computed not in ("", line.computed)
    review = f" It was {override.computed} when overridden: review this." if moved else ""
    then, now = subject_key(override), line.row.key
    if (then.origin, then.supplier) != (now.origin, now.supplier):
        review += f" It was decided for {decision_subject(override)}: review this."
    return (
        f"Set to {override.value} (computed: {line.computed}) by {override.author} on "
        f"{override.recorded_at:%Y-%m-%d}: “{override.reason}”{review}"
    )


def decision_subject(decision: Decision) -> str:
    if decision.material:
        material = material_title(
            Material(0, decision.material, decision.origin, decision.supplier)
        )
        return f"{decision.hazard} in {material}" if decision.hazard else material
    if decision.topic == "left out":
        return f"the row with no name ({decision.code or decision.supplier or decision.origin})"
    if decision.origin:
        return f"every origin written “{decision.origin}”"
    if decision.kind:
        return f"every hazard of the kind {decision.kind}"
    return f"{decision.hazard} in every material" if decision.hazard else "the whole list"


def decision_value(decision: Decision) -> str:
    if decision.value and decision.topic in ("prevalence", "confidence"):
        return exact(float(decision.value))
    return decision.value or "withdrawn"


def exact(share: float) -> str:
    return f"{100 * share:g}%"


def facts(screening: Screening) -> list[tuple[str, str]]:
    """What heads a report."""
    unmatched = unmatched_summary(screening)
    own, reviewed = own_summary(screening), review_summary(screening)
    return [
        ("Date", f"{screening.made_at:%Y-%m-%d %H:%M} UTC"),
        ("Data cut-off", screening.coverage),
        ("Model version", screening.model_version),
        ("Input", screening.source),
        ("Materials", rows_summary(screening)),
        *([("Needs attention", unmatched)] if unmatched else []),
        ("Plan", plan_summary(screening)),
        *[("Own results", own)] * bool(own),
        *[("Reviews", reviewed)] * bool(reviewed),
        ("Sampling", sampling_summary(screening.settings)),
        ("Changes", changes_summary(screening)),
    ]


def method(screening: Screening) -> list[tuple[str, str]]:
    """Enough to redo any line by hand."""
    shares = _bands([(exact(least), level) for least, level in ratings.SHARE_BANDS])
    return [
        (
            "Hazards listed",
            f"For each material: the {screening.settings.hazards} with the largest predicted "
            f"share, any other that rates high, the {FRAUDS} most reported frauds other than "
            "paperwork, and any that "
            "the analyst has rated. Salmonella serovars, aflatoxins, fumonisins and Sudan dyes "
            "are each one line, with the figures of the leading member. With several origins, "
            "each hazard takes the origin where its likelihood is highest.",
        ),
        (
            "Predicted share",
            "The share of coming notifications for this food and origin that are expected to "
            "name the hazard. A model weighs the food's own record, similar foods, its category, "
            "the origin and recency. The supplier plays no part. Counts under Evidence are "
            "reported, not predicted.",
        ),
        (
            "Likelihood (L)",
            f"From the predicted share: {shares}. Since a few notifications can agree by chance, "
            f"the number on record for the food caps it: {_bands(ratings.RECORD_CAPS)}. So does "
            f"the number of those from a stated origin: {_bands(ratings.ORIGIN_CAPS)}. Fraud "
            "has no predicted share, and is rated by its number of reports: "
            f"{_bands(ratings.FRAUD_BANDS)}.",
        ),
        *[("Own results", OWN_METHOD)] * bool(own_summary(screening)),
        (
            "Severity (S)",
            "From 1 (quality only) to 5 (can kill), by kind of hazard unless the analyst sets it.",
        ),
        (
            "Detectability (D)",
            "From 1 (present controls would surely find it) to 5 (they would not). The default "
            "of 3 means that those controls have not been assessed.",
        ),
        (
            "Rating",
            f"The score is L {TIMES} S {TIMES} D: high from {ratings.HIGH}, medium from "
            f"{ratings.MEDIUM}, and low below that. An override replaces the rating and leaves "
            "the score. Lines are ranked by rating, score, then weight of reports.",
        ),
        (
            "Samples",
            "The least n with 1 - (1 - prevalence)^n at or above the confidence. This assumes "
            "random samples from many units and a test that misses nothing. It does not replace "
            "a legal sampling plan, such as those for mycotoxins.",
        ),
        (
            "Test method",
            "The families of method that the fraud literature names most often for the hazard, "
            "with the number of records. It is blank where the literature names none. Agree the "
            "method with an accredited laboratory.",
        ),
        (
            "Sources",
            "Notifications of the European Commission's Rapid Alert System for Food and Feed "
            "(RASFF, CC BY 4.0), obtained second-hand and incomplete before mid-2012; counts from "
            "the US Pharmacopeia's records of food fraud in the literature; and any incidents "
            "imported into this workspace. References can be looked up in RASFF Window.",
        ),
        (
            "Limits",
            f"{CAUTION} The bands and default levels are conventions written by a language model, "
            "and are not validated. A qualified person should review the plan.",
        ),
    ]


def _bands(bands: Sequence[tuple[object, int]]) -> str:
    steps = ", ".join(f"{level} from {least}" for least, level in bands[:-1])
    return f"{steps}, otherwise {bands[-1][1]}"
