"""Whether the levels in successive lots are heading for their limit."""

from collections.abc import Sequence
from itertools import combinations
from statistics import median

# For so many values, the least Mann-Kendall statistic (rising pairs less falling pairs) that
# chance gives at most one time in twenty.
_LEAST_RISE = {4: 6, 5: 8, 6: 11, 7: 13, 8: 16}
LONGEST_RUN = max(_LEAST_RISE)
LOTS_AHEAD = 4


def rising_run(shares: Sequence[float]) -> int:
    """How many of the latest values form a trend that is about to reach 1, or 0 if none do.

    `shares` are levels divided by their limit, oldest first. The last four to eight must rise by
    the Mann-Kendall test, and their Theil-Sen line must reach the limit within LOTS_AHEAD values.
    """
    for length in range(min(len(shares), LONGEST_RUN), min(_LEAST_RISE) - 1, -1):
        run = shares[-length:]
        if run[-1] + LOTS_AHEAD * (run[-1] - min(run)) < 1:  # most series are far from the limit
            continue
        pairs = list(combinations(enumerate(run), 2))
        rise = sum((later > earlier) - (later < earlier) for (_, earlier), (_, later) in pairs)
        if rise < _LEAST_RISE[length]:
            continue
        slope = median((later - earlier) / (j - i) for (i, earlier), (j, later) in pairs)
        start = median(share - slope * at for at, share in enumerate(run))
        if start + slope * (length - 1 + LOTS_AHEAD) >= 1:
            return length
    return 0
