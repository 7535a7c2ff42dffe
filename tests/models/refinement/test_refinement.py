import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.arrays import shares, softmax
from core.models.refinement.chosen_samples import effective_counts, effective_finds
from core.models.refinement.diagonal import diagonal_updates, naive_updates
from core.models.refinement.forecast import Shrinkage
from core.models.refinement.model import Mixture

# Two kinds of substance: one is found in places 0 and 1, and the other in 2 and 3.
PROFILES = np.array([[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]])
EVEN = np.full(4, 0.25)
MIXTURE = Mixture.around(EVEN, PROFILES, np.ones(2))
NONE, FIRST = np.zeros(4), np.eye(4)[0]


def random_mixture(seed):
    random = np.random.default_rng(seed)
    prediction = random.dirichlet(np.ones(6))
    profiles = random.dirichlet(np.full(6, 0.3), size=9)
    return prediction, Mixture.around(prediction, profiles, random.random(9) + 0.1)


def test_a_find_raises_its_place_and_the_related_one():
    after = MIXTURE.posterior(FIRST, NONE)
    assert after[0] > after[1] > 0.25 > after[2]


def test_an_absence_lowers_its_place_and_the_related_one():
    after = MIXTURE.posterior(NONE, FIRST)
    assert after[0] < after[1] < 0.25 < after[2]


def test_enough_finds_overrule_any_prior():
    sure = Mixture.around(np.array([1e-6, 0.5, 0.25, 0.25]), PROFILES, np.ones(2))
    assert sure.posterior(1000 * FIRST, NONE)[0] > 0.95


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.lists(st.integers(0, 5), min_size=1, max_size=30))
def test_the_stream_agrees_with_the_counts_so_order_cannot_matter(seed, sequence):
    prediction, mixture = random_mixture(seed)
    stream = mixture.along(np.array([*sequence, 0]))
    assert stream[0] == pytest.approx(prediction)
    from_counts = mixture.posterior(np.bincount(sequence, minlength=6), np.zeros(6))
    assert stream[-1] == pytest.approx(from_counts, abs=1e-4)
    counts = np.bincount(sequence, minlength=6).astype(float)
    by_rate = mixture.along(np.array([*sequence, 0]), lambda each: effective_finds(each, each))
    expected = mixture.posterior(*effective_counts(counts, 0 * counts, 0 * counts))
    assert by_rate[-1] == pytest.approx(expected, abs=1e-4)


@settings(derandomize=True, deadline=None)
@given(
    st.integers(0, 1000), st.integers(0, 5), st.lists(st.integers(0, 9), min_size=12, max_size=12)
)
def test_a_result_always_moves_its_place_the_right_way(seed, place, counts):
    _, mixture = random_mixture(seed)
    (present, absent), one = np.reshape(counts, (2, 6)), np.eye(6)[place]
    before = mixture.posterior(present, absent)
    assert before.sum() == pytest.approx(1)
    assert mixture.posterior(present + one, absent)[place] > before[place]
    assert mixture.posterior(present, absent + one)[place] < before[place]


@pytest.mark.parametrize("window", [1, 10, None])
def test_the_thesis_update_starts_at_the_prediction_and_learns(window):
    random = np.random.default_rng(0)
    substance, places = random.normal(size=(1, 8)), random.normal(size=(5, 8))
    start = softmax(substance @ places.T)
    unlikely = start.argmin()
    stream = diagonal_updates(start, substance, places, np.full((1, 40), unlikely), window)[0]
    assert stream[0] == pytest.approx(start[0], abs=1e-6)
    assert stream[-1, unlikely] > 10 * start[0, unlikely]


def test_the_naive_update_multiplies_by_alpha():
    stream = naive_updates(EVEN[None], np.array([[0, 0, 1]]), alpha=1)[0]
    assert stream == pytest.approx(shares(np.array([[1, 1, 1, 1], [2, 1, 1, 1], [4, 1, 1, 1]])))


@pytest.mark.parametrize(("count", "first"), [(0, 0.25), (10, 0.55), (10**9, 0.85)])
def test_shrinkage_trusts_records_as_they_grow_but_keeps_its_floor(count, first):
    assert Shrinkage(strength=10, floor=0.2).apply(EVEN, count * FIRST)[0] == pytest.approx(first)
