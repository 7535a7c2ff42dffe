import numpy as np
import pandas as pd

from core.models.meals.catalogue import MIN_ENTRIES, times_eaten


def test_a_food_counts_its_own_entries_its_dishes_and_its_dropped_codes(encoder):
    catalogue = pd.DataFrame({"code": [1, 2, 3], "name": ["Pancakes", "Wheat flour", "Tea, hot"]})
    recipes = pd.DataFrame({"code": [1, 3], "ingredient_code": [2, 9]})
    rows = [("1", "Pancakes")] * 5 + [("7", "Tea, leaf")] * MIN_ENTRIES + [("8", "Rye flour")]
    entries = pd.DataFrame(rows, columns=["food_code", "food_description"])
    vectors = encoder.encode(catalogue["name"].tolist())
    counts = times_eaten(catalogue, vectors, entries, recipes, encoder)
    assert np.array_equal(counts, [5, 5, MIN_ENTRIES])
