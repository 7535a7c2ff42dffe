"""Observations, sampling plans and their outcome as rows, the same on a page and in a file."""

from collections.abc import Sequence

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.describe_observations import place_title
from core.analysis.observations.outlook import Estimate, Outlook
from core.analysis.reviews import describe_reviews
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import SubstanceAnswer
from core.vocabulary.places import Place
from core.vocabulary.query import opening
from core.vocabulary.substances import Substances
from core.workspace.database import Database
from core.workspace.entries import Observation

MOST_LISTED = 200_000
WELL_RECORDED = 30  # about the number of finds that the prior is worth
Row = dict[str, object]


def observation_rows(
    observations: Sequence[Observation], database: Database, substances: Substances
) -> list[Row]:
    names = catalogue(database, substances)
    return [
        {
            "Number": each.id,
            "Date": each.date.isoformat(),
            "Substance": names.today(each.substance).substance.name,
            "Tested": place_title(each.place),
            "Result": "present" if each.present else "absent",
            "Samples": each.details.samples,
            "Level": each.details.level,
            "Unit": each.details.unit,
            "Origin": each.details.origin,
            "Lot": each.details.lot,
            "Sample number": each.details.reference,
            "Note": each.details.note,
            "Recorded by": each.author,
            "Recorded (UTC)": f"{each.recorded_at:%Y-%m-%d %H:%M}",
            "State": each.state,
            "History": history(each),
            "File": each.details.source,
            "As the lab wrote it": each.details.written,
        }
        for each in observations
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


def plan_rows(answer: SubstanceAnswer, plan: Sequence[Place], outlook: Outlook) -> list[Row]:
    """With its last columns filled in, this is a table of results that can be imported."""
    subject = answer.subject
    shares = {each.place: each.now.probability for each in outlook.places}
    about: Row = {"substance": subject.name if subject.query.name else ""}
    if subject.query.text and not subject.substance:
        about["substance description"] = opening(subject.query.text)
    return [
        {
            "order": order,
            **about,
            "place": f"shelf: {place.name}" if place.kind == "shelf" else place.name,
            "predicted share": round(shares[place], 4),
            **dict.fromkeys(("date", "result", "unit", "lot", "origin", "note"), ""),
        }
        for order, place in enumerate(plan, start=1)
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
    before, now = map(describe_substance.percent, (outlook.misplaced_before, outlook.misplaced))
    wrong = f"the model expects {now} of this prediction to be on the wrong {outlook.kind}"
    records = answer.reported if outlook.kind == "food" else answer.declared
    note = " Its public records do not narrow this, so it may be high." * (records >= WELL_RECORDED)
    if not answer.observed:
        return f"With no results yet, {wrong}.{note}"
    trend = "down" if outlook.misplaced < outlook.misplaced_before else "up"
    change = "as it did before" if before == now else f"{trend} from {before}"
    note += " A surprising result makes it less sure at first." * change.startswith("up")
    observed = describe_substance.counted(answer.observed, "observation")
    return f"After {observed}, {wrong}, {change}.{note}"
