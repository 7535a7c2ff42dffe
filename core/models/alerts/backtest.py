"""Replay notifications in the order of their dates, and see what became of each warning."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from core.models.alerts.rule import (
    RECENT_MONTHS,
    HazardWarning,
    NotificationHistory,
    WarningKind,
    WarningRule,
)
from core.vocabulary.foods import FOODS, is_specific

WAVE_SIZE = 10
WAVE_MONTHS = 24
REPEAT_MONTHS = 12  # the same warning again within this time is not counted twice
RISE_MONTHS = 6  # a rise has lasted if these months have twice the usual count, and at least 3
# A threshold maximises the warnings that came true, less this many for each that did not.
_COST_OF_FALSE: dict[WarningKind, float] = {"new": 1 / 50, "rising": 1 / 2}
# Spread seldom comes true at any threshold, so it gets the lowest that keeps within this many
# warnings a year for a list.
_SPREAD_BUDGET = 5
LIST_SIZE = 100
_NAMED_FOODS = sum(map(is_specific, FOODS))


class DatedPair(NamedTuple):
    """One notification of one hazard in one food."""

    food: str
    hazard: str
    month: int


class Issued(NamedTuple):
    at: int  # the position in the stream of the notification that raised it
    warning: HazardWarning


class Wave(NamedTuple):
    """`WAVE_SIZE` or more notifications within `WAVE_MONTHS`, of a hazard new to the food."""

    food: str
    hazard: str
    month: int  # of the first
    positions: Sequence[int]  # in the stream


Warner = Callable[[NotificationHistory, str, str, int], Iterable[HazardWarning]]
"""Like `WarningRule.warnings`."""


@dataclass(frozen=True)
class WarningBacktest:
    """Warnings and waves that begin in `years`. Later notifications only decide their outcomes."""

    stream: Sequence[DatedPair]  # in the order of their dates
    years: range

    def issue(self, warner: Warner) -> list[Issued]:
        """Ask `warner` after each notification, showing it only those up to that one."""
        history, issued = NotificationHistory(), []
        last: dict[tuple[str, str, str], int] = {}
        for at, (food, hazard, month) in enumerate(self.stream):
            if month // 12 >= self.years.stop:
                break
            history.add(food, hazard, month)
            if month < 12 * self.years.start - REPEAT_MONTHS:
                continue
            for warning in warner(history, food, hazard, month):
                key = warning.kind, warning.food, hazard
                if month - last.get(key, -REPEAT_MONTHS) >= REPEAT_MONTHS:
                    last[key] = month
                    issued.append(Issued(at, warning))
        return issued

    def within_years(self, issued: Iterable[Issued], *kinds: WarningKind) -> list[HazardWarning]:
        return [w for _, w in issued if w.kind in kinds and w.last // 12 in self.years]

    @cached_property
    def waves(self) -> list[Wave]:
        return [wave for wave in self._all_waves if wave.month // 12 in self.years]

    def warned(self, issued: Iterable[Issued], by: int = 2) -> list[bool]:
        """For each wave, whether it was warned of by its notification number `by`.

        A warning of spread counts if it came less than a year before the wave.
        """
        of_pair = defaultdict(list)
        for at, warning in issued:
            of_pair[warning.food, warning.hazard].append((at, warning.last))
        return [
            any(
                at <= wave.positions[by - 1] and month > wave.month - REPEAT_MONTHS
                for at, month in of_pair[wave.food, wave.hazard]
            )
            for wave in self.waves
        ]

    def is_of_wave(self, warning: HazardWarning) -> bool:
        """Whether a wave was under way in this food, or began within a year."""
        return any(
            -WAVE_MONTHS < wave.month - warning.last < REPEAT_MONTHS
            for wave in self._all_waves
            if (wave.food, wave.hazard) == (warning.food, warning.hazard)
        )

    def came_true(self, warning: HazardWarning) -> bool:
        """Whether a rise lasted, or else whether the food was notified in the following year."""
        pair, after = (warning.food, warning.hazard), warning.last + 1
        if warning.kind == "rising":
            usual = warning.expected * RISE_MONTHS / RECENT_MONTHS
            return self._hindsight.count(*pair, after, after + RISE_MONTHS - 1) >= max(3, 2 * usual)
        # A food that is warned of spread has had no notification so far in that month.
        first = warning.last if warning.kind == "spread" else after
        return self._hindsight.count(*pair, first, warning.last + REPEAT_MONTHS) > 0

    def yearly_for_a_list(self, warnings: int) -> float:
        """Scale a number of warnings to one year, and to `LIST_SIZE` foods drawn at random."""
        return warnings / len(self.years) * LIST_SIZE / _NAMED_FOODS

    def most_notified(self) -> set[str]:
        """Return the `LIST_SIZE` foods most notified in the five years before `years`."""
        before = range(self.years.start - 5, self.years.start)
        counts = Counter(each.food for each in self.stream if each.month // 12 in before)
        return {food for food, _ in counts.most_common(LIST_SIZE)}

    @cached_property
    def _hindsight(self) -> NotificationHistory:
        history = NotificationHistory()
        for each in self.stream:
            history.add(*each)
        return history

    @cached_property
    def _all_waves(self) -> list[Wave]:
        positions = defaultdict(list)
        for at, each in enumerate(self.stream):
            positions[each.food, each.hazard].append(at)
        return [wave for pair, own in positions.items() for wave in self._waves_of(*pair, own)]

    def _waves_of(self, food: str, hazard: str, positions: Sequence[int]) -> Iterator[Wave]:
        for month in dict.fromkeys(self.stream[at].month for at in positions):
            if self._hindsight.is_quiet_before(food, hazard, month):
                own = [at for at in positions if 0 <= self.stream[at].month - month < WAVE_MONTHS]
                if len(own) >= WAVE_SIZE:
                    yield Wave(food, hazard, month, own)


def split_by_time(stream: Sequence[DatedPair]) -> tuple[WarningBacktest, WarningBacktest]:
    """Return five years on which to choose thresholds, and four later years on which to test.

    Each is followed by a year that only decides outcomes. The first holds nothing of the second.
    """
    last = stream[-1].month // 12 if stream else 0
    test = range(last - 4, last)
    earlier = [each for each in stream if each.month // 12 < test.start]
    return WarningBacktest(earlier, range(last - 10, last - 5)), WarningBacktest(stream, test)


def choose_rule(tuning: WarningBacktest) -> WarningRule:
    """Return the best thresholds, chosen for one kind of warning after another."""

    def gain(rule: WarningRule, kind: WarningKind) -> float:
        issued = [each for each in tuning.issue(rule.warnings) if each.warning.kind == kind]
        warnings = tuning.within_years(issued, kind)
        true = list(map(tuning.is_of_wave if kind == "new" else tuning.came_true, warnings))
        hits = sum(tuning.warned(issued) if kind == "new" else true)
        return hits - _COST_OF_FALSE[kind] * true.count(False)

    rule = WarningRule()
    rules = [replace(rule, new_within=months) for months in (1, 2, 3, 6, 12)]
    rule = max([rule, *rules], key=lambda each: gain(each, "new"))
    grid = product((3, 4, 5, 7, 10), (2, 3, 4, 6))
    rules = [replace(rule, rising_count=count, rising_ratio=ratio) for count, ratio in grid]
    rule = max([rule, *rules], key=lambda each: gain(each, "rising"))
    for count in (3, 5, 10, 20):
        rule = replace(rule, spread_count=count)
        spread = tuning.within_years(tuning.issue(rule.warnings), "spread")
        if tuning.yearly_for_a_list(len(spread)) <= _SPREAD_BUDGET:
            break
    return rule
