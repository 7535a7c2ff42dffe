"""The network that predicts nutrient density from a dish's name, in numpy.

It replaces MINT (section III-D), which `evaluate.mint` reproduces. MINT makes up for scarce data
with food categories. This network instead pretrains a bag of n-grams on the names and nutrients of
labelled products, and fine-tunes a copy on dishes. An ensemble of small heads reads both bags and
the sentence embedding, and predicts the scores and each nutrient's part in them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.models.common.network import LayerNames, Network
from core.models.common.storage import Columns
from core.models.nutrition.dish_text import hashed
from core.sources.nutrients.density import MICRO, per_restricted, rrr, rrr_macro

MACRO_CAP, FULL_CAP = 3.0, 10.0  # of targets: black coffee and herbs score up to 300
VECTOR_SCALE = 8.0  # brings a unit vector's entries to the size of the other inputs
_CHUNK = 1024
_LAYERS = 3  # in both networks


@dataclass(frozen=True)
class QuantisedBag:
    """A table of n-gram embeddings in eight bits, since two of these are most of the checkpoint."""

    levels: Ints  # (buckets, dimensions)
    step: Floats  # (buckets, 1): the value of one level

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        """Quantise vectors (buckets, dimensions)."""
        step = np.maximum(np.abs(vectors).max(axis=1, keepdims=True) / 127, 1e-4)
        return cls(np.rint(vectors / step).astype(np.int8), step)

    def embed(self, buckets: Ints, offsets: Ints) -> Floats:
        """Sum each name's vectors, divided by the root of their number. Takes `hashed`'s output."""
        sums = np.add.reduceat(self.levels[buckets] * self.step[buckets], offsets[:-1])
        return sums / np.sqrt(np.diff(offsets), dtype=np.float32)[:, None]


@dataclass(frozen=True)
class ProductNameNetwork:
    """The network pretrained on the names and nutrients of labelled products."""

    bag: QuantisedBag
    network: Network

    def features(self, buckets: Ints, offsets: Ints) -> Floats:
        """Return, for each name, the last hidden layer and then the outputs, RRR-macro last."""
        hidden = self.network.hidden(self.bag.embed(buckets, offsets))
        outputs = self.network.layers[-1](hidden)
        return np.hstack([hidden, outputs[:, ::-1]])


@dataclass(frozen=True)
class DishEstimates:
    """Predictions, with one row for each dish."""

    macro: Floats  # RRR-macro
    full: Floats  # RRR, which also counts vitamins and minerals
    parts: Floats  # as `per_restricted` gives them, without vitamins and minerals
    error_features: Floats  # from which `ConformalInterval` predicts the size of the error


@dataclass(frozen=True)
class DishNetwork:
    """The pretrained network, the fine-tuned bag and the heads that read both."""

    labels: ProductNameNetwork
    bag: QuantisedBag
    heads: Network  # an ensemble, whose members are on the first axis of each layer
    uses: Ints  # how many dishes had each bucket, up to 255
    centroids: Floats  # of the sentence embeddings of foods with measured vitamins, by k-means

    def estimate(self, texts: Sequence[str], vectors: Floats) -> DishEstimates:
        """Predict for one or more plain names, given their sentence embeddings (names, 384)."""
        pieces = [
            self._outputs(texts[start : start + _CHUNK], vectors[start : start + _CHUNK])
            for start in range(0, len(texts), _CHUNK)
        ]
        mean, spread, by_labels, novelty = map(np.concatenate, zip(*pieces, strict=True))
        macro = mean[:, 0].clip(0, MACRO_CAP)
        full = np.maximum(np.expm1(mean[:, 1]).clip(0, FULL_CAP), macro)
        roots = mean[:, 2:].clip(0)
        error_features = [
            np.sqrt(macro),
            np.sqrt(full - macro),
            np.log(spread + 1e-3),
            np.abs(np.sqrt(by_labels.clip(0)) - np.sqrt(macro)),
            np.abs(1 - (roots[:, 2:] ** 2).sum(axis=1)),  # true parts add up to one
            novelty,
            (vectors @ self.centroids.T).max(axis=1),
        ]
        return DishEstimates(macro, full, roots**2, np.column_stack(error_features))

    def _outputs(self, texts: Sequence[str], vectors: Floats) -> tuple[Floats, ...]:
        buckets, offsets = hashed(texts)
        pretrained = self.labels.features(buckets, offsets)
        inputs = np.hstack([VECTOR_SCALE * vectors, pretrained, self.bag.embed(buckets, offsets)])
        outputs = self.heads(inputs)
        rarity = np.add.reduceat(1 / (1.0 + self.uses[buckets]), offsets[:-1]) / np.diff(offsets)
        return outputs.mean(axis=0), outputs.std(axis=0).mean(axis=1), pretrained[:, -1], rarity

    def to_arrays(self) -> Columns:
        """Return every weight under its stored name."""
        arrays: dict[str, Floats | Ints] = {"uses": self.uses, "centroids": self.centroids}
        for name, bag, network in (
            ("labels", self.labels.bag, self.labels.network),
            ("dishes", self.bag, self.heads),
        ):
            arrays |= {f"{name}.levels": bag.levels, f"{name}.step": bag.step}
            arrays |= network.to_arrays(_layer_names(name))
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Columns) -> Self:
        """Rebuild the network from what `to_arrays` returned."""

        def part(name: str) -> tuple[QuantisedBag, Network]:
            network = Network.from_arrays(arrays, _layer_names(name))
            return QuantisedBag(arrays[f"{name}.levels"], arrays[f"{name}.step"]), network

        return cls(
            ProductNameNetwork(*part("labels")),
            *part("dishes"),
            arrays["uses"],
            arrays["centroids"],
        )


def targets(amounts: Floats) -> Floats:
    """Map nutrient amounts to training targets: RRR-macro, log(1 + RRR), and the parts' roots."""
    parts = np.minimum(per_restricted(amounts)[:, : MICRO.start], MACRO_CAP)
    macro, full = np.minimum(rrr_macro(amounts), MACRO_CAP), np.minimum(rrr(amounts), FULL_CAP)
    return np.column_stack([macro, np.log1p(full), np.sqrt(parts)])


def _layer_names(part: str) -> LayerNames:
    return [(f"{part}.weight{at}", f"{part}.bias{at}") for at in range(_LAYERS)]
