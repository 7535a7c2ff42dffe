import pytest

from core.analysis.control_plan.ratings import DEFAULTS, likelihood, rating
from core.analysis.food.origins import read_origins
from core.models.hazards.hazard_kinds import KINDS


def test_every_kind_has_a_default():
    assert set(DEFAULTS) == set(KINDS)


@pytest.mark.parametrize(
    ("share", "notifications", "level"),
    [(0.3, 100, 5), (0.29, 100, 4), (0.9, 99, 4), (0.9, 10, 3), (1, 9, 2), (0.02, 3000, 1)],
)
def test_likelihood(share, notifications, level):
    assert likelihood(share, notifications) == level


def test_a_thin_record_is_never_high_by_default():
    worst = max(each.severity * each.detectability for each in DEFAULTS.values())
    assert rating(likelihood(1, 9) * worst) != "high"


@pytest.mark.parametrize(
    ("score", "name"), [(45, "high"), (44, "medium"), (24, "medium"), (23, "low")]
)
def test_rating(score, name):
    assert rating(score) == name


@pytest.mark.parametrize(
    ("cell", "countries", "whole"),
    [
        ("", (), True),
        ("INDIA", ("India",), True),
        ("India / China", ("China", "India"), True),
        ("Bosnia and Herzegovina", ("Bosnia and Herzegovina",), True),
        ("India, Vietnom", ("India",), False),
        ("New Mexico", ("Mexico",), False),
        ("various", (), False),
        ("?", (), False),
    ],
)
def test_origins(cell, countries, whole):
    read = read_origins(cell)
    assert (read.countries, read.whole) == (countries, whole)
