"""Every product label as a list of substances: what the label models train on."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from core.arrays import Ints
from core.training.label_names import brand_key, ingredient_names
from core.vocabulary.label_parser import MAX_STATEMENT, parse_label
from core.vocabulary.shelves import SHELVES, shelf_of_category
from core.vocabulary.substances import Substances

__all__ = ["LabelCorpus", "build_corpus", "ingredient_names"]


@dataclass(frozen=True)
class LabelCorpus:
    """One row for each product that has a shelf and at least one recognised ingredient."""

    offsets: Ints  # Row i is substances[offsets[i] : offsets[i + 1]].
    substances: Ints  # Positions in the vocabulary, distinct within a row, in label order.
    shelf: Ints  # Position in SHELVES.
    brand: Ints  # Equal for products of one brand owner.
    statement: Ints  # Equal for products that list the same substances in the same order.
    mentions: int  # This and the next count the whole table, dropped products included.
    recognised: int

    def __len__(self) -> int:
        return len(self.shelf)

    def save(self, path: Path) -> None:
        """Write one safetensors file."""
        save_file({each.name: np.asarray(getattr(self, each.name)) for each in fields(self)}, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        arrays = load_file(path)
        mentions, recognised = arrays.pop("mentions").item(), arrays.pop("recognised").item()
        return cls(**arrays, mentions=mentions, recognised=recognised)


def build_corpus(products: pd.DataFrame, substances: Substances) -> LabelCorpus:
    """Parse each distinct statement once. One too long to read is an unrecognised mention."""
    codes, statements = pd.factorize(products["statement"])
    position = {substance.id: index for index, substance in enumerate(substances)}
    readings: dict[bytes, int] = {b"": 0}  # Packed positions take a tenth of a tuple's memory.
    reading = np.zeros(len(statements), np.int32)
    mentions = np.ones(len(statements), np.int64)
    recognised = np.zeros(len(statements), np.int64)
    for index, statement in enumerate(tqdm(statements, "Reading labels", disable=None)):
        if len(statement) > MAX_STATEMENT:
            continue
        named = parse_label(statement, substances).mentions()
        found = [position[each.substance.id] for each in named if each.substance]
        packed = np.array(list(dict.fromkeys(found)), np.int32).tobytes()
        reading[index] = readings.setdefault(packed, len(readings))
        mentions[index], recognised[index] = len(named), len(found)

    shelf = _shelf_positions(products["category"])
    kept = (shelf >= 0) & (reading[codes] > 0)
    groups = reading[codes[kept]]
    packs = list(readings)
    rows = [packs[group] for group in groups]
    return LabelCorpus(
        offsets=np.cumsum([0, *map(len, rows)]) // np.dtype(np.int32).itemsize,
        substances=np.frombuffer(b"".join(rows), np.int32).copy(),
        shelf=shelf[kept],
        brand=pd.factorize(products["brand"][kept].map(brand_key))[0].astype(np.int32),
        statement=pd.factorize(groups)[0].astype(np.int32),
        mentions=int(mentions[codes].sum()),
        recognised=int(recognised[codes].sum()),
    )


def _shelf_positions(categories: "pd.Series[str]") -> Ints:
    codes, names = pd.factorize(categories)
    shelves = map(shelf_of_category, names)
    return np.array([SHELVES.index(shelf) if shelf else -1 for shelf in shelves], np.int32)[codes]
