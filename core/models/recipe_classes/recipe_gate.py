"""Decide whether a text is a recipe in English: it is mostly kitchen words, and names some food."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from core.models.common.storage import load_table, save_table
from core.models.common.stored_model import StoredModel
from core.models.recipe_classes.recipe_words import Stems

FILE = "recipe_gate.parquet"
KITCHEN_SHARE = 0.6  # of a text's words, leaving out the likes of "the"
MIN_FOODS = 2
_AMBIGUOUS_FOODS = frozenset({"water", "oil", "salt", "ice"})  # also common outside cooking
_COMMON = 0.002  # the share of recipes that use a kitchen word
_NAMED = 0.1  # of the recipes that use a food word, the share that end an ingredient with it


@dataclass(frozen=True, slots=True)
class RecipeGate(StoredModel):
    """Three sets of word stems, counted from a collection of recipes."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    plain: frozenset[str]  # stop words, such as "the" and "of"
    kitchen: frozenset[str]  # words that are common in recipes
    foods: frozenset[str]  # words that name an ingredient

    @classmethod
    def fit(cls, texts: Sequence[Stems], named: Sequence[Stems], plain: Collection[str]) -> Self:
        """Count recipes' stems. `named` holds, for each recipe, its ingredients' last words."""
        used = Counter(stem for text in texts for stem in set(text))
        heads = Counter(stem for each in named for stem in set(each))
        foods = {stem for stem, count in heads.items() if count >= max(3, _NAMED * used[stem])}
        kitchen = {stem for stem, count in used.items() if count >= _COMMON * len(texts)} | foods
        return cls(frozenset(plain), frozenset(kitchen), frozenset(foods.difference(plain)))

    def kitchen_share(self, text: Stems) -> float:
        """Return the share of the distinct words, stop words aside, that are kitchen words."""
        content_words = set(text) - self.plain
        return len(content_words & self.kitchen) / max(len(content_words), 1)

    def admits(self, text: Stems) -> bool:
        """Return whether the text reads as a recipe."""
        foods = self.foods.intersection(text)
        has_food = len(foods) >= MIN_FOODS and not foods <= _AMBIGUOUS_FOODS
        return has_food and self.kitchen_share(text) >= KITCHEN_SHARE

    def save(self, folder: Path) -> None:
        words = sorted(self.plain | self.kitchen)
        kinds = {"plain": self.plain, "kitchen": self.kitchen, "foods": self.foods}
        columns = {name: np.isin(words, list(each)) for name, each in kinds.items()}
        save_table(folder / FILE, {"stem": np.array(words), **columns})

    @classmethod
    def load(cls, folder: Path) -> Self:
        table = load_table(folder / FILE)
        words = table.pop("stem")
        return cls(**{name: frozenset(words[chosen].tolist()) for name, chosen in table.items()})
