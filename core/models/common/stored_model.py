"""The interface that every model in a folder of checkpoints shares."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar, Self

from core.files import file_digest
from core.models.common.manifest import digest


class StoredModel(ABC):
    """A trained model that can be written to a folder and read back with numpy alone."""

    FILES: ClassVar[tuple[str, ...]]
    """The names of the files that `save` writes and `load` reads."""

    USES_VOCABULARY: ClassVar[bool] = True
    """False if the model refers to no substance by position, and so suits any checkpoints."""

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write `FILES` into an existing folder."""

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self:
        """Read the model from a folder that holds `FILES`."""

    @classmethod
    def version(cls, folder: Path) -> str:
        """Return ten hexadecimal digits that change whenever the model saved there does."""
        return digest(file_digest(folder / name) for name in cls.FILES)[:10]
