"""A small network that weighs count features into one probability for each hazard family.

It learns from the past how well each count feature predicted the next month. No weight belongs
to a food or a hazard, so it also ranks those that were first reported after it was trained.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.common.network import Network
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.hazards.features import CountFeature, FittedStatistics, HazardFeatures, Product
from core.models.hazards.notification_counts import ENTRIES_FILE, KEYS_FILE, NotificationCounts

if TYPE_CHECKING:
    from core.models.common.fitting import TrainingOptions

BATCH = 64  # products whose features are in memory at once
WIDTHS = (32, 16)
BASE_LOGIT = -10.0  # most hazards are very unlikely in any one food
_PROFILE = ("food", "similar", "words", "near names")  # the sides that describe the product
_FLOOR = 1e-4
_LAYERS = (("own", None), ("hidden", "hidden_bias"), ("output", None))
_BASIS_FILE, _RANKER_FILE = "hazard_basis.safetensors", "hazard_ranker.safetensors"


@dataclass(frozen=True)
class Features:
    own: Floats  # feature, product, hazard
    shared: Floats  # product, feature: how much evidence there is


def features(
    evidence: HazardFeatures, products: Sequence[Product], sides: dict[str, CountFeature]
) -> Features:
    profile = np.mean([sides[name].shares[-1] for name in _PROFILE], axis=0)
    of_kind = evidence.of_kind

    def kind_total(values: Floats) -> Floats:
        return values @ of_kind @ of_kind.T

    from_origin = sides["category from origin"].shares[-1] + sides["origin"].shares[-1]
    logged = [
        *(share for side in sides.values() for share in side.shares),
        *evidence.overall,
        *evidence.spread,
        kind_total(profile),
        kind_total(sides["food"].shares[1]),
        kind_total(sides["nearest names"].shares[1]),
        kind_total(evidence.overall[1]),
        kind_total(from_origin),
    ]
    plain = [evidence.collaborative(products), 2 * evidence.resembling(profile)]
    own = np.empty((len(logged) + len(plain), *profile.shape), dtype=np.float32)
    for row, values in zip(own, logged, strict=False):
        np.log(values / _FLOOR + 1, out=row)
        row /= 4
    own[len(logged) :] = plain
    totals = np.concatenate([total for side in sides.values() for total in side.totals], axis=1)
    flags = [(product.food is None, product.origin is None) for product in products]
    amounts = [np.log1p(totals) / 3, np.log(profile.sum(axis=1, keepdims=True) + 0.1), flags]
    return Features(own, np.concatenate(amounts, axis=1, dtype=np.float32))


@dataclass(frozen=True)
class Ranker:
    own: Floats
    shared: Floats
    bias: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    direct: Floats

    def predict(self, inputs: Features) -> Floats:
        """For each product and hazard, the share of its notifications that will name it."""
        network = Network.from_arrays(vars(self), _LAYERS)
        offsets = inputs.shared @ self.shared + self.bias
        logits = np.empty(inputs.own.shape[1:], dtype=np.float32)
        for at, offset in enumerate(offsets):  # one product at a time stays in the CPU's cache
            own = inputs.own[:, at].T
            logits[at] = network(own, offset) + own @ self.direct
        return sigmoid(logits + BASE_LOGIT)

    def shares(self, evidence: HazardFeatures, products: Sequence[Product]) -> Floats:
        """Return `predict` (products, hazards) for any number of products."""
        batches = (products[at : at + BATCH] for at in range(0, len(products), BATCH))
        parts = [self.predict(features(evidence, own, evidence.sides(own))) for own in batches]
        return np.concatenate([np.zeros((0, len(evidence.hazards)), dtype=np.float32), *parts])


@dataclass(frozen=True)
class RankingExamples:
    """For each notification, its hazards and a sample of the others."""

    own: Floats  # notification, hazard, feature
    shared: Floats
    named: Floats
    weights: Floats  # how many hazards each sampled one stands for


def fit_ranker(examples: RankingExamples, options: "TrainingOptions") -> Ranker:
    import torch

    from core.models.common.fitting import minimise, to_numpy

    device = options.start()
    own, shared, named, weights = (
        torch.as_tensor(a, device=device) for a in vars(examples).values()
    )
    linear = torch.nn.Linear
    network = torch.nn.ModuleList(
        [
            linear(own.shape[-1], WIDTHS[0], bias=False),
            linear(shared.shape[-1], WIDTHS[0]),
            linear(*WIDTHS),
            linear(WIDTHS[1], 1, bias=False),
            linear(own.shape[-1], 1, bias=False),
        ]
    ).to(device)
    first, offset, second, output, direct = network

    def loss_of(batch: torch.Tensor) -> torch.Tensor:
        inputs = own[batch].float()
        hidden = second((first(inputs) + offset(shared[batch])[:, None]).relu()).relu()
        logits = (output(hidden) + direct(inputs))[..., 0].float() + BASE_LOGIT
        loss = torch.nn.functional.binary_cross_entropy_with_logits
        return loss(logits, named[batch], weights[batch], reduction="sum") / len(batch)

    minimise(
        network,
        loss_of,
        len(named),
        title="hazards",
        epochs=8,
        batch_size=64,
        learning_rate=0.01,
        weight_decay=0.05,
    )
    return Ranker(*(to_numpy(weight).T.squeeze() for weight in network.parameters()))


@dataclass(frozen=True)
class HazardModel(StoredModel):
    FILES = (KEYS_FILE, ENTRIES_FILE, _BASIS_FILE, _RANKER_FILE)

    basis: FittedStatistics
    ranker: Ranker

    def save(self, folder: Path) -> None:
        basis = {name: array for name, array in vars(self.basis).items() if name != "counts"}
        self.basis.counts.save(folder)
        save_arrays(folder / _BASIS_FILE, basis)
        save_arrays(folder / _RANKER_FILE, vars(self.ranker))

    @classmethod
    def load(cls, folder: Path) -> Self:
        counts, basis = NotificationCounts.load(folder), load_arrays(folder / _BASIS_FILE)
        return cls(FittedStatistics(counts, **basis), Ranker(**load_arrays(folder / _RANKER_FILE)))
