import math

import numpy as np
import pytest

from core.models.meals.meal_contexts import (
    context_vectors,
    incidence,
    neighbour_weights,
    pair_counts,
    ppmi,
    svd_rows,
)
from core.models.meals.salient_features import salient_features

MEALS = [["a", "x"]] * 2 + [["b", "x", "x"], ["c", "y"], ["alone"]]
MATRIX = ppmi(pair_counts(incidence(MEALS, ["a", "b", "c", "x", "y", "alone"])))


def test_equation_1():
    # There are 8 ordered pairs; a is in 2 and x in 3.
    assert MATRIX[0, 3] == pytest.approx(math.log(2 * 8 / (2 * 3)) * math.sqrt(3))
    assert MATRIX[0, 1] == MATRIX[0, 0] == 0


@pytest.mark.parametrize("rank", [2, 6])
def test_svd_rows_have_the_dot_products_of_the_truncated_matrix(rank):
    left, values, right = np.linalg.svd(MATRIX.toarray())
    truncated = left[:, :rank] * values[:rank] @ right[:rank]
    rows = svd_rows(MATRIX, rank)
    assert rows @ rows.T == pytest.approx(truncated @ truncated.T, abs=1e-4)


def test_same_company_means_same_context():
    vectors = context_vectors(svd_rows(MATRIX))
    assert vectors[[1, 2]] @ vectors[0] == pytest.approx([1, 0], abs=1e-3)
    assert not vectors[5].any()


def test_a_preparation_alone_makes_no_donor():
    eaten = [salient_features(name) for name in ("fried cod", "cod and peas", "fried egg")]
    wanted = [salient_features(name) for name in ("cod, fried", "fried okra")]
    cod, okra = neighbour_weights(wanted, eaten, np.ones(3))
    assert cod[0] > 0.9 > cod[1] > cod[2] == 0
    assert not okra.any()
