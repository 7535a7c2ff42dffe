"""Turn results from samples that the team chose into counts that the Bayesian update can take.

The update in `model.py` follows the thesis (chapter 7) in assuming that occurrences arrive at
random, so that twice the finds mean twice the share. A team chooses what it tests, so forty finds
in one food say that this food's rate is high, and nothing about foods that were not tested. A
place with a find therefore counts by its rate of finds, and no longer by their number.
"""

import numpy as np

from core.arrays import Floats

# What a place counts for when all of many samples are finds. It is a convention: one find takes
# about a tenth of the prediction, and this lets no place take more than about a seventh.
MOST_FINDS = 1.25


def effective_finds(finds: Floats, tested: Floats) -> Floats:
    """The rate of finds in each place, scaled so that one find in one sample counts as one.

    Both arguments count independent samples, and have the same shape as the result.
    """
    return np.minimum(finds, MOST_FINDS * finds / (tested + MOST_FINDS - 1))


def effective_counts(finds: Floats, absent: Floats, passes: Floats) -> tuple[Floats, Floats]:
    """The finds and absences to give to the update, from each place's results.

    `passes` are levels within a limit. They are no incidents, and only lower the rate of finds.
    So do absences where there is a find, so that such a place never falls below its prediction.
    """
    return effective_finds(finds, finds + absent + passes), np.where(finds > 0, 0.0, absent)
