"""What is known of each ingredient as a substitute, and the weights that rank them."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.arrays import Bools, Floats, Ints
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.substitutes.origins import Origin

PROFILES, ARRAYS = "substitutes.parquet", "substitutes.safetensors"
OFTEN_TOGETHER = 0.2  # a pair is stored if this share of one's labels lists the other too
LEAST_SIMILARITY = 0.25  # of the embeddings of a stored pair; less alike pairs never rank high


@dataclass(frozen=True, slots=True)
class IngredientProfile:
    """One substance's functions, identity and origin."""

    functions: list[str]  # its main ones, from the model-written table
    effects: list[str]  # the FDA's technical effects and Open Food Facts' additive classes
    e_number: str | None  # its own, or that of the additive of which it is a form
    identities: list[int]  # two names that share one of these are the same thing
    broader: list[int]  # the identities of what it is a form of
    scrap: bool  # a misprint, or a class such as "colour", which is never offered
    allergens: list[str]
    allergens_known: bool
    animal: bool | None

    @property
    def origin(self) -> Origin:
        """Its allergens and animal origin."""
        return Origin(tuple(self.allergens), self.allergens_known, self.animal)

    def same_thing(self, other: "IngredientProfile") -> bool:
        """Say whether the two are names or forms of one thing."""
        return not (
            {*self.identities}.isdisjoint([*other.identities, *other.broader])
            and {*self.broader}.isdisjoint(other.identities)
        )


@dataclass(frozen=True)
class SubstituteModel(StoredModel):
    """Profiles and label statistics in the order of the vocabulary, and the ranker's weights."""

    FILES = (PROFILES, ARRAYS)

    profiles: list[IngredientProfile]
    places: Ints  # (substances, bins): the percentage of its labels that list it at each depth
    pairs: Ints  # (2, pairs): substances that are often listed together
    together: Ints  # (pairs,): the percentage of the first's labels that list the second
    weights: Floats  # one for each of `ranking.FEATURES`

    @cached_property
    def scraps(self) -> Bools:
        """A mask (substances,) of misprints and class names."""
        return np.array([each.scrap for each in self.profiles])

    def listed_with(self, position: int) -> tuple[Floats, Floats]:
        """Return the share of its labels that list each substance, and of theirs that list it.

        Both are (substances,), and zero where the share is under `OFTEN_TOGETHER`.
        """
        shares = np.zeros((2, len(self.profiles)), np.float32)
        for side in (0, 1):
            rows = self.pairs[side] == position
            shares[side, self.pairs[1 - side, rows]] = self.together[rows] / 100
        return shares[0], shares[1]

    def save(self, folder: Path) -> None:
        columns = {
            field.name: [getattr(each, field.name) for each in self.profiles]
            for field in fields(IngredientProfile)
        }
        pq.write_table(pa.table(columns), folder / PROFILES, compression="zstd")
        names = "places", "pairs", "together", "weights"
        save_arrays(folder / ARRAYS, {name: getattr(self, name) for name in names})

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / PROFILES) as file:
            profiles = [IngredientProfile(**row) for row in file.read().to_pylist()]
        return cls(profiles, **load_arrays(folder / ARRAYS))
