import numpy as np
import pytest

from core.models.meals.evaluate.meal_substitutes import ranking_scores


def test_measures():
    accepted = np.isin(np.arange(12), [1, 11])[None]
    scores = ranking_scores(-np.arange(12.0)[None], accepted)
    second = 1 / np.log2(3)
    expected = [(1 / 2 + 2 / 12) / 2, 1, 0, 0.1, second / (1 + second)]
    assert [each.value for each in scores.values()] == pytest.approx(expected)
