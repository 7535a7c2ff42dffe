"""Decide which ingredient of a label, if any, does not belong.

A threshold on the fit alone misses over a third of the foreign ingredients, since real labels have
poor fits too. A small network therefore also reads how the fit compares with the rest of the list,
how rare the ingredient is, whether it has a relative on the label, and how often the shelves
predicted from the rest declare it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.common.network import Network
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.label.lists import IngredientLists
from core.models.label.plausibility import MIN_TO_FLAG
from core.models.label.suspects import SuspectFeatures

FILE = "label_flags.safetensors"
FLAGGED_REAL_LABELS = 0.049  # by one member of the ensemble; their mean flags a little fewer
MOST_FLAGS = 3
_LAYERS = [(name, f"{name}_bias") for name in ("first", "second", "output")]


@dataclass(frozen=True)
class FlagDetector(StoredModel):
    """An ensemble of networks over `SuspectFeatures`, and the log-odds above which it flags."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    mean: Floats  # (features,): this and the next standardise the features
    deviation: Floats
    network: Network
    threshold: Floats  # one number

    def logits(self, features: Floats) -> Floats:
        """Return the log-odds (...) that each suspect (..., features) was added to its label."""
        rows = ((features - self.mean) / self.deviation).reshape(-1, len(self.mean))
        return self.network(rows).mean(axis=0).reshape(features.shape[:-1])

    def most_suspect(self, describe: SuspectFeatures, lists: IngredientLists) -> tuple[Ints, Bools]:
        """Return each list's most suspect substance (lists,), and whether to flag it (lists,).

        Every list needs at least `MIN_TO_FLAG` items.
        """
        substances, features = describe(lists)
        logits = self.logits(features)
        best = np.arange(len(lists)), logits.argmax(axis=1)
        return substances[best], logits[best] > self.threshold

    def flags(self, describe: SuspectFeatures, lists: IngredientLists) -> list[list[int]]:
        """Return the substances to flag in each list, of any length, most suspect first.

        A foreign ingredient makes its neighbours look odd too, so after each flag the rest are
        judged again without it.
        """
        flagged: list[list[int]] = [[] for _ in range(len(lists))]
        rows = np.arange(len(lists))
        for _ in range(MOST_FLAGS):
            kept = np.flatnonzero(lists.lengths >= MIN_TO_FLAG)
            if not len(kept):
                break
            lists, rows = lists.take(kept), rows[kept]
            suspects, is_flagged = self.most_suspect(describe, lists)
            for row, suspect in zip(rows[is_flagged], suspects[is_flagged].tolist(), strict=True):
                flagged[row].append(suspect)
            rest = lists.without(np.flatnonzero(lists.items == suspects[lists.owners]))
            lists, rows = rest.take(np.flatnonzero(is_flagged)), rows[is_flagged]
        return flagged

    def save(self, folder: Path) -> None:
        numbers = {"mean": self.mean, "deviation": self.deviation, "threshold": self.threshold}
        save_arrays(folder / FILE, self.network.to_arrays(_LAYERS) | numbers)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        return cls(
            arrays["mean"],
            arrays["deviation"],
            Network.from_arrays(arrays, _LAYERS),
            arrays["threshold"],
        )
