"""How many samples it takes to find a hazard at least once."""

import math

from core.errors import InputError

LEAST_SHARE = 0.0001


def samples_needed(prevalence: float, confidence: float) -> int:
    """The least n with 1 - (1 - prevalence)^n >= confidence: random samples, a perfect test."""
    for name, share in (("prevalence", prevalence), ("confidence", confidence)):
        if not LEAST_SHARE <= share <= 1 - LEAST_SHARE:
            raise InputError(f"The {name} must lie between 0.01% and 99.99%.")
    # Rounding keeps an exact answer, such as 2 for 10% at 19%, from being pushed up by one.
    return math.ceil(round(math.log1p(-confidence) / math.log1p(-prevalence), 9))
