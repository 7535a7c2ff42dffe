"""The shipped survey counts, and the two networks that predict rates from them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.arrays import Floats, sigmoid
from core.models.common.network import LayerNames, Network
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.monitoring.counts import SurveyCounts
from core.models.monitoring.features import SurveyFeatures

LISTED_RATE = 0.02  # the least predicted rate at which an answer lists a residue
LOG_CONCENTRATION = (-1.0, 3.0, 9.0)  # its least, its value before training and its greatest


@dataclass(frozen=True)
class BetaRates:
    """A beta distribution for each rate, which says how the rate varies between surveys."""

    mean: Floats
    concentration: Floats  # alpha + beta

    @property
    def shapes(self) -> tuple[Floats, Floats]:
        """Alpha and beta."""
        return self.mean * self.concentration, (1 - self.mean) * self.concentration

    def interval(self, confidence: float) -> tuple[Floats, Floats]:
        """Return the ends of the central interval that holds this share of each distribution."""
        from scipy.special import betaincinv

        tail = (1 - confidence) / 2
        return betaincinv(*self.shapes, tail), betaincinv(*self.shapes, 1 - tail)


def predict_rates(network: Network, features: SurveyFeatures) -> BetaRates:
    """Return rates (targets, columns). The network corrects the hierarchy's pooled log-odds."""
    outputs = network(features.values).astype(np.float64)
    least, usual, most = LOG_CONCENTRATION
    return BetaRates(
        sigmoid(features.offsets + outputs[..., 0]),
        np.exp(np.clip(usual + outputs[..., 1], least, most)),
    )


@dataclass(frozen=True)
class Monitoring(StoredModel):
    """Foods are stored by id and residues by name."""

    FILES = ("monitoring.parquet", "monitoring.safetensors")
    USES_VOCABULARY = False

    counts: SurveyCounts
    residue_network: Network  # the share of samples in which a residue is found
    breach_network: Network  # the share of samples with any residue over its limit

    def save(self, folder: Path) -> None:
        self.counts.save(folder / self.FILES[0])
        residue = self.residue_network.to_arrays(_layers("residue"))
        save_arrays(
            folder / self.FILES[1], residue | self.breach_network.to_arrays(_layers("breach"))
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / cls.FILES[1])
        networks = (Network.from_arrays(arrays, _layers(name)) for name in ("residue", "breach"))
        return cls(SurveyCounts.load(folder / cls.FILES[0]), *networks)


def _layers(network: str) -> LayerNames:
    return [(f"{network}_{layer}", f"{network}_{layer}_bias") for layer in ("hidden", "output")]
