import numpy as np
import pytest

from core.models.common import metrics

SCORES = np.array([[0.4, 0.3, 0.2, 0.1]] * 2)
COUNTS = np.array([[9, 0, 1, 0], [0, 0, 0, 2]])


def test_ranking_measures():
    assert metrics.average_precision(SCORES, COUNTS) == pytest.approx([(1 + 2 / 3) / 2, 1 / 4])
    assert metrics.precision_at_n(SCORES, COUNTS).tolist() == [0.5, 0]
    assert metrics.cross_entropy(SCORES, COUNTS)[1] == pytest.approx(np.log(10))
    assert metrics.top_calibration_error(SCORES, COUNTS).value == pytest.approx(0.05)


def test_the_gap_is_measured_from_the_baseline_to_the_best():
    assert metrics.gap_closed(np.full(3, 0.7), np.full(3, 0.4)).value == pytest.approx(0.5)
    assert metrics.gap_closed(np.full(3, 3.0), np.full(3, 4.0), np.zeros(3)).value == 0.25


def test_the_interval_agrees_with_the_normal_approximation():
    score = metrics.mean_score(np.arange(400) % 2)
    assert (score.low, score.value, score.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.01)
