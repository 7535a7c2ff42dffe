"""The back-test of the warnings, beside simple rules on the same notifications."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.models.alerts.backtest import (
    LIST_SIZE,
    WAVE_MONTHS,
    WAVE_SIZE,
    Issued,
    WarningBacktest,
    choose_rule,
    split_by_time,
)
from core.models.alerts.rule import (
    NEW_MONTHS,
    QUIET_MONTHS,
    RECENT_MONTHS,
    HazardWarning,
    NotificationHistory,
    WarningKind,
    first_day,
    related_foods,
)
from core.models.alerts.train import notifications, stream_of
from core.models.common.metrics import mean_score
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOOD_BY_ID


def run(context: TrainingContext) -> Result:
    tuning, test = split_by_time(stream_of(notifications(context)))
    rule = choose_rule(tuning)
    ours = test.issue(rule.warnings)
    own_food = [each for each in ours if each.warning.kind == "new"]
    slower = test.issue(replace(rule, new_within=NEW_MONTHS).warnings)
    years = f"{test.years[0]} to {test.years[-1]}"
    waves = ResultTable(
        "Waves of a hazard that is new to a food",
        [
            _wave_row("Any new pair", "baseline", test.issue(any_new_pair), test),
            _wave_row(
                "A new pair twice in a year",
                "baseline",
                [each for each in slower if each.warning.kind == "new"],
                test,
            ),
            _wave_row("Warnings of a new hazard alone", "variant", own_food, test),
            _wave_row("Warnings of a new hazard and of spread", "ours", ours, test),
        ],
        f"{len(test.waves)} waves began in {years}. They share "
        f"{len({wave.hazard for wave in test.waves})} hazards, and so are less independent than "
        f"the intervals assume. A wave is {WAVE_SIZE} or more notifications "
        f"within {WAVE_MONTHS} months, after {QUIET_MONTHS} months with none. A warning is false "
        "if no wave follows, and counts once a year. Notifications arrive one at a time, as with "
        f"a daily update. The thresholds were chosen on {tuning.years[0]} to {tuning.years[-1]}: "
        f"a new pair twice in {rule.new_within} calendar months, and spread from "
        f"{rule.spread_count} notifications in {RECENT_MONTHS} months. Any new pair warns of every "
        "wave by definition.",
    )
    rising = ResultTable(
        "Hazards that are rising",
        [
            _outcome_row("Twice the three months before", "baseline", test.issue(doubled), test),
            _outcome_row("Warnings of a rise", "ours", ours, test),
        ],
        f"Warnings of {years}. The rule asks for {rule.rising_count} notifications in "
        f"{RECENT_MONTHS} months, and {rule.rising_ratio} times the rate of the two years before. "
        "A warning came true if the next six months had twice that rate, and at least three.",
    )
    related = test.issue(any_new_pair_in_a_related_food)
    spread = ResultTable(
        "Spread from a related food",
        [
            _outcome_row("Any new pair in a related food", "baseline", related, test, "spread"),
            _outcome_row("Warnings of spread", "ours", ours, test, "spread"),
        ],
        f"Warnings of {years}. One came true if the hazard was notified in the food within a year.",
    )
    return Result(
        "Early warnings",
        "Would the alerts have warned of a wave of notifications while it was still small, and "
        "how often would they have warned in vain? The notifications are replayed in the order of "
        "their dates, and each rule sees only the past.",
        [waves, rising, spread],
        misses=_missed_waves(ours, test, context),
    )


def any_new_pair(
    history: NotificationHistory, food: str, hazard: str, month: int
) -> Iterator[HazardWarning]:
    if history.is_quiet_before(food, hazard, month):
        yield HazardWarning("new", food, hazard, food, month, month, 1, 0)


def any_new_pair_in_a_related_food(
    history: NotificationHistory, food: str, hazard: str, month: int
) -> Iterator[HazardWarning]:
    for warning in any_new_pair(history, food, hazard, month):
        for other in related_foods(food):
            if history.is_quiet_before(other, hazard, month + 1):
                yield warning._replace(kind="spread", food=other)


def doubled(
    history: NotificationHistory, food: str, hazard: str, month: int
) -> Iterator[HazardWarning]:
    first = month - RECENT_MONTHS + 1
    recent = history.count(food, hazard, first, month)
    before = history.count(food, hazard, first - RECENT_MONTHS, first - 1)
    if recent >= max(3, 2 * before) and not history.is_new(food, hazard, month):
        usual = history.expected(food, hazard, month)
        yield HazardWarning("rising", food, hazard, food, first, month, recent, usual)


def _wave_row(name: str, role: Role, issued: list[Issued], test: WarningBacktest) -> ResultRow:
    issued = [each for each in issued if each.warning.kind != "rising"]
    false = [x for x in test.within_years(issued, "new", "spread") if not test.is_of_wave(x)]
    warned, busiest = test.warned(issued), test.most_notified()
    scores = {
        "Share of waves warned of by the second notification": _share(warned),
        "Waves warned of by the second": Score(sum(warned)),
        "By the first": Score(sum(test.warned(issued, by=1))),
        f"False warnings a year, {LIST_SIZE} foods at random": Score(
            test.yearly_for_a_list(len(false))
        ),
        f"False warnings a year, the {LIST_SIZE} most notified foods": Score(
            sum(each.food in busiest for each in false) / len(test.years)
        ),
    }
    return ResultRow(name, role, scores)


def _outcome_row(
    name: str, role: Role, issued: list[Issued], test: WarningBacktest, kind: WarningKind = "rising"
) -> ResultRow:
    true = list(map(test.came_true, test.within_years(issued, kind)))
    scores = {
        "Share that came true": _share(true),
        "Warnings that came true": Score(sum(true)),
        f"False warnings a year, {LIST_SIZE} foods at random": Score(
            test.yearly_for_a_list(true.count(False))
        ),
    }
    return ResultRow(name, role, scores)


def _share(outcomes: list[bool]) -> Score:
    return mean_score(np.array(outcomes)) if outcomes else Score(0)


def _missed_waves(
    issued: list[Issued], test: WarningBacktest, context: TrainingContext
) -> tuple[Miss, ...]:
    names = {each.id: each.name for each in context.substances}
    missed = [wave for wave, hit in zip(test.waves, test.warned(issued), strict=True) if not hit]
    return tuple(
        Miss(
            f"{names[wave.hazard]} in {FOOD_BY_ID[wave.food].name}",
            "no warning by the second notification",
            f"{len(wave.positions)} notifications from {first_day(wave.month):%B %Y}",
        )
        for wave in sorted(missed, key=lambda wave: -len(wave.positions))[:10]
    )
