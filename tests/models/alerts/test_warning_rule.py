import random

from core.models.alerts.backtest import DatedPair, WarningBacktest, split_by_time
from core.models.alerts.evaluate import any_new_pair
from core.models.alerts.rule import NotificationHistory, WarningRule

RULE = WarningRule(new_within=3, rising_count=5, rising_ratio=3, spread_count=5)
NOW = 12 * 2020 + 5


def kinds(months_ago, complete_to=None, food="cumin"):
    history = NotificationHistory(complete_to)
    for ago in months_ago:
        history.add(food, "x", NOW - ago)
    return {(each.kind, each.food) for each in RULE.warnings(history, food, "x", NOW)}


def test_a_new_hazard_needs_two_close_notifications_after_a_quiet_period():
    assert kinds([2, 0]) == kinds([39, 2, 0]) == {("new", "cumin")}
    assert kinds([0]) == kinds([3, 0]) == kinds([38, 2, 0]) == set()


def test_a_rise_is_measured_against_the_usual_rate():
    monthly = list(range(60))
    assert kinds(monthly + [0] * 5) == set()
    assert kinds(monthly + [0] * 6) == {("rising", "cumin")}


def test_months_that_were_never_read_are_not_taken_for_quiet_ones():
    after_a_gap = [*range(48, 100), *[0] * 6]
    assert kinds(after_a_gap) == {("new", "cumin")}
    assert kinds(after_a_gap, complete_to=NOW - 48) == set()


def test_spread_reaches_related_foods_only():
    warned = {food for kind, food in kinds([0] * 5, food="sesame") if kind == "spread"}
    assert warned == {"tahini", "sesame-oil"}


def test_later_months_change_no_warning():
    draw = random.Random(0)
    for _ in range(200):
        past = [draw.choice([0, 1, 2, draw.randrange(60)]) for _ in range(draw.randrange(9))]
        future = [-draw.randrange(1, 9) for _ in range(5)]
        assert kinds([0, *past]) == kinds([0, *past, *future])


def test_the_backtest_counts_waves_and_false_warnings():
    stream = [DatedPair("cumin", "fast", NOW)] * 10
    stream += [DatedPair("rice", "slow", NOW), *[DatedPair("rice", "slow", NOW + 5)] * 9]
    stream += [*[DatedPair("tuna", "brief", NOW + 5)] * 3, DatedPair("egg", "once", NOW + 6)]
    test = WarningBacktest(stream, range(2020, 2021))
    assert [wave.hazard for wave in test.waves] == ["fast", "slow"]
    for warner, warned, false in (
        (RULE.warnings, [True, False], ["brief"]),  # the third of "slow" comes too late
        (any_new_pair, [True, True], ["brief", "once"]),
    ):
        issued = test.issue(warner)
        assert test.warned(issued) == warned
        assert [
            x.hazard for x in test.within_years(issued, "new") if not test.is_of_wave(x)
        ] == false


def test_thresholds_are_chosen_without_the_test_years():
    tuning, test = split_by_time([DatedPair("cumin", "x", 12 * year) for year in range(2000, 2025)])
    assert (tuning.years, test.years) == (range(2014, 2019), range(2020, 2024))
    assert tuning.stream[-1].month // 12 == 2019
