"""A screening as plain sentences, the same on the page, in a terminal and in both reports."""

from collections import Counter
from collections.abc import Sequence

from core.analysis.control_plan import ratings
from core.analysis.control_plan.fraud import FraudScores
from core.analysis.control_plan.plan import PlanLine
from core.analysis.materials.settings import Settings
from core.analysis.reviews import describe_reviews
from core.analysis.screening import Screening
from core.analysis.screening.describe_lines import hazard_title, material_title
from core.sources.materials import Material
from core.wording import counted, listed, percent, some_of
from core.workspace.materials.store import Decision, SavedScreening

NAMED = 4  # rows, lines or decisions in one sentence

_STATUSES = {
    "exact": "recognised exactly",
    "interpreted": "interpreted from the name",
    "corrected": "corrected by the analyst",
    "check": "to be checked",
    "not screened": "with no plan",
    "left out": "left out",
}


def headline(screening: Screening) -> str:
    if not screening.plan:
        return "No row could be screened, so there is no plan."
    count = len({line.row.material.row for line in screening.plan if line.rating == "high"})
    materials = counted(sum(row.status != "left out" for row in screening.rows), "material")
    return (
        f"{count:,} of {materials} {'has' if count == 1 else 'have'} a hazard rated high. "
        f"First in the plan: {line_title(screening.plan[0])}."
    )


def line_title(line: PlanLine) -> str:
    return f"{hazard_title(line)} in {material_title(line.row.material)}"


def rows_summary(screening: Screening) -> str:
    counts: Counter[str] = Counter(row.status for row in screening.rows)
    parts = [f"{counts[key]:,} {phrase}" for key, phrase in _STATUSES.items() if counts[key]]
    return f"{counted(len(screening.rows), 'row')}: {listed(parts)}."


def plan_summary(screening: Screening) -> str:
    counts = Counter(line.rating for line in screening.plan)
    parts = listed([f"{counts[rating]:,} {rating}" for rating in ratings.RATINGS])
    text = f"{counted(len(screening.plan), 'line')}: {parts}."
    overridden = sum(line.overridden for line in screening.plan)
    return f"{text} {counted(overridden, 'rating')} overridden." if overridden else text


def schedule_summary(screening: Screening) -> str:
    schedule = screening.schedule
    priced = any(each.decision.topic == "cost" for each in screening.log)
    prices = "your prices where you gave them" if priced else "rough, model-written prices in euros"
    text = f"{counted(schedule.tests, 'test')} a year, costing {schedule.cost:,.0f} at {prices}."
    if not (budget := schedule.budget):
        return text
    amount = f"{budget.amount:,.0f}" + (" tests" if budget.unit == "tests" else "")
    wanted = sum(entry.wanted for entry in schedule.entries)
    return (
        f"{text} The budget of {amount} covers {percent(schedule.coverage)} of the rated risk. "
        f"The full plan has {counted(wanted, 'test')}."
    )


def failures_summary(screening: Screening) -> str:
    """Empty unless the team's own results lead the plan."""
    if not (failed := [line_title(line) for line in screening.plan if line.leads]):
        return ""
    return f"Your own results show a breach or a prohibited find: {some_of(failed, NAMED)}."


def trends_summary(screening: Screening) -> str:
    """Empty unless results are near a limit or heading for it."""
    near = [line_title(x) for x in screening.plan if x.own and x.own.warning and not x.leads]
    return f"Levels need watching: {some_of(near, NAMED)}." if near else ""


def doubts_summary(screening: Screening) -> str:
    """Empty unless a find that no limit decides may be over one."""
    unjudged = (x for x in screening.plan if x.own and not (x.leads or x.own.warning))
    lines = [line_title(x) for x in unjudged if x.own and any(y.may_breach for y in x.own.series)]
    return f"Finds may be over a limit, and need judging: {some_of(lines, NAMED)}." if lines else ""


def unplanned_summary(screening: Screening) -> str:
    """Empty if every row was read."""
    rows = [row.material for row in screening.rows if row.status == "not screened"]
    if not rows:
        return ""
    verb = "has" if len(rows) == 1 else "have"
    return f"{counted(len(rows), 'row')} could not be screened and {verb} no plan: {_named(rows)}."


def to_check_summary(screening: Screening) -> str:
    """Empty unless a row was only partly understood."""
    if not (rows := [row.material for row in screening.rows if row.status == "check"]):
        return ""
    return f"{counted(len(rows), 'row')} may be misread, or read only in part: {_named(rows)}."


def _named(rows: Sequence[Material]) -> str:
    return some_of([f"{each.name[:60] or '(no name)'} (row {each.row})" for each in rows], NAMED)


def unmatched_summary(screening: Screening) -> str:
    """Empty if every standing decision applies to a row."""
    if not (unmatched := screening.standing.unmatched):
        return ""
    named = [f"{each.topic} of {decision_subject(each)}" for each in unmatched]
    verb = "matches no row, and has" if len(named) == 1 else "match no row, and have"
    return f"{counted(len(named), 'decision')} {verb} no effect: {some_of(named, NAMED)}."


def uncovered_summary(screening: Screening) -> str:
    """Empty if the budget pays for every test at least once a year."""
    lines = [line for entry in screening.schedule.uncovered for line in entry.lines]
    if not lines:
        return ""
    counts = Counter(line.rating for line in lines)
    parts = listed([f"{counts[x]:,} {x}" for x in ratings.RATINGS if counts[x]])
    return (
        f"The budget leaves {counted(len(lines), 'line')} untested ({parts}), "
        f"starting with {line_title(lines[0])}."
    )


def attention(screening: Screening) -> list[str]:
    """Whatever a manager should know before signing, most pressing first."""
    summaries = (
        failures_summary,
        doubts_summary,
        trends_summary,
        unplanned_summary,
        to_check_summary,
        unmatched_summary,
        uncovered_summary,
    )
    return [text for summary in summaries if (text := summary(screening))]


def fraud_summary(screening: Screening) -> str:
    assessed = [each for each in screening.fraud if each.lines]
    high = sum(each.lines[0].rating == "high" for each in assessed)
    scored = sum(each.scores != FraudScores() for each in screening.fraud)
    return (
        f"A fraud is known for {len(assessed):,} of {counted(len(screening.fraud), 'material')}, "
        f"of which {high or 'none'} rated high. You have scored {scored or 'none'} for price, "
        "supply chain and detection."
    )


def review_summary(screening: Screening) -> str:
    """Empty if no line has been reviewed."""
    if not (reviewed := sum(bool(line.reviews) for line in screening.plan)):
        return ""
    return f"Experts' verdicts are shown on {counted(reviewed, 'line')}. {describe_reviews.OPINION}"


def sampling_summary(settings: Settings) -> str:
    return (
        f"To clear a supplier after a failure, take {counted(settings.samples, 'random sample')}: "
        f"that is {exact(settings.confidence)} sure to find a hazard that is in "
        f"{exact(settings.prevalence)} of the units."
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


def decision_subject(decision: Decision) -> str:
    if decision.material:
        material = material_title(
            Material(0, decision.material, decision.origin, decision.supplier)
        )
        about = decision.hazard or decision.kind
        return f"{about} in {material}" if about else material
    if decision.topic == "left out":
        return f"the row with no name ({decision.code or decision.supplier or decision.origin})"
    if decision.origin:
        return f"every origin written “{decision.origin}”"
    if decision.kind:
        subjects = {
            "method": "the test",
            "cost": "the test",
            "textbook": "the rule",
            "frequency": "every test rated",
        }
        return f"{subjects.get(decision.topic, 'every hazard of the kind')} {decision.kind}"
    return f"{decision.hazard} in every material" if decision.hazard else "the whole list"


def decision_value(decision: Decision) -> str:
    if decision.value and decision.topic in ("prevalence", "confidence"):
        return exact(float(decision.value))
    if decision.value and decision.topic == "frequency":
        return f"{decision.value} a year"
    return decision.value or "withdrawn"


def exact(share: float) -> str:
    return f"{100 * share:g}%"


def facts(screening: Screening) -> list[tuple[str, str]]:
    """The plan in figures. A fact that does not apply is left out."""
    pairs = [
        ("Needs attention", " ".join(attention(screening))),
        ("Materials", rows_summary(screening)),
        ("Plan", plan_summary(screening)),
        ("Testing", schedule_summary(screening)),
        ("Fraud", fraud_summary(screening)),
        ("Reviews", review_summary(screening)),
        ("Changes", changes_summary(screening)),
    ]
    return [(label, text) for label, text in pairs if text]


def provenance(screening: Screening) -> list[tuple[str, str]]:
    """What an auditor needs to make the same plan again."""
    return [
        ("Date", f"{screening.made_at:%Y-%m-%d %H:%M} UTC"),
        ("Data cut-off", ". ".join(filter(None, [screening.coverage, screening.age.notice]))),
        ("Model version", screening.model_version),
        ("Input", screening.source),
    ]
