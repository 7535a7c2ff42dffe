import numpy as np
import pytest

from core.models.meals.evaluate.meal_substitutes import ranking_scores

ACCEPTED = np.isin(np.arange(12), [1, 11])[None]


def test_measures():
    scores = ranking_scores([np.arange(12)], ACCEPTED)
    second = 1 / np.log2(3)
    expected = [1, (1 / 2 + 2 / 12) / 2, 0, 0.1, second / (1 + second)]
    assert [each.value for each in scores.values()] == pytest.approx(expected)


def test_a_substitute_that_is_not_listed_earns_nothing():
    assert ranking_scores([np.array([1, 0])], ACCEPTED)["MAP"].value == 0.5
