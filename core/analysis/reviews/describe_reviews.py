"""Verdicts as plain sentences, the same on a page, in a terminal and in a report."""

from collections import Counter
from collections.abc import Collection
from typing import TYPE_CHECKING

from core.analysis.reviews.agreement import HIGH, Agreement, Rate, is_disputed
from core.wording import counted, listed, percent
from core.workspace.reviews.store import VERDICTS, Panel, Prediction, Review, Verdict

if TYPE_CHECKING:
    from core.analysis.reviews.evidence import Counts, ReviewEvidence

HEADING = "expert verdicts"
OPINION = "A verdict is an expert's opinion: it changes no number, and is not a lab result."
SELECTION = (
    "This is not the model's accuracy. The queue offers only high-ranked predictions with no "
    "record, and experts see the rank and may skip, which favours “plausible”; it leaves out what "
    "is on record, where the model is surest, and what the model misses. The interval takes "
    "predictions as independent, so it is too narrow if a few experts or substances dominate."
)
EMPTY = "Nothing is waiting here: what ranks high is on record, or has been judged."
READY_REASONS: tuple[tuple[Verdict, str], ...] = (  # model-written
    ("plausible", "it is found in similar foods"),
    ("plausible", "there is a likely way in"),
    ("plausible", "there is a motive to add it"),
    ("implausible", "there is no way in or motive"),
    ("implausible", "it would not persist there"),
    ("implausible", "the likeness is superficial"),
    ("unsure", "it depends on origin or process"),
    ("unsure", "there is too little evidence"),
    ("unsure", "it is outside my field"),
)
WHY = {
    "second opinion": "Needs a second opinion",
    "observed": "Your team tests for this",
    "listed": "This food is on your list of materials",
    "leading": "Among the highest-ranked with no record",
}


def title(prediction: Prediction) -> str:
    place = prediction.place
    where = f"on the shelf {place.name}" if place.kind == "shelf" else f"in {place.name}"
    return f"{prediction.substance.query.title} {where}"


def among(prediction: Prediction) -> str:
    kind = prediction.place.kind
    if prediction.among == "hazards":
        return f"this {kind}'s hazards"
    return "this substance's " + ("foods" if kind == "food" else "shelves")


def ranking(prediction: Prediction) -> str:
    """The model's claim, with what its number is a share of."""
    whole = {
        ("hazards", "food"): "its notifications",
        ("hazards", "shelf"): "the hazards reported in its foods",
        ("places", "food"): "its incidents",
        ("places", "shelf"): "the products that list it (or, if none does, of its incidents)",
    }[prediction.among, prediction.place.kind]
    share = percent(prediction.probability)
    return f"number {prediction.rank:,} among {among(prediction)}, with {share} of {whole}"


def on_record(prediction: Prediction) -> str:
    if not prediction.records:
        return "No record is behind it."
    return f"It has {counted(prediction.records, 'record')} (incidents, labels or your own finds)."


def evidence(prediction: Prediction, dossier: "ReviewEvidence") -> list[tuple[str, str]]:
    """Each heading with its facts. What is missing is said, since that is evidence too."""
    kind, near = ("Declared", "shelves") if dossier.declared else ("Reported", "foods")
    unit = "product" if dossier.declared else "incident"

    def named(counts: "Counts") -> str:
        numbers = [f"{count:,}" for count in counts.values()]
        numbers[:1] = [counted(count, unit) for count in list(counts.values())[:1]]
        return "; ".join(f"{name} ({n})" for name, n in zip(counts, numbers, strict=True))

    results = "; ".join(
        f"{each.place.name} ({each.present:,} present, {each.absent:,} absent)"
        for each in dossier.observed
    )
    facts = [
        ("What it leans on", dossier.leans_on),
        (f"{kind} in related {near}", named(dossier.similar_foods)),
        (f"{kind} most of all in", named(dossier.elsewhere)),
        (f"Similar substances {kind.lower()} here", named(dossier.alike)),
        (f"Most often {kind.lower()} here", named(dossier.here)),
        ("Observed by your team", results),
    ]
    if dossier.other_side:
        facts.append(("Also predicted", ranking(dossier.other_side)))
    return [(label, text or "none") for label, text in facts]


def tally(panel: Panel) -> str:
    """Such as "2 plausible, 1 unsure"; empty if nobody has judged it."""
    votes = Counter(each.verdict for each in panel)
    return ", ".join(f"{votes[verdict]} {verdict}" for verdict in VERDICTS if votes[verdict])


def beside(panel: Panel) -> str:
    """To follow a predicted number."""
    return f" · experts: {tally(panel)}" if panel else ""


def overview(panels: Collection[Panel]) -> str:
    disputed = sum(map(is_disputed, panels))
    rest = f", and disagree on {disputed:,}" * bool(disputed)
    return f"Experts have reviewed {counted(len(panels), 'prediction')} here{rest}"


def quoted(review: Review) -> str:
    return f"{review.author}, {review.recorded_at:%Y-%m-%d}, {review.verdict}: “{review.reason}”"


def in_full(panel: Panel) -> str:
    """Every verdict with who, when and why; empty if there is none."""
    return "Experts disagree. " * is_disputed(panel) + "; ".join(map(quoted, panel))


def of_family(panel: Panel, members: Collection[Panel]) -> str:
    """As `in_full`, followed by the verdicts on each member of the hazard's family."""
    named = (f"On {each[0].prediction.substance.name}: {in_full(each)}" for each in members)
    return " ".join(filter(None, [in_full(panel), *named]))


def rate(counts: Rate) -> str:
    if counts.share is None or counts.interval is None:
        return "none decided"
    low, high = map(percent, counts.interval)
    return f"{percent(counts.share)} (95% interval {low} to {high})"


def with_model(found: Agreement) -> str:
    counts = found.with_model
    apart = [f"{counts.unsure:,} unsure"] * bool(counts.unsure)
    apart += [f"{counts.split:,} evenly split"] * bool(counts.split)
    rest = f" Not counted: {listed(apart)}." if apart else ""
    if not counts.decided:
        return f"No prediction in the top {HIGH} without a record has been decided yet.{rest}"
    return (
        f"Experts agreed with the model on {counts.plausible:,} of "
        f"{counted(counts.decided, 'prediction')} in its top {HIGH} that had no record: "
        f"{rate(counts)}.{rest}"
    )


def with_each_other(found: Agreement) -> str:
    if not found.compared:
        return "No prediction has been decided by two experts yet."
    return (
        f"Experts disagree on {len(found.disputed):,} of the "
        f"{counted(found.compared, 'prediction')} that two or more have decided."
    )
