"""Every known name of a food or material, and how common each word is."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from enum import IntFlag, auto
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from core.vocabulary.foods import FOODS

NAMES_FILE, WORDS_FILE = "food_names.parquet", "food_words.parquet"

PACKAGING, NOT_FOOD, BLEND, UNKNOWN = "packaging", "other", "blend", "?"
LABELS = (*(food.id for food in FOODS), PACKAGING, NOT_FOOD, BLEND, UNKNOWN)
"""What the reader chooses between."""

LANGUAGES = ("en", "fr", "de", "es", "it", "nl", "other")


class NameSource(IntFlag):
    OWN_NAME = auto()
    MODEL_WRITTEN = auto()
    FOODEX2 = auto()
    SHORTENED = auto()  # a FoodEx2 name without its plant part, such as "wormwood"
    OPEN_FOOD_FACTS = auto()
    WORDNET = auto()
    SPECIES = auto()
    BOTANICAL = auto()  # a plant that FoodEx2 lists as no food's source


class LexiconEntry(NamedTuple):
    key: str  # its `key_words`, joined by spaces
    label: str
    term: str = ""  # a FoodEx2 code, if the name has a narrower one than its food
    forms: str = ""  # joined by "|"
    additive: str = ""  # an E number
    sources: int = 0  # NameSource flags
    languages: int = 0  # a bit for each of LANGUAGES


class WordCounts(NamedTuple):
    in_foods: int  # in names of products
    in_prose: int  # in English encyclopaedia text


class Lexicon:
    def __init__(self, entries: Iterable[LexiconEntry], counts: Mapping[str, WordCounts]) -> None:
        self.entries = list(entries)
        self.counts = counts
        keys = [entry.key for entry in self.entries]
        self.meanings = Counter(keys)
        # Each key's words as numbers, end to end. In numpy, because every command waits for this.
        words = " ".join(keys).split()
        self._numbers = {word: at for at, word in enumerate(dict.fromkeys(words))}
        numbers = np.array([self._numbers[word] for word in words])
        lengths = np.array([key.count(" ") + 1 for key in keys])
        languages = np.zeros(len(self._numbers), dtype=int)
        bits = np.repeat([entry.languages for entry in self.entries], lengths)
        np.bitwise_or.at(languages, numbers, bits)
        self.languages: dict[str, int] = dict(zip(self._numbers, languages.tolist(), strict=True))
        # An entry is looked up by its rarest word, so that few are tried for each name.
        rarity = np.bincount(numbers)[numbers] * len(words) + np.arange(len(words))
        rarest = numbers[np.minimum.reduceat(rarity, lengths.cumsum() - lengths) % len(words)]
        self._order = np.argsort(rarest, kind="stable")
        self._starts = np.searchsorted(rarest[self._order], np.arange(len(self._numbers) + 1))
        self._looked_up: dict[int, list[tuple[LexiconEntry, list[str]]]] = {}

    def with_rarest(self, word: str) -> list[tuple[LexiconEntry, list[str]]]:
        """The entries whose rarest word this is, each with its words."""
        if (number := self._numbers.get(word)) is None:
            return []
        if number not in self._looked_up:
            rows = self._order[self._starts[number] : self._starts[number + 1]].tolist()
            self._looked_up[number] = [(self.entries[r], self.entries[r].key.split()) for r in rows]
        return self._looked_up[number]

    def count(self, word: str) -> WordCounts:
        return self.counts.get(word) or WordCounts(0, 0)

    def without(self, keys: Collection[str]) -> "Lexicon":
        return Lexicon((entry for entry in self.entries if entry.key not in keys), self.counts)

    def save(self, folder: Path) -> None:
        names = pa.Table.from_pylist([entry._asdict() for entry in sorted(self.entries)])
        words = pa.Table.from_pylist(
            [{"word": word, **counts._asdict()} for word, counts in sorted(self.counts.items())]
        )
        for table, name in ((names, NAMES_FILE), (words, WORDS_FILE)):
            pq.write_table(table, folder / name, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        words, *counts = _columns(folder / WORDS_FILE)
        entries = map(LexiconEntry._make, zip(*_columns(folder / NAMES_FILE), strict=True))
        by_word = dict(zip(words, map(WordCounts._make, zip(*counts, strict=True)), strict=True))
        return cls(entries, by_word)


def _columns(path: Path) -> list[list[str]]:
    with pq.ParquetFile(path) as file:
        return list(file.read(use_threads=False).to_pydict().values())
