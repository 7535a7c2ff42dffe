"""The models of a whole label: its shelf (thesis 3.4, Eq. 3.5-3.6) and plausibility (3.5)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from core.models.common.network import Network
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.label.fit_network import FitNetwork
from core.models.label.plausibility import Plausibility
from core.models.label.shelf_network import ShelfNetwork

FILE = "label_model.safetensors"


@dataclass(frozen=True)
class LabelModel(StoredModel):
    """The three parts, stored in one file.

    Each part's module says how it departs from the thesis.
    """

    FILES = (FILE,)

    shelf: ShelfNetwork
    fit: FitNetwork
    plausibility: Plausibility

    def save(self, folder: Path) -> None:
        arrays: dict[str, Any] = {}
        for part, model in vars(self).items():
            for name, value in vars(model).items():
                named = value.to_arrays() if isinstance(value, Network) else {name: value}
                arrays |= {f"{part}.{key}": array for key, array in named.items()}
        save_arrays(folder / FILE, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        parts: dict[str, dict[str, Any]] = {}
        for key, array in load_arrays(folder / FILE).items():
            part, name = key.split(".")
            parts.setdefault(part, {})[name] = array
        shelf, fit = parts["shelf"], parts["fit"]
        return cls(
            ShelfNetwork(shelf["bag"], shelf["leading"], Network.from_arrays(shelf)),
            FitNetwork(
                fit["context"],
                Network.from_arrays(fit),
                fit["candidates"],
                fit["candidate_bias"],
                fit["listed"],
            ),
            Plausibility(**parts["plausibility"]),
        )
