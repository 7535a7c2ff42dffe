import numpy as np
import pytest

from core.models.common.als import count_weights, decide, fit_counts, fit_signs


def two_worlds():
    """Even rows go with even columns, and odd with odd. Two cells in five are hidden."""
    possible = np.add.outer(np.arange(30), np.arange(20)) % 2 == 0
    return possible, np.random.default_rng(0).random(possible.shape) < 0.4


def test_signs_fill_in_hidden_cells():
    possible, hidden = two_worlds()
    signs = np.where(possible, 1, -1) * ~hidden
    scores = fit_signs(signs, rank=2, penalty=0.5, iterations=15, seed=0).scores
    assert ((scores > 0) == possible).all()


def test_counts_rank_hidden_pairs_above_impossible_ones():
    possible, hidden = two_worlds()
    counts = 3 * (possible & ~hidden)
    scores = fit_counts(counts, rank=2, penalty=1, trust=2, iterations=15, seed=0).scores
    assert scores[possible & hidden].min() > scores[~possible].max()


def test_factors_solve_the_weighted_least_squares_problem():
    counts = np.random.default_rng(1).poisson(0.5, (12, 9))
    factors = fit_counts(counts, rank=4, penalty=2, trust=3, iterations=300, seed=0)
    errors = count_weights(counts, 3) * (factors.scores - (counts > 0))
    assert np.abs(factors.rows).max() > 0.1
    assert errors @ factors.columns + 2 * factors.rows == pytest.approx(0, abs=1e-3)
    assert errors.T @ factors.rows + 2 * factors.columns == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("counts", [[[0, 0], [0, 0]], [[4, 0], [0, 0]]])
def test_a_row_or_column_without_counts_scores_zero(counts):
    factors = fit_counts(np.array(counts), rank=3, penalty=1, trust=2, iterations=5, seed=0)
    assert factors.scores.ravel()[1:] == pytest.approx(0, abs=1e-4)


def test_no_guess_within_the_threshold():
    assert decide(np.array([0.9, 0.5, 0.0, -0.5, -0.6]), 0.5).tolist() == [1, 0, 0, 0, -1]
