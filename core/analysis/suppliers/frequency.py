"""Suggest testing a supplier's material more often, as often, or less often.

The runs of five and ten lots follow the switching rules of acceptance sampling (ISO 2859-1). The
other thresholds are model-written conventions, and are not fitted to data.
"""

import datetime
from collections.abc import Sequence
from itertools import takewhile

from core.analysis.suppliers.series import FrequencyAdvice, LotResult
from core.analysis.suppliers.trend import LONGEST_RUN, rising_run
from core.wording import counted, listed

RECENT = datetime.timedelta(days=365)
COUNTED = datetime.timedelta(days=730)  # older lots give no trend and earn no lighter testing
CLEARING_LOTS, LIGHTENING_LOTS = 5, 10
SHORTEST_RECORD = datetime.timedelta(days=180)
NEAR, COMFORTABLE = 0.8, 0.5  # shares of the limit
METHOD = (
    "Test more often for a year after a breach, and until 5 later lots have passed; likewise after "
    "a find of a pathogen, an illegal dye or a banned drug; when the latest level is 80% of the "
    "limit or more; and when the last 4 to 8 levels rise steadily enough to reach the limit within "
    "4 more lots. Test less often when, in the last two years, nothing was breached and the latest "
    "10 or more lots, over at least 6 months, were absent or at most half of a current limit. "
    "These rules are model-written conventions."
)
_TOO_FEW = FrequencyAdvice(
    "same", f"Lighter testing needs {LIGHTENING_LOTS} recent lots that pass."
)


def advise(
    history: Sequence[LotResult], today: datetime.date, *, own: bool, never_tolerated: bool
) -> FrequencyAdvice:
    """Apply METHOD to the lots of one series, oldest first.

    Only results that are surely the material's `own` can earn lighter testing. For a substance
    that is `never_tolerated`, a find with no limit counts as a breach.
    """
    if len(history) < LIGHTENING_LOTS and not any(each.result.present for each in history):
        return _TOO_FEW
    failing = ("breach", "found") if never_tolerated else ("breach",)
    since = today - COUNTED
    recent = [each for each in history if each.result.date >= since]
    warning = _warning(recent)
    failed = [at for at, each in enumerate(history) if each.judgement.outcome in failing]
    if failed:
        last = history[failed[-1]]
        what = "A breach" if last.judgement.outcome == "breach" else "A find"
        later = history[failed[-1] + 1 :]
        passed = sum(each.judgement.outcome != "found" for each in later)
        if today - last.date <= RECENT:
            return FrequencyAdvice("more", f"{what} on {last.date}, within the last year.", warning)
        if passed < CLEARING_LOTS:
            reason = f"{what} on {last.date}, and only {counted(passed, 'passing lot')} since."
            return FrequencyAdvice("more", reason, warning)
        if last.date >= since and not warning:
            return FrequencyAdvice("same", f"{what} on {last.date}, within the last two years.")
    if warning:
        return FrequencyAdvice("more", "Levels are near the limit or heading for it.", warning)
    return _lighter(recent, today, own)


def _warning(lots: Sequence[LotResult]) -> str:
    """Lots of one day have no order, so the highest stands for that day."""
    by_day: dict[datetime.date, tuple[float, LotResult]] = {}
    for lot in reversed(lots):
        share = lot.judgement.share if lot.result.present else 0.0
        if share is None:
            continue
        if lot.result.date not in by_day and len(by_day) == LONGEST_RUN:
            break
        if share > by_day.get(lot.result.date, (-1.0,))[0]:
            by_day[lot.result.date] = share, lot
    days = list(by_day.values())[::-1]
    if not days or days[-1][1].judgement.outcome != "within":
        return ""
    share, latest = days[-1]
    near = f"{share:.0%} of the limit of {latest.judgement.limit_text}"
    if length := rising_run([share for share, _ in days]):
        levels = listed([lot.level_text for _, lot in days[-length:]])
        return f"Levels trend towards the limit: {levels}. The latest is {near}."
    return f"The latest level, {latest.level_text}, is {near}." if share >= NEAR else ""


def _lighter(recent: Sequence[LotResult], today: datetime.date, own: bool) -> FrequencyAdvice:
    if not recent or today - recent[-1].date > RECENT:
        return FrequencyAdvice("same", "No lot has been tested in the last year.")
    run = list(takewhile(lambda lot: not _objection(lot), reversed(recent)))
    if len(run) < LIGHTENING_LOTS:
        if len(run) == len(recent):
            return _TOO_FEW
        return FrequencyAdvice("same", _objection(recent[-len(run) - 1]))
    if run[0].date - run[-1].date < SHORTEST_RECORD:
        return FrequencyAdvice("same", "The passing lots span less than six months.")
    if not own:
        return FrequencyAdvice(
            "same", "The results do not say that they are of this very material."
        )
    bound = 1 - 0.05 ** (1 / len(run))  # the exact one-sided 95% bound after no failure
    return FrequencyAdvice(
        "less",
        f"The last {len(run):,} lots were absent or at most half of the limit. Up to "
        f"{max(bound, 0.01):.0%} of lots could still fail (95% confidence), so keep testing.",
    )


def _objection(lot: LotResult) -> str:
    """Why this lot does not count towards lighter testing. Empty if it does."""
    judgement = lot.judgement
    if judgement.outcome == "absent":
        return judgement.note
    if judgement.may_breach:
        return f"{judgement.note} Judge it yourself, or set a specification."
    if judgement.outcome != "within":
        return "It was found, and no limit decides whether that is acceptable: set a specification."
    if judgement.old_limit:
        return f"It passed only the limit of {judgement.limit_year}, which may have been lowered."
    if judgement.share is None:
        return "The lab passed it, but its distance from the limit is not known."
    if judgement.share > COMFORTABLE:
        return f"A recent lot was at {judgement.share:.0%} of the limit."
    return ""
