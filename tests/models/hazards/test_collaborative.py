import numpy as np
import pytest

from core.models.common.als import fit_counts
from core.models.common.peers import implicit_factors
from core.models.hazards.evaluate.collaborative import (
    Fold,
    choose_threshold,
    make_folds,
    outranked,
    repeated_pairs,
)

COUNTS = np.random.default_rng(0).poisson(0.2, (30, 20))


def test_a_tie_counts_half():
    assert outranked(np.array([0, 2, 5]), np.array([3, 1, 2, 2])).tolist() == [0, 0.5, 1]


def test_auc_over_all_pairs_and_within_a_hazard():
    test = np.array([[1, 0, 0], [0, 1, -1]])
    scores = np.array([[9.0, 8, 7], [3, 2, 1]])
    fold = Fold(0 * test, 0 * test, test, 0 * test, test <= 0)
    assert fold.auc(scores, test).tolist() == [1, 0.25]
    assert fold.auc_by_hazard(scores, test).tolist() == [1, 0.5]


def test_every_pair_is_tested_once_and_never_taught_then():
    folds = make_folds(COUNTS, seed=0)
    assert np.array_equal(sum(fold.test > 0 for fold in folds), COUNTS > 0)
    for fold in folds:
        assert (abs(fold.train) + abs(fold.validation) + abs(fold.test)).max() == 1
        assert not fold.counts[(fold.test != 0) | (fold.validation != 0)].any()
        assert not COUNTS[fold.test < 0].any()
        assert fold.test.sum() == 0


def test_the_threshold_leaves_out_doubtful_scores():
    scores = np.array([0.1, -0.2, 0.3, 0.7, -0.8, 0.9])
    assert 0.3 <= choose_threshold(scores, np.array([-1, 1, -1, 1, -1, 1])) < 0.7


def test_hazards_and_foods_of_one_pair_are_dropped():
    reported = np.array([[1, 2, 0], [3, 4, 5], [9, 0, 0]])
    assert repeated_pairs(reported).tolist() == [[1, 2], [3, 4]]


def test_our_als_agrees_with_the_implicit_library():
    ours, theirs = (
        fit(COUNTS, rank=12, penalty=8, trust=4, iterations=200, seed=0).scores
        for fit in (fit_counts, implicit_factors)
    )
    assert ours.max() > 0.5
    assert ours == pytest.approx(theirs, abs=0.02)
