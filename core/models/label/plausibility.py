"""Is a list a real label, or ingredients drawn at random (thesis 3.5)? And which does not belong?

A logistic regression reads a summary of the ingredients' fits. It and the flag's threshold are set
on labels that the network has not seen, so both are calibrated.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.label.fit_network import FitNetwork
from core.models.label.lists import Lists

FALSE_FLAGS = 0.02  # the share of real labels that may get a flag
MIN_TO_FLAG = 3  # of two ingredients that clash, neither is the odd one out


@dataclass(frozen=True)
class Plausibility:
    weights: Floats
    threshold: Floats  # one number: an ingredient that fits worse is unexpected

    def predict(self, network: FitNetwork, lists: Lists, fits: Floats) -> Floats:
        """The chance that each list is real, if real and made-up lists are equally common."""
        logits = summary_features(network, lists, fits) @ self.weights
        return sigmoid(logits)


def summary_features(network: FitNetwork, lists: Lists, fits: Floats) -> Floats:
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
