"""Every known name of a food or material, and how common each word is."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from enum import IntFlag, auto
from pathlib import Path
from typing import NamedTuple, Self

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
        self.meanings = Counter(entry.key for entry in self.entries)
        self.languages: dict[str, int] = defaultdict(int)  # of every word in a name
        keys = [entry.key.split() for entry in self.entries]
        uses = Counter(word for key in keys for word in key)
        # An entry is looked up by its rarest word, so that few are tried for each name.
        self.by_word: dict[str, list[tuple[LexiconEntry, list[str]]]] = defaultdict(list)
        for entry, key in zip(self.entries, keys, strict=True):
            self.by_word[min(key, key=uses.__getitem__)].append((entry, key))
            for word in key:
                self.languages[word] |= entry.languages
        self.languages, self.by_word = dict(self.languages), dict(self.by_word)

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
