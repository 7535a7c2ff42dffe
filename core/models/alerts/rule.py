"""The warning rule. The product and the back-test both run this code.

It reads counts of RASFF notifications by food, hazard and calendar month. A month is a number:
12 * year + month - 1.
"""

import datetime
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from core.vocabulary.foods import FOODS, broader_ids

QUIET_MONTHS = 36  # a hazard is new to a food after this long without a notification
NEW_MONTHS = 12  # and stays new for this long
RECENT_MONTHS = 3
BASELINE_MONTHS = 24

WarningKind = Literal["new", "rising", "spread"]


def month_of(day: datetime.date) -> int:
    return 12 * day.year + day.month - 1


def first_day(month: int) -> datetime.date:
    return datetime.date(month // 12, month % 12 + 1, 1)


@cache
def related_foods(food: str) -> tuple[str, ...]:
    """Return the ids of a food's raw commodity, parents, products and sorts, and of its siblings.

    Sesame oil is thus related to sesame, tahini, vegetable oil and olive oil.
    """
    lineage = {food, *broader_ids(food)}
    return tuple(
        other.id
        for other in FOODS
        if other.id != food and not lineage.isdisjoint((other.id, *broader_ids(other.id)))
    )


class NotificationHistory:
    """The month of every notification so far, by food and hazard.

    `complete_to` is the last month whose notifications are all known. A later month is no part of
    a baseline, since months that nobody has read would make any import look like a rise.
    """

    def __init__(self, complete_to: int | None = None) -> None:
        self.complete_to = complete_to
        self._months: defaultdict[tuple[str, str], list[int]] = defaultdict(list)

    def add(self, food: str, hazard: str, month: int, count: int = 1) -> None:
        for _ in range(count):
            insort(self._months[food, hazard], month)

    def count(self, food: str, hazard: str, first: int, last: int) -> int:
        """Return the number of notifications from the month `first` to `last`, both included."""
        months = self._months.get((food, hazard), ())
        return bisect_right(months, last) - bisect_left(months, first)

    def is_quiet_before(self, food: str, hazard: str, month: int) -> bool:
        """Whether the `QUIET_MONTHS` known months before this one hold no notification."""
        return not self.count(food, hazard, self._known_before(month) - QUIET_MONTHS + 1, month - 1)

    def is_new(self, food: str, hazard: str, month: int) -> bool:
        """Whether a quiet period ended with a notification in the last `NEW_MONTHS`."""
        months = self._months.get((food, hazard), ())
        at = bisect_left(months, month - NEW_MONTHS + 1)
        return at < bisect_right(months, month) and self.is_quiet_before(food, hazard, months[at])

    def expected(self, food: str, hazard: str, month: int) -> float:
        """Return the usual count for the `RECENT_MONTHS` up to `month`, from the months before."""
        last = self._known_before(month - RECENT_MONTHS + 1)
        earlier = self.count(food, hazard, last - BASELINE_MONTHS + 1, last)
        return earlier * RECENT_MONTHS / BASELINE_MONTHS

    def _known_before(self, month: int) -> int:
        return month - 1 if self.complete_to is None else min(month - 1, self.complete_to)


class HazardWarning(NamedTuple):
    """A warning about `food`, which rests on notifications of the hazard in `source`."""

    kind: WarningKind
    food: str
    hazard: str
    source: str  # the food itself, unless the kind is "spread"
    first: int  # the months of those notifications
    last: int
    notifications: int
    expected: float  # the usual count for `RECENT_MONTHS`


@dataclass(frozen=True, slots=True)
class WarningRule:
    """The thresholds. Training chooses them: see `core.models.alerts.backtest`."""

    new_within: int = 3  # months in which a hazard that is new to a food is notified twice
    rising_count: int = 5  # notifications in `RECENT_MONTHS`
    rising_ratio: int = 3  # times the usual count
    spread_count: int = 5  # notifications in `RECENT_MONTHS`, new or rising, in a related food

    def warnings(
        self, history: NotificationHistory, food: str, hazard: str, month: int
    ) -> Iterator[HazardWarning]:
        """Yield what a notification of `hazard` in `food` warns of, once `history` holds it.

        Months after `month` are not read.
        """
        start = month - RECENT_MONTHS + 1
        recent, usual = (
            history.count(food, hazard, start, month),
            history.expected(food, hazard, month),
        )
        if history.is_new(food, hazard, month):
            first = month - self.new_within + 1
            if (count := history.count(food, hazard, first, month)) >= 2:
                yield HazardWarning("new", food, hazard, food, first, month, count, 0)
        elif recent >= max(self.rising_count, self.rising_ratio * usual):
            yield HazardWarning("rising", food, hazard, food, start, month, recent, usual)
        else:
            return
        if recent >= self.spread_count:
            for other in related_foods(food):
                if history.is_quiet_before(other, hazard, month + 1):
                    yield HazardWarning("spread", other, hazard, food, start, month, recent, usual)
