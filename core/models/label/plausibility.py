"""Tell a real label from ingredients drawn at random (thesis 3.5).

A logistic regression reads a summary of the ingredients' fits. It is fitted on labels that the
network was not trained on, so it is calibrated.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.label.fit_network import FitNetwork
from core.models.label.lists import IngredientLists

FALSE_FLAGS = 0.02  # the share of real labels with a fit below `Plausibility.threshold`
MIN_TO_FLAG = 3  # of two ingredients that clash, neither is the odd one out


@dataclass(frozen=True)
class Plausibility:
    """The weights of the logistic regression, and a threshold on the fit."""

    weights: Floats
    threshold: Floats  # one number: the baseline for flags, which `FlagDetector` sets

    def predict(self, network: FitNetwork, lists: IngredientLists, fits: Floats) -> Floats:
        """Return the probability (lists,) that each list is real, given `network.fits(lists)`.

        It assumes that real and random lists are equally common.
        """
        logits = summary_features(network, lists, fits) @ self.weights
        return sigmoid(logits)


def summary_features(network: FitNetwork, lists: IngredientLists, fits: Floats) -> Floats:
    """Summarise each list's fits and the rarity of its items, as (lists, features)."""
    rarity = np.log((network.listed.max() + 1) / (network.listed[lists.items] + 1))
    averaged = np.column_stack(
        [*(fits.clip(low, low + 2) for low in range(-6, 6, 2)), rarity / 3, rarity * (fits < 0) / 3]
    )
    columns = np.column_stack(
        [
            lists.reduce(np.add, averaged) / lists.lengths[:, None],
            lists.reduce(np.minimum, fits).clip(-10, 10) / 3,
            np.ones(len(lists)),
        ]
    )
    # The evidence grows with the length, up to where real labels become too few to tell.
    return np.hstack([columns, columns * np.log(lists.lengths.clip(max=40) / 5)[:, None]])
