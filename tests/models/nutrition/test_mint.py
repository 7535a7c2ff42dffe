import numpy as np
import pandas as pd
import pytest

from core.models.common.fitting import TrainingOptions
from core.models.nutrition.evaluate.mint import fit_and_predict
from core.models.nutrition.evaluate.nutrition import r_squared


def test_each_method_tells_two_categories_apart():
    categories = np.arange(256) % 2
    vectors, targets = np.eye(2)[categories], 0.2 + categories[:, None]
    found = fit_and_predict(vectors, targets, categories, np.eye(2), TrainingOptions())
    for predicted in (found.weighted_mean, found.mlp, found.mint):
        assert predicted[:, 0] == pytest.approx([0.2, 1.2], abs=0.15)
    assert ((found.low < found.mint) & (found.mint < found.high)).all()


def test_r_squared():
    actual = pd.Series(np.tile([0.0, 2.0], 20))
    score = r_squared(actual, actual + 0.5, pd.Index(np.arange(40) // 2))
    assert (score.value, score.low, score.high) == pytest.approx((0.75, 0.75, 0.75))
