"""Everything that answers for a dish: its scores, their intervals, and whether it is a dish."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.arrays import Floats
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.gate.model import TopicGate
from core.models.nutrition.conformal import Interval
from core.models.nutrition.dish_network import DishNetwork

FILE, GATE_FILE = "nutrition.safetensors", "nutrition_gate.safetensors"


@dataclass(frozen=True)
class NutritionModel(StoredModel):
    FILES = (FILE, GATE_FILE)
    USES_VOCABULARY = False

    network: DishNetwork
    macro_interval: Interval
    full_interval: Interval
    percentiles: Floats  # 0 to 100, of RRR-macro among FNDDS's foods
    gate: TopicGate  # for which only foods and drinks are on topic

    def save(self, folder: Path) -> None:
        arrays = {
            "macro_interval": self.macro_interval.coefficients,
            "full_interval": self.full_interval.coefficients,
            "percentiles": self.percentiles,
        }
        save_arrays(folder / FILE, {**self.network.to_arrays(), **arrays})
        self.gate.save(folder, GATE_FILE)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        return cls(
            DishNetwork.from_arrays(arrays),
            Interval(arrays["macro_interval"]),
            Interval(arrays["full_interval"]),
            arrays["percentiles"],
            TopicGate.load(folder, GATE_FILE),
        )
