"""Whether two recipes are one: the perceptron of Nguyen and Nakayama (section 3.2, figure 2).

It has their one hidden layer of 32 units, and more inputs than their four. In their data a shared
author or photo nearly settles the matter. Elsewhere one cook writes many variants and one photo
stands in for many dishes, so here the two count only where the words leave doubt.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Bools, Floats
from core.models.common.storage import load_arrays, load_table, save_arrays, save_table
from core.models.recipe_duplicates.features import AUTHOR, PHOTO, WordStatistics
from core.models.recipe_duplicates.scdv import Scdv

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

HIDDEN = 32
THRESHOLD = 0.5
DOUBT = 0.25  # below this score from the words alone, no photo or author is heard
SURE = 0.85  # from this score up, none is needed
_WORDS, _SCDV, _NETWORK = (
    f"duplicate_{name}" for name in ("words.parquet", "scdv.safetensors", "network.safetensors")
)


@dataclass(frozen=True)
class Perceptron:
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def predict(self, features: Floats) -> Floats:
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return 1 / (1 + np.exp(-np.clip(units @ self.output + self.output_bias, -30, 30)[..., 0]))


@dataclass(frozen=True)
class DuplicateModel:
    lexicon: WordStatistics
    network: Perceptron

    def score(self, features: Floats) -> Floats:
        """From 0 to 1, for one pair's features or a row for each. A match never lowers it."""
        plain = features.copy()
        plain[..., [PHOTO, AUTHOR]] = 0
        by_words = self.network.predict(plain)
        by_all = np.maximum(self.network.predict(features), by_words)
        return np.where((by_words >= DOUBT) & (by_words < SURE), by_all, by_words)

    def save(self, folder: Path) -> None:
        lexicon, scdv = self.lexicon, self.lexicon.scdv
        words = {"words": lexicon.words, "rarity": lexicon.rarity, "prominence": lexicon.prominence}
        save_table(folder / _WORDS, words)
        arrays = {"vectors": scdv.vectors, "clusters": scdv.clusters, "idf": scdv.idf}
        save_arrays(folder / _SCDV, arrays)
        save_arrays(folder / _NETWORK, vars(self.network))

    @classmethod
    def load(cls, folder: Path) -> Self:
        scdv = Scdv(**load_arrays(folder / _SCDV))
        lexicon = WordStatistics(**load_table(folder / _WORDS), scdv=scdv)
        return cls(lexicon, Perceptron(**load_arrays(folder / _NETWORK)))


def fit_perceptron(
    features: Floats,
    duplicate: Bools,
    options: "TrainingOptions",
    columns: Sequence[int] | None = None,
) -> Perceptron:
    """Given `columns`, every other feature has weight 0."""
    import torch

    from core.models.common.fitting import minimise, to_numpy

    device = options.start()
    used = np.isin(np.arange(features.shape[1]), columns or range(features.shape[1]))
    inputs = torch.as_tensor(features * used, device=device)
    wanted = torch.as_tensor(duplicate, dtype=torch.float32, device=device)
    network = torch.nn.Sequential(
        torch.nn.Linear(len(used), HIDDEN), torch.nn.ReLU(), torch.nn.Linear(HIDDEN, 1)
    ).to(device)

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        logits = network(inputs[batch])[:, 0].float()
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, wanted[batch])

    minimise(
        network,
        loss_of,
        len(wanted),
        title="duplicates",
        epochs=30,
        batch_size=256,
        learning_rate=0.01,
        weight_decay=0.1,
    )
    hidden, *others = (to_numpy(weight).T for weight in network.parameters())
    return Perceptron(hidden * used[:, None], *others)
