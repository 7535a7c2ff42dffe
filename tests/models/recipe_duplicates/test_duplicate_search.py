import itertools

import numpy as np
import pytest

from core.models.common.fitting import TrainingOptions
from core.models.common.network import Layer, Network
from core.models.recipe_duplicates.features import AUTHOR, PHOTO
from core.models.recipe_duplicates.model import DuplicateModel, duplicate_probability
from core.models.recipe_duplicates.scdv import Scdv
from core.models.recipe_duplicates.search import CandidatePairs, find_groups
from core.models.recipe_duplicates.train_networks import fit_perceptron


def groups_of(count, pairs, score):
    first, second = np.array(pairs).T
    return list(find_groups(count, CandidatePairs(first, second, np.ones(len(first))), score))


def test_a_chain_of_small_changes_is_not_one_group():
    groups = groups_of(30, [*itertools.pairwise(range(30))], lambda a, b: abs(a - b) <= 2)
    assert [sorted(group) for group in groups] == [[at, at + 1, at + 2] for at in range(0, 30, 3)]


def test_many_copies_in_the_middle_do_not_join_the_two_ends():
    place = [0] * 20 + [-1, 1]
    pairs = [*itertools.pairwise(range(20)), (19, 20), (19, 21)]
    (group,) = groups_of(22, pairs, lambda a, b: 1 - 0.4 * abs(place[a] - place[b]))
    assert len(group) == 21


@pytest.mark.parametrize(("score", "sizes"), [(1.0, [200]), (0.0, [])])
def test_pairs_scored_are_linear_even_if_all_are_candidates(score, sizes):
    asked = []
    pairs = list(itertools.combinations(range(200), 2))
    groups = groups_of(200, pairs, lambda *pair: asked.append(pair) or score)
    assert [len(group) for group in groups] == sizes
    assert len(asked) <= 7 * 200


def test_scdv_tells_clusters_apart_and_zeroes_small_values():
    vectors = np.array([[1, 0.001], [1, 0.001], [-1, 0]])
    scdv = Scdv(vectors, np.array([[1.0, 0], [0, 1], [0, 1]]), np.array([3.0, 4, 1]))
    assert scdv.embed(np.array([0, 1])) == pytest.approx([0.6, 0, 0.8, 0])
    assert not scdv.embed(np.array([], dtype=int)).any()


@pytest.mark.parametrize(("bias", "expected"), [(-3, 0.047), (-0.5, 1)])
def test_photo_and_author_count_only_where_the_words_leave_doubt(bias, expected):
    hidden = np.zeros((4, 1))
    hidden[[PHOTO, AUTHOR]] = 10
    model = DuplicateModel(None, Network((Layer(hidden), Layer(np.ones((1, 1)), np.array([bias])))))
    assert model.score(np.ones(4)) == pytest.approx(expected, abs=0.001)


def test_an_ablated_network_learns_from_its_own_columns_only():
    features = np.random.default_rng(0).normal(size=(600, 3)).astype(np.float32)
    wanted = features[:, 1] > 0
    for columns, low, high in (((1,), 0.95, 1), ((0, 2), 0.4, 0.65)):
        network = fit_perceptron(features, wanted, TrainingOptions(), columns)
        assert low <= ((duplicate_probability(network, features) > 0.5) == wanted).mean() <= high
