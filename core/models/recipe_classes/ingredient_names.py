"""The names of foods, each with its origin. `compile_names` builds the table from public data."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel
from core.models.food_reader.tokens import STOP_WORDS
from core.models.recipe_classes.recipe_words import Stems, stems_and_words

FILE = "recipe_ingredients.parquet"
MAX_NAME_WORDS = 4
_SKIPPED = STOP_WORDS - {"and"}

OriginKind = Literal[
    "meat",
    "fish",  # and shellfish
    "extract",  # such as gelatine, lard or chicken stock
    "often",  # has meat, fish or an extract in many brands or versions
    "rennet",  # a cheese that must be made with animal rennet
    "dairy",  # milk, eggs and honey, and what is usually made with them
    "protein",  # what meat is imitated with: tofu, pulses, "veggie"
    "vegetable",
    "plant",  # any other food without an animal in it
    "word",  # no food, but a word of vegetarian recipes, such as "chopped"
]
NEVER_VEGETARIAN = ("meat", "fish", "extract")
NOT_ALWAYS_VEGETARIAN = (*NEVER_VEGETARIAN, "often")
PLANTS = ("protein", "vegetable", "plant")


class NameOrigin(NamedTuple):
    """What a name says about the food's origin."""

    kind: OriginKind
    # A shape (steak, burger, stock) or a product (bacon, suet, sauce) can be made of other things.
    names: Literal["species", "product", "shape"] = "species"
    # It has another sense in ingredient lists, as "heart" has. Of a "word": it names no ingredient.
    ambiguous: bool = False
    ambiguous_in_method: bool = False  # it has one in instructions, as "chop" has
    rare: bool = False  # only a taxonomy of animals has it, so it may also be a brand or a variety
    common_produce: bool = False  # a fruit or vegetable of many recipes, such as tomato
    starts_step: bool = False  # it is a cooking verb, such as "fry"


Origins = dict[str, NameOrigin]
USUALLY_DAIRY = NameOrigin("dairy", ambiguous=True, ambiguous_in_method=True)  # such as brioche


class NameMatch(NamedTuple):
    """A name at positions `start` to `end` of a text's words. `origin` is None if it is unknown."""

    start: int
    end: int
    origin: NameOrigin | None
    kind: OriginKind | None  # the origin's


def name_words(text: str) -> list[tuple[str, str]]:
    """Return (stem, spelling) for each word that counts in a name: not "of" or "de"."""
    return [pair for pair in stems_and_words(text) if pair[0] not in _SKIPPED]


def name_stems(text: str) -> list[str]:
    """Return the stems of `name_words`."""
    return [stem for stem, _ in name_words(text)]


@dataclass(frozen=True)
class IngredientNames(StoredModel):
    """A table from a name, as its stems joined by spaces, to its origin."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    origins: Mapping[str, NameOrigin]

    def match(self, text: Stems) -> Iterator[NameMatch]:
        """Split stems into the longest known names from left to right, and unknown single words."""
        start = 0
        while start < len(text):
            name, end = text[start], start + 1
            origin = self.origins.get(name)
            for at in range(end, len(text)):
                if name not in self._beginnings:
                    break
                if longer := self.origins.get(name := f"{name} {text[at]}"):
                    origin, end = longer, at + 1
            if not origin and (joined := self.origins.get("".join(text[start : start + 2]))):
                origin, end = joined, start + 2  # "demi-glace" is also written "demiglace"
            yield NameMatch(start, end, origin, origin.kind if origin else None)
            start = end

    def is_food(self, stem: str) -> bool:
        """Return whether one word, by itself, names a food."""
        return stem in self.origins and self.origins[stem].kind != "word"

    def is_animal(self, stem: str) -> bool:
        """Return whether one word, by itself, names meat, fish or an extract."""
        origin = self.origins.get(stem)
        return origin is not None and origin.kind in NEVER_VEGETARIAN and not origin.rare

    @cached_property
    def _beginnings(self) -> frozenset[str]:
        """The first one or more words of every longer name."""
        names = (name for name in self.origins if " " in name)
        return frozenset(
            name.rsplit(" ", n + 1)[0] for name in names for n in range(name.count(" "))
        )

    @cached_property
    def animal_words(self) -> Sequence[str]:
        """The one-word names of meat, fish and extracts that are common and have no other sense."""
        return [
            name
            for name, origin in self.origins.items()
            if origin.kind in NEVER_VEGETARIAN
            and not (origin.ambiguous or origin.rare)
            and " " not in name
        ]

    @cached_property
    def last_stems(self) -> Mapping[str, frozenset[str]]:
        """For each diet, the last stems of the names in a method that it would rule out."""
        return {
            diet: frozenset(
                name.rpartition(" ")[2]
                for name, origin in self.origins.items()
                if origin.kind in kinds and not (origin.ambiguous_in_method or origin.rare)
            )
            for diet, kinds in (
                ("vegetarian", NEVER_VEGETARIAN),
                ("vegan", (*NEVER_VEGETARIAN, "dairy")),
            )
        }

    def save(self, folder: Path) -> None:
        rows = [{"name": name, **self.origins[name]._asdict()} for name in sorted(self.origins)]
        pq.write_table(pa.Table.from_pylist(rows), folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            names, *fields = file.read(use_threads=False).to_pydict().values()
        return cls(dict(zip(names, map(NameOrigin._make, zip(*fields, strict=True)), strict=True)))
