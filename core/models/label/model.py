"""The shipped models of whole labels, in one file. Prediction needs only numpy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from core.models.common.storage import load_arrays, save_arrays
from core.models.label.fit_network import FitNetwork
from core.models.label.plausibility import Plausibility
from core.models.label.shelf_network import ShelfNetwork

FILE = "label_model.safetensors"


@dataclass(frozen=True)
class LabelModel:
    shelf: ShelfNetwork
    fit: FitNetwork
    plausibility: Plausibility

    def save(self, folder: Path) -> None:
        arrays = {
            f"{part}.{name}": array
            for part, model in vars(self).items()
            for name, array in vars(model).items()
        }
        save_arrays(folder / FILE, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        parts: dict[str, dict[str, Any]] = {}
        for key, array in load_arrays(folder / FILE).items():
            part, name = key.split(".")
            parts.setdefault(part, {})[name] = array
        return cls(
            ShelfNetwork(**parts["shelf"]),
            FitNetwork(**parts["fit"]),
            Plausibility(**parts["plausibility"]),
        )
