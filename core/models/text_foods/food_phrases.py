"""The English phrases that name a food, a group of foods or a food animal in running text."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.parquet as pq

from core.models.common.stored_model import StoredModel

FILE = "text_food_phrases.parquet"


@dataclass(frozen=True)
class FoodPhrases(StoredModel):
    """A look-up compiled from the food reader's lexicon, which is ten times slower to load."""

    FILES = (FILE,)
    USES_VOCABULARY = False

    # A phrase's `key_words`, joined by spaces -> the ids of its foods, joined by "|". A phrase
    # with none, such as "citric acid", is listed so that no shorter phrase is found inside it.
    foods: dict[str, str]
    # For a single word, the log ratio of its uses in product names to its uses in prose. It is
    # low for words such as "must" and "game", which seldom mean the food.
    food_sense: dict[str, float]

    @cached_property
    def first_words(self) -> frozenset[str]:
        """The words with which a phrase can start."""
        return frozenset(key.partition(" ")[0] for key in self.foods)

    def save(self, folder: Path) -> None:
        keys = sorted(self.foods)
        columns = {
            "key": keys,
            "foods": [self.foods[key] for key in keys],
            "food_sense": [self.food_sense.get(key) for key in keys],
        }
        pq.write_table(pa.table(columns), folder / FILE, compression="zstd")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with pq.ParquetFile(folder / FILE) as file:
            keys, foods, senses = file.read(use_threads=False).to_pydict().values()
        return cls(
            dict(zip(keys, foods, strict=True)),
            {key: sense for key, sense in zip(keys, senses, strict=True) if sense is not None},
        )
