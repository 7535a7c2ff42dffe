import numpy as np
import pytest

from core.models.common.fitting import TrainingOptions
from core.models.places.evaluate.hierarchy import (
    dense_network,
    from_nearest,
    full_network,
    hierarchy_vectors,
    principal_components,
)
from core.models.places.evaluate.thesis_shelves import paper_row


def test_vectors_sum_to_one_over_the_training_nodes():
    nodes = [{"grain", "wheat"}, {"milk"}, {"grain", "rye"}, {"lead"}, set()]
    assert hierarchy_vectors(nodes, train_size=2).toarray().tolist() == [
        [0.5, 0, 0.5],
        [0, 1, 0],
        [1, 0, 0],
        [0, 0, 0],
        [0, 0, 0],
    ]


@pytest.mark.parametrize(
    ("similarity", "sharpness", "expected"),
    [
        ([0.9, 0.1, 0.4], 0, 6),
        ([0, 0.5, 0], 0, 3),
        ([0, 0, 0], 0, 5),
        ([1, 0.1, 0.5], 2 * np.log(3), 3),
    ],
)
def test_the_mean_of_the_two_nearest(similarity, sharpness, expected):
    values = np.array([[0.0], [3], [12]])
    assert from_nearest(np.array([similarity]), values, 2, sharpness) == pytest.approx(expected)


def test_both_networks_place_an_unseen_substance_by_its_ancestors():
    shelf = np.arange(66) % 3
    nodes = [{"food", f"branch {branch}", f"leaf {n}"} for n, branch in enumerate(shelf)]
    vectors, train_counts = hierarchy_vectors(nodes, 60), np.eye(3, dtype=int)[shelf[:60]]
    for predictions in (
        full_network(vectors, train_counts, TrainingOptions()),
        dense_network(principal_components(vectors, 60, 4), train_counts, TrainingOptions()),
    ):
        assert (predictions[np.arange(60, 66), shelf[60:]] > 0.6).all()


def test_the_paper_s_best_closes_28_percent_of_the_gap():
    row = paper_row("RCNN", 0.617, (0.539, 0.481), (0.168, 0.074))
    assert row.scores["Gap closed"].value == pytest.approx(0.182 / 0.643)
