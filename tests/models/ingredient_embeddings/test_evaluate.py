import numpy as np
import pandas as pd
import pytest

from core.models.common.peers import as_sentences, gensim_vectors
from core.models.ingredient_embeddings.evaluate import (
    NeighbourAnnotations,
    neighbour_ranks,
    only_listing,
)

ANGLES = np.radians([0, 10, 30, 70, 150])
VECTORS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]) * [[1], [5], [1], [0.1], [1]]
NAMES = pd.DataFrame(
    {
        "name": ["salt", "sugar", "table salt", "honey", "milk", "pepper"],
        "substance": [7, 3, 7, 9, 1, 4],
        "kind": ["seasoning", "sweet", "other", "sweet", None, "seasoning"],
    }
)
NEIGHBOURS = pd.DataFrame(
    [
        ("salt", "table salt"),
        ("table salt", "pepper"),
        ("salt", "pepper"),
        ("sugar", "honey"),
        ("sugar", "milk"),
        ("milk", "a name outside the pool"),
    ],
    columns=["ingredient", "neighbour"],
)


def test_ranks_go_by_cosine_with_oneself_last():
    assert neighbour_ranks(VECTORS, np.array([0, 2])).tolist() == [[5, 1, 2, 3, 4], [2, 1, 5, 3, 4]]


def test_merged_names_are_one_member_and_not_their_own_neighbour():
    marked = NeighbourAnnotations.among(NAMES, "substance", NEIGHBOURS)
    assert np.argwhere(marked.neighbours).tolist() == [[0, 4], [1, 2], [1, 3]]
    assert marked.kinds.tolist() == [0, 1, 1, -1, 0]


def test_the_four_scores():
    # Salt has pepper 4th. Sugar has honey 2nd and milk 3rd. Honey has sugar 1st; pepper, salt 4th.
    row = NeighbourAnnotations.among(NAMES, "substance", NEIGHBOURS).row("test", "ours", VECTORS)
    assert [score.value for score in row.scores.values()] == pytest.approx(
        [1 / 2, (4 + 2) / 2, (4 + 2.5) / 2, (4 + 2 + 1 + 4) / 4]
    )


def test_labels_keep_their_order_within_a_pool():
    labels = only_listing(np.array([0, 3, 4, 6]), np.array([5, 1, 2, 1, 2, 5]), np.array([2, 5]))
    assert as_sentences(*labels) == [["5", "2"], [], ["2", "5"]]


def test_gensim_s_vectors_land_at_their_ingredients_positions():
    random = np.random.default_rng(0)
    labels = [2 * random.choice(20, 6, replace=False) + n % 2 for n in range(4000)]
    sentences = as_sentences(np.arange(4001) * 6, np.concatenate(labels))
    vectors = gensim_vectors(sentences, 41, seed=0)
    assert ((vectors[:40] @ vectors[0] > 0) == (np.arange(40) % 2 == 0)).all()
    assert not vectors[40].any()
