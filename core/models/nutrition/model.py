"""Predict a dish's nutrient density from its name, the task of MINT (section III-D).

`dish_network` and `conformal` say how the predictions and their intervals depart from MINT's.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.arrays import Floats
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.gate.model import TopicGate
from core.models.nutrition.conformal import ConformalInterval
from core.models.nutrition.dish_gate import DishGate
from core.models.nutrition.dish_network import DishNetwork

FILE, GATE_FILE = "nutrition.safetensors", "nutrition_gate.safetensors"


@dataclass(frozen=True)
class NutritionModel(StoredModel):
    """The network, its 95% intervals, and a gate that refuses what is not a dish."""

    FILES = (FILE, GATE_FILE)
    USES_VOCABULARY = False

    network: DishNetwork
    macro_interval: ConformalInterval
    full_interval: ConformalInterval
    percentiles: Floats  # 0 to 100, of RRR-macro among FNDDS's foods
    gate: DishGate

    def save(self, folder: Path) -> None:
        arrays = {
            "macro_interval": self.macro_interval.coefficients,
            "full_interval": self.full_interval.coefficients,
            "percentiles": self.percentiles,
        }
        save_arrays(folder / FILE, {**self.network.to_arrays(), **arrays})
        self.gate.topic.save(folder, GATE_FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        return cls(
            DishNetwork.from_arrays(arrays),
            ConformalInterval(arrays["macro_interval"]),
            ConformalInterval(arrays["full_interval"]),
            arrays["percentiles"],
            DishGate(TopicGate.load(folder, GATE_FILE)),
        )
