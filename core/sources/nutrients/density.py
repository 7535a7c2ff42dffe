"""Nutrient density: the ratio of recommended to restricted nutrients (MINT, Eq. 1 and 2, Table I).

The paper's prose divides two averages, and its equations two sums. This follows the equations, so
RRR here is 6/5 of the ratio of averages. Neither score depends on the size of the portion.
"""

import numpy as np

from core.arrays import Floats

DAILY_VALUES = {
    "protein_g": 50,
    "fiber_g": 28,
    "energy_kcal": 2000,
    "sugars_g": 50,
    "cholesterol_mg": 300,
    "saturated_fat_g": 20,
    "sodium_mg": 2300,
    "vitamin_a_ug": 900,
    "vitamin_c_mg": 90,
    "calcium_mg": 1300,
    "iron_mg": 18,
}
NUTRIENTS = tuple(DAILY_VALUES)  # the order of the last axis of `amounts`
MACRO = slice(0, 2)
RESTRICTED = slice(2, 7)
MICRO = slice(7, 11)
NEEDED_FOR_MACRO = NUTRIENTS[: MICRO.start]


def daily_shares(amounts: Floats) -> Floats:
    """Each amount as a share of its daily value."""
    return amounts / np.array(list(DAILY_VALUES.values()))


def rrr(amounts: Floats) -> Floats:
    """Eq. 1. NaN where an amount is unknown, or where nothing is restricted, as in water."""
    ratios = per_restricted(amounts)
    return ratios[..., MACRO].sum(axis=-1) + ratios[..., MICRO].sum(axis=-1)


def rrr_macro(amounts: Floats) -> Floats:
    """Eq. 2, which leaves out vitamins and minerals, so that these may be unknown."""
    return per_restricted(amounts)[..., MACRO].sum(axis=-1)


def per_restricted(amounts: Floats) -> Floats:
    """Each nutrient's share of its daily value, over the sum of the restricted ones' shares."""
    daily = daily_shares(amounts)
    restricted = daily[..., RESTRICTED].sum(axis=-1, keepdims=True)
    return daily / np.where(restricted > 0, restricted, np.nan)
