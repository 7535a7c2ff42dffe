"""The substances' sentence embeddings, stored so that a known name needs no encoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from core.arrays import Floats
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel

FILE = "meaning.safetensors"


@dataclass(frozen=True)
class TextEmbeddings(StoredModel):
    """One unit vector for each substance, from its name and its best description."""

    FILES = (FILE,)

    vectors: Floats  # (substances, 384)

    def save(self, folder: Path) -> None:
        save_arrays(folder / FILE, {"vectors": self.vectors})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(load_arrays(folder / FILE)["vectors"])
