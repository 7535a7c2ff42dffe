import numpy as np
import pytest

from core.models.common.fitting import TrainingOptions
from core.models.ingredient_embeddings import skip_ingredient
from core.models.ingredient_embeddings.skip_ingredient import context_counts, fit_skip_ingredient


def flat(labels):
    return np.cumsum([0, *map(len, labels)]), np.concatenate(labels).astype(np.int32)


def labels_with_stand_ins():
    """Ingredients 2n and 2n + 1 never meet, but keep the same company."""
    random = np.random.default_rng(0)
    recipes = [random.choice(10, 4, replace=False) for _ in range(25)]
    return flat([2 * recipes[n % 25] + random.integers(2, size=4) for n in range(3000)])


@pytest.mark.parametrize("at_once", [1, 2, 50])
def test_contexts_are_the_other_leading_ingredients(monkeypatch, at_once):
    monkeypatch.setattr(skip_ingredient, "_LABELS_AT_ONCE", at_once)
    counts = context_counts(*flat([[0, 1, 2], [], [2, 0], [3]]), size=4, top_k=2)
    assert counts.toarray().tolist() == [[0, 1, 1, 0], [1, 0, 0, 0], [2, 1, 0, 0], [0, 0, 0, 0]]


@pytest.mark.parametrize("warm_start", [True, False])
@pytest.mark.parametrize("min_count", [None, 100])
def test_an_ingredient_is_nearest_to_its_stand_in(warm_start, min_count):
    vectors = fit_skip_ingredient(
        *labels_with_stand_ins(), 20, TrainingOptions(), min_count=min_count, warm_start=warm_start
    )
    nearest = (vectors @ vectors.T - 2 * np.eye(20)).argmax(axis=1)
    assert nearest.tolist() == [n ^ 1 for n in range(20)]


def test_an_ingredient_without_company_has_no_vector():
    vectors = fit_skip_ingredient(*flat([[0, 1], [1, 2], [3]]), 5, TrainingOptions(), epochs=2)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 1, 0, 0], abs=1e-5)


def test_the_seed_decides_the_vectors():
    first, again, other = (
        fit_skip_ingredient(*labels_with_stand_ins(), 20, TrainingOptions(seed=seed), epochs=2)
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
