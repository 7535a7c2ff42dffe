"""Run the warning rule over a past episode of the shipped counts, as an example."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.analysis.alerts.evidence import family_with_id
from core.models.alerts.model import AlertModel
from core.models.alerts.rule import HazardWarning, NotificationHistory, first_day, month_of
from core.models.checkpoints import Checkpoints
from core.vocabulary.foods import FOOD_BY_ID, Food
from core.wording import counted

EXAMPLE_HAZARD = "ethylene oxide"
EXAMPLE_START = datetime.date(2020, 9, 1)
EXAMPLE_MONTHS = 16


@dataclass(frozen=True, slots=True)
class ReplayedFood:
    food: Food
    warning: HazardWarning | None  # its first
    monthly: Mapping[datetime.date, int]  # notifications, by the first day of their month

    @property
    def total(self) -> int:
        return sum(self.monthly.values())

    @property
    def after_warning(self) -> int:
        """The notifications in the months after that of the warning."""
        warned = first_day(self.warning.last) if self.warning else datetime.date.max
        return sum(count for month, count in self.monthly.items() if month > warned)


def replay_warnings(
    models: Checkpoints,
    hazard: str = EXAMPLE_HAZARD,
    start: datetime.date = EXAMPLE_START,
    months: int = EXAMPLE_MONTHS,
) -> Sequence[ReplayedFood]:
    """Return every food that was notified or warned of in the period, the most notified first.

    The rule is asked at the end of each month, and sees no later one.
    """
    model = models.model(AlertModel.load)
    family = family_with_id(hazard, hazard, models.substances).id
    period = range(month_of(start), month_of(start) + months)
    history, counts = NotificationHistory(), Counter[tuple[int, str]]()
    for row in model.rows():
        if row.hazard == family:
            history.add(row.food, family, row.month, row.notifications)
            counts[row.month, row.food] += row.notifications
    first: dict[str, HazardWarning] = {}
    monthly: dict[str, dict[datetime.date, int]] = {}
    for (month, food), count in sorted(counts.items()):
        if month in period:
            monthly.setdefault(food, {})[first_day(month)] = count
            for warning in model.rule.warnings(history, food, family, month):
                first.setdefault(warning.food, warning)
    foods = (
        ReplayedFood(FOOD_BY_ID[food], first.get(food), monthly.get(food, {}))
        for food in {*monthly, *first} & FOOD_BY_ID.keys()
    )
    return sorted(foods, key=lambda each: (-each.total, each.food.name))


def replay_summary(foods: Sequence[ReplayedFood]) -> str:
    """Say when the first warning came, and what the warnings missed and got wrong."""
    warned = [(each, each.warning) for each in foods if each.warning]
    if not warned:
        return "These checkpoints' counts raise no warning for this episode."
    first, warning = min(warned, key=lambda pair: pair[1].last)
    notified = [each for each in foods if each.total]
    return (
        f"The first warning comes in {first_day(warning.last):%B %Y}, for {first.food.name}, with "
        f"{counted(warning.notifications, 'notification')}. Another {first.after_warning:,} follow "
        f"in that food. Of {counted(len(notified), 'food')} notified in this period, "
        f"{sum(bool(each.warning) for each in notified):,} get a warning, and "
        f"{sum(each.after_warning for each in foods):,} of the "
        f"{counted(sum(each.total for each in foods), 'notification')} come in a month after "
        f"their food's warning. Foods warned of spread and then not notified: "
        f"{len(foods) - len(notified):,}."
    )
