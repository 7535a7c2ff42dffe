"""What a set of checkpoints holds and where it came from."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from core.errors import CheckpointError
from core.files import file_digest
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.shelves import SHELVES

FORMAT = 1
FILE = "manifest.json"
VOCABULARY_FILE = "substances.parquet"
_REMEDY = "reinstall foodrisk, or run `foodrisk train`"


@dataclass(frozen=True, slots=True)
class Manifest:
    """The contents of manifest.json."""

    format: int
    encoder: str
    seed: int
    cutoff: str  # the date of the last incident
    places: str  # digest of the shelves, foods and categories that the outputs stand for
    data: dict[str, str]  # input file -> SHA-256
    files: dict[str, str]  # checkpoint file -> SHA-256
    metrics: dict[str, dict[str, float]]  # training step -> what it measured

    @property
    def version(self) -> str:
        """Ten hexadecimal digits that change whenever any checkpoint file does."""
        return digest(self.files.values())[:10]

    def save(self, folder: Path) -> None:
        (folder / FILE).write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Manifest":
        """Read the manifest, and check every file against it."""
        try:
            fields = json.loads((folder / FILE).read_bytes())
            if fields["format"] != FORMAT or fields["places"] != places_digest():
                raise CheckpointError(
                    f"The checkpoints in {folder} are from another release: delete them or run "
                    "`foodrisk train`."
                )
            manifest = cls(**fields)
            for name, expected in manifest.files.items():
                if file_digest(folder / name) != expected:
                    raise CheckpointError(f"The checkpoint {folder / name} is damaged: {_REMEDY}.")
        except OSError as error:
            raise CheckpointError(
                f"The checkpoint {error.filename} is missing or unreadable: {_REMEDY}."
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise CheckpointError(
                f"The checkpoint {folder / FILE} is damaged: {_REMEDY}."
            ) from error
        return manifest


def digest(parts: Iterable[str]) -> str:
    """Return the SHA-256 of a sequence of strings, in hexadecimal."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def places_digest() -> str:
    """Hash the shelves, foods and categories, whose order the models' outputs follow."""
    return digest([*(shelf.name for shelf in SHELVES), *(food.id for food in FOODS), *CATEGORIES])
