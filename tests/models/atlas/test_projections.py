import numpy as np

from core.models.atlas.evaluate_projections import nearest_rows, share_kept


def test_a_rotation_keeps_every_neighbour_and_a_shuffle_hardly_any():
    random = np.random.default_rng(0)
    points, rows = random.normal(size=(500, 2)), np.arange(100)
    true = nearest_rows(points, rows, 10)
    assert not (true == rows[:, None]).any()
    assert share_kept(true, nearest_rows(points @ [[0, 3], [-3, 0]], rows, 10)).min() == 1
    assert share_kept(true, nearest_rows(random.permutation(points), rows, 10)).mean() < 0.05
