"""Observations, sampling plans and their outcome as rows, the same on a page and in a file."""

from collections.abc import Sequence

from core.analysis.observations.describe_observations import place_title
from core.analysis.observations.outcomes import judged
from core.analysis.observations.outlook import Estimate, Outlook
from core.analysis.observations.planned_samples import PlannedSample, copy_code
from core.analysis.reviews import describe_reviews
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import SubstanceAnswer
from core.models.checkpoints import Checkpoints
from core.vocabulary.query import opening
from core.wording import counted, percent
from core.workspace.database import Database
from core.workspace.entries import Observation

MOST_LISTED = 200_000
WELL_RECORDED = 30  # about the number of finds that the prior is worth
Row = dict[str, object]


def observation_rows(
    observations: Sequence[Observation], database: Database, models: Checkpoints
) -> list[Row]:
    """A row for each observation, with its outcome and the limit that decided it."""
    return [
        {
            "Number": each.id,
            "Date": each.date.isoformat(),
            "Substance": substance.name,
            "Tested": place_title(each.place),
            "Result": "present" if each.present else "absent",
            "Outcome": judgement.label,
            "Level": each.details.level,
            "Lower bound": "yes" if each.details.at_least else "",
            "Unit": each.details.unit,
            "Limit": judgement.limit_text,
            "Material": each.details.material,
            "Supplier": each.details.supplier,
            "Item code": each.details.code,
            "Origin": each.details.origin,
            "Lot": each.details.lot,
            "Samples": each.details.samples,
            "Sample number": each.details.reference,
            "Judged by": judgement.basis,
            "Note": each.details.note,
            "Recorded by": each.author,
            "Recorded (UTC)": f"{each.recorded_at:%Y-%m-%d %H:%M}",
            "State": each.state,
            "History": history(each),
            "File": each.details.source,
            "As the lab wrote it": each.details.written,
        }
        for each, substance, judgement in judged(observations, database, models)
    ]


def history(observation: Observation) -> str:
    parts = []
    if observation.replaces:
        parts.append(f"Corrects number {observation.replaces}: “{observation.reason}”")
    if ended := observation.retraction:
        what = f"Corrected as number {ended.replacement}" if ended.replacement else "Retracted"
        why = f": “{ended.reason}”" if ended.reason else "."
        parts.append(f"{what} by {ended.author} on {ended.recorded_at:%Y-%m-%d %H:%M} UTC{why}")
    return " ".join(parts)


def plan_rows(
    answer: SubstanceAnswer, plan: Sequence[PlannedSample], outlook: Outlook
) -> list[Row]:
    """With its last columns filled in, this is a table of results that can be imported.

    Each call gives new sample numbers, since two copies of a plan may be used for two sites.
    """
    subject, copy = answer.subject, copy_code()
    shares = {each.place: each.now.probability for each in outlook.places}
    about: Row = {"substance": subject.name if subject.query.name else ""}
    if subject.query.text and not subject.substance:
        about["substance description"] = opening(subject.query.text)
    return [
        {
            "order": sample.order,
            "sample number": f"{sample.number}-{copy}",
            **about,
            "place": f"shelf: {place.name}" if place.kind == "shelf" else place.name,
            "predicted share": round(shares[place], 4),
            **dict.fromkeys(("date", "result", "unit", "lot", "supplier", "origin", "note"), ""),
        }
        for sample in plan
        for place in [sample.place]
    ]


def outcome_rows(answer: SubstanceAnswer, outlook: Outlook) -> list[Row]:
    """Every place, those that were tested first."""
    view: describe_substance.View = "foods" if outlook.kind == "food" else "shelves"
    return [
        {
            "substance": answer.subject.name,
            outlook.kind: each.place.name,
            "observed present": each.present,
            "observed absent": each.absent,
            "observed within the limit": each.counts.within,
            "observed breaches": each.counts.breaches,
            **{
                f"{name} {when}": round(value, 5)
                for when, estimate in (("now", each.now), ("before observations", each.before))
                for name, value in (
                    ("predicted share", estimate.probability),
                    ("90% range from,", estimate.low),
                    ("90% range to,", estimate.high),
                )
            },
            describe_reviews.HEADING: describe_reviews.in_full(answer.reviews.get(each.place, ())),
            "share of": describe_substance.share_of(answer, view),
            "incidents up to": answer.coverage,
            "model version": answer.model_version,
        }
        for each in sorted(outlook.places, key=lambda each: not each.present + each.absent)
    ]


def span(estimate: Estimate) -> str:
    return f"{100 * estimate.low:.0f} to {max(100 * estimate.high, 1):.0f}%"


def uncertainty_summary(answer: SubstanceAnswer, outlook: Outlook) -> str:
    before, now = map(percent, (outlook.misplaced_before, outlook.misplaced))
    wrong = f"the model expects {now} of this prediction to be on the wrong {outlook.kind}"
    records = answer.reported if outlook.kind == "food" else answer.declared
    note = ""
    if records >= WELL_RECORDED:
        note = " Its public records do not narrow this, so it may be high."
    if not answer.observed:
        return f"With no results yet, {wrong}.{note}"
    if before == now:
        change = "as it did before"
    elif outlook.misplaced < outlook.misplaced_before:
        change = f"down from {before}"
    else:
        change = f"up from {before}"
        note += " A surprising result makes it less sure."
    observed = counted(answer.observed, "observation")
    return f"After {observed}, {wrong}, {change}.{note}"
