from core.models.label.evaluate.replacements import swaps
from core.models.label.lists import IngredientLists


def test_a_swap_is_one_difference_in_one_place():
    rows = [[1, 2, 3, 4], [1, 2, 9, 4], [1, 2, 8, 4], [7, 1, 2, 4], [5, 6], [5, 7], [1, 6, 7, 4]]
    found = [(others.tolist(), old, new) for others, old, new in swaps(IngredientLists.of(rows))]
    assert found == [([1, 2, 4], 3, 9)]
