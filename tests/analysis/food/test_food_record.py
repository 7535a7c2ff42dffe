import numpy as np
import pytest

from core.analysis.food.record import rising_pairs, rising_periods

STEADY = [(9, 9, year, 2000) for year in range(2015, 2025)]


def reports(rows):
    return dict(zip(("food", "substance", "year", "count"), np.array(rows).T, strict=True))


def by_year(substance, *counts):
    years = range(2025 - len(counts), 2025)
    return [(0, substance, year, n) for year, n in zip(years, counts, strict=True) if n]


@pytest.mark.parametrize(
    ("rows", "rising"),
    [
        (by_year(0, 1, 0, 1, 15, 20), True),
        (by_year(0, 20, 20, 20, 20, 20), False),
        (by_year(0, 0, 0, 0, 1, 2), False),  # too few
        (by_year(0, 500, 500, 500, 700, 700), False),  # certain, but slight
        (by_year(0, 0, 0, 0, 0, 0, 30, 30, 30, 30, 30), False),  # a new source in 2020
        (by_year(0, 5, 5, 5, 25, 25) + [(8, 8, y, 8000) for y in (2023, 2024)], False),  # volume
    ],
)
def test_rising(rows, rising):
    assert ((0, 0) in rising_pairs(reports(STEADY + rows))) == rising


def test_a_rise_must_stand_out_among_many_pairs():
    slight = by_year(0, 0, 0, 0, 3, 4)
    others = [(food, 1, year, 1) for food in range(10, 300) for year in range(2020, 2025)]
    assert rising_pairs(reports(STEADY + slight)) == {(0, 0)}
    assert rising_pairs(reports(STEADY + slight + others)) == set()


def test_a_few_imported_incidents_do_not_move_the_periods():
    assert rising_periods(reports([*STEADY, (0, 0, 2027, 3)])) == (2020, 2023)
