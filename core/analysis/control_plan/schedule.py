"""The plan as a schedule: each material's tests, how often, and what a budget pays for."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.analysis.control_plan import ratings
from core.analysis.control_plan.lab_tests import (
    FREQUENCIES,
    TESTS,
    USUAL_LOTS,
    LabTest,
    table_entry,
)
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.surveys import screen_samples
from core.analysis.materials.decisions import CurrentDecisions
from core.analysis.materials.reading import ReadRow
from core.analysis.materials.settings import Budget

STEPS = (1, 2, 4, 12, USUAL_LOTS)  # tests a year: results move a frequency one step
_SCORE_OF_OVERRIDE = {"high": 60, "medium": 30, "low": 12}


@dataclass(frozen=True, slots=True)
class ScheduledTest:
    """One test of one material, which covers one or more lines of its plan."""

    row: ReadRow
    test: LabTest
    lines: Sequence[PlanLine]  # most pressing first
    wanted: int  # tests a year; 0 for a check that is made on every delivery
    why: str  # of the frequency
    every_lot: bool
    funded: int  # tests a year within the budget
    samples: int | None = None  # that would find a breach, if its rate is monitored or predicted

    @property
    def leads(self) -> bool:
        return self.lines[0].leads

    @property
    def risk(self) -> float:
        """The sum of its lines' squared scores, so that one high line outweighs several low."""
        return sum(
            (_SCORE_OF_OVERRIDE[line.rating] if line.overridden else line.score) ** 2
            for line in self.lines
        )

    def covered(self, tests: int) -> float:
        """The risk that so many tests a year cover. The k-th adds 1/k as much as the first."""
        return self.risk * _harmonic(tests) / _harmonic(self.wanted) if self.wanted else 0


@dataclass(frozen=True, slots=True)
class Schedule:
    entries: Sequence[ScheduledTest]  # in the order of the plan
    budget: Budget | None

    @property
    def tests(self) -> int:
        return sum(entry.funded for entry in self.entries)

    @property
    def cost(self) -> float:
        return sum(entry.funded * entry.test.cost for entry in self.entries)

    @property
    def uncovered(self) -> list[ScheduledTest]:
        """The tests that the budget does not pay for even once, most pressing first."""
        return [entry for entry in self.entries if entry.wanted and not entry.funded]

    @property
    def coverage(self) -> float:
        """The share of the plan's risk that the funded tests cover, from 0 to 1."""
        whole = sum(entry.covered(entry.wanted) for entry in self.entries)
        return sum(entry.covered(entry.funded) for entry in self.entries) / whole if whole else 1


def lab_test(name: str, decisions: CurrentDecisions) -> LabTest:
    """A test with the method and cost that the team has set for it, if any."""
    default = TESTS[table_entry(name)]
    return LabTest(
        name,
        decisions.value("method", kind=default.name) or default.method,
        default.sample,
        float(decisions.value("cost", kind=default.name) or default.cost),
    )


def make_schedule(lines: Sequence[PlanLine], decisions: CurrentDecisions) -> Schedule:
    """Group the lines of a plan by material and test. Repeated rows are scheduled once."""
    groups: dict[tuple[object, str], list[PlanLine]] = defaultdict(list)
    first_row: dict[object, int] = {}
    for line in lines:
        if first_row.setdefault(line.row.key, line.row.material.row) == line.row.material.row:
            groups[line.row.key, line.finding.family.test].append(line)
    tests = {name: lab_test(name, decisions) for name in {name for _, name in groups}}
    entries = [_entry(tests[name], own, decisions) for (_, name), own in groups.items()]
    budget = decisions.settings.budget
    return Schedule(within_budget(entries, budget) if budget else entries, budget)


def within_budget(entries: Sequence[ScheduledTest], budget: Budget) -> list[ScheduledTest]:
    """Buy one test at a time, each time the one that covers most further risk for its cost.

    The tests that follow a breach are bought before any other.
    """
    costs = [1 if budget.unit == "tests" else entry.test.cost for entry in entries]
    funded, left = [0] * len(entries), budget.amount

    def offer(at: int) -> tuple[bool, float, int]:
        entry = entries[at]
        gain = entry.covered(funded[at] + 1) - entry.covered(funded[at])
        return not entry.leads, -gain / max(costs[at], 1e-9), at

    offers = [offer(at) for at, entry in enumerate(entries) if entry.wanted]
    heapq.heapify(offers)
    while offers:
        *_, at = heapq.heappop(offers)
        if costs[at] <= left:
            left -= costs[at]
            funded[at] += 1
            if funded[at] < entries[at].wanted:
                heapq.heappush(offers, offer(at))
    return [replace(entry, funded=count) for entry, count in zip(entries, funded, strict=True)]


def _entry(test: LabTest, lines: list[PlanLine], decisions: CurrentDecisions) -> ScheduledTest:
    row = lines[0].row
    if not test.in_laboratory:
        return ScheduledTest(row, test, lines, 0, "No laboratory is needed.", True, 0)
    lots = row.lots or USUAL_LOTS
    wanted, why = _frequency(test, lines, lots, decisions)
    if row.lots:
        wanted = min(wanted, lots)
    every_lot = wanted >= lots and bool(row.lots or lines[0].leads)
    samples = None
    if rate := next(filter(None, (line.finding.breach_rate for line in lines)), None):
        samples, reason = screen_samples(rate, decisions.settings.confidence)
        why = f"{why} {reason}"
    return ScheduledTest(row, test, lines, wanted, why, every_lot, wanted, samples)


def _frequency(
    test: LabTest, lines: list[PlanLine], lots: int, decisions: CurrentDecisions
) -> tuple[int, str]:
    first = lines[0]
    chosen = decisions.find("frequency", first.row.key, kind=test.name)
    # Like an override, it holds against a failure only if it was set in view of that failure.
    if chosen and (not first.leads or chosen.computed == first.situation):
        return int(chosen.value), f"Set by {chosen.author}."
    if first.leads:
        return lots, f"Rated {first.situation}."
    rating = min((line.rating for line in lines), key=ratings.RATINGS.index)
    usual = int(decisions.value("frequency", kind=rating) or FREQUENCIES[rating])
    wishes = {line.own.frequency if line.own else "same" for line in lines}
    if "more" in wishes and (more := [step for step in STEPS if step > usual]):
        return more[0], f"Rated {rating}, and one step more often for your results."
    if wishes == {"less"} and (less := [step for step in STEPS if step < usual]):
        return less[-1], f"Rated {rating}, and one step less often for your run of passes."
    return usual, f"Rated {rating}."


def _harmonic(count: int) -> float:
    return sum(1 / k for k in range(1, count + 1))
