import numpy as np

from core.models.label.evaluate.baselines import nearest_labels, neighbour_votes
from core.models.label.lists import IngredientLists


def test_the_closest_label_outvotes_several_that_share_only_a_common_ingredient():
    known = IngredientLists.of([[0, 1, 2], [0, 3], [0, 4], [0, 5], [6]])
    neighbours, cosines = nearest_labels(known, IngredientLists.of([[0, 1, 2], [6, 0]]), 7)
    assert neighbours[:, 0].tolist() == [0, 4]
    assert np.isclose(cosines[0, 0], 1)
    votes = neighbour_votes(neighbours, cosines, np.array([2, 1, 1, 1, 0]))
    assert votes.argmax(axis=1).tolist() == [2, 0]
