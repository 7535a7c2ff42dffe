import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.sources.nutrients.density import NUTRIENTS, rrr, rrr_macro

DAY = {
    "protein_g": 50, "fiber_g": 28, "vitamin_a_ug": 900, "vitamin_c_mg": 90, "calcium_mg": 1300,
    "iron_mg": 18, "energy_kcal": 2000, "sugars_g": 50, "cholesterol_mg": 300,
    "saturated_fat_g": 20, "sodium_mg": 2300,
}  # fmt: skip


def amounts(**given):
    return np.array([given.get(name, 0) for name in NUTRIENTS], dtype=float)


@pytest.mark.parametrize(
    ("food", "full", "macro"),
    [
        (DAY, 6 / 5, 2 / 5),
        ({"protein_g": 25, "energy_kcal": 500}, 2, 2),
        ({"fiber_g": 7, "vitamin_c_mg": 45, "sugars_g": 25}, 1.5, 0.5),
        ({"sugars_g": 10, "energy_kcal": 40}, 0, 0),
        (DAY | {"iron_mg": np.nan}, np.nan, 2 / 5),
        (DAY | {"sodium_mg": np.nan}, np.nan, np.nan),
        ({"calcium_mg": 3}, np.nan, np.nan),
    ],
)
def test_scores(food, full, macro):
    assert rrr(amounts(**food)) == pytest.approx(full, nan_ok=True)
    assert rrr_macro(amounts(**food)) == pytest.approx(macro, nan_ok=True)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.floats(0.1, 1000), min_size=11, max_size=11), st.floats(0.01, 100))
def test_the_portion_does_not_matter(values, portion):
    both = np.array([values, np.multiply(values, portion)])
    assert rrr(both)[0] == pytest.approx(rrr(both)[1])
    assert rrr_macro(both)[0] == pytest.approx(rrr_macro(both)[1])
