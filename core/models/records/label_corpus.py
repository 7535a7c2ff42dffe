"""Every product label as a list of substances: what the label models train on."""

from collections import defaultdict
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save_file
from tqdm import tqdm

from core.arrays import Ints
from core.models.substance_vocabulary.label_names import brand_key
from core.vocabulary.label.parser import MAX_STATEMENT, parse_label
from core.vocabulary.shelves import SHELVES, shelf_of_category
from core.vocabulary.substances import Substances

RARE_MIN_PRODUCTS = 3
RARE_MAX_WORDS = 5
RARE_MAX_NAMES = 20_000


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


@dataclass(frozen=True)
class RareNames:
    """Wordings too rare for the vocabulary. They are still training data for shelves."""

    names: list[str]
    declared: Ints  # (names, shelves)


def build_corpus(products: pd.DataFrame, substances: Substances) -> tuple[LabelCorpus, RareNames]:
    """Parse each distinct statement once. One too long to read is an unrecognised mention."""
    codes, statements = pd.factorize(products["statement"])
    position = {substance.id: index for index, substance in enumerate(substances)}
    readings: dict[bytes, int] = {b"": 0}  # Packed positions take a tenth of a tuple's memory.
    reading = np.zeros(len(statements), np.int32)
    mentions = np.ones(len(statements), np.int64)
    recognised = np.zeros(len(statements), np.int64)
    unknown: defaultdict[str, list[int]] = defaultdict(list)  # wording -> statements
    for index, statement in enumerate(tqdm(statements, "Reading labels", disable=None)):
        if len(statement) > MAX_STATEMENT:
            continue
        named = parse_label(statement, substances).mentions()
        found = [position[each.substance.id] for each in named if each.substance]
        packed = np.array(list(dict.fromkeys(found)), np.int32).tobytes()
        reading[index] = readings.setdefault(packed, len(readings))
        mentions[index], recognised[index] = len(named), len(found)
        for text in {each.text for each in named if not each.substance}:
            unknown[text].append(index)

    shelf = _shelf_positions(products["category"])
    kept = (shelf >= 0) & (reading[codes] > 0)
    groups = reading[codes[kept]]
    packs = list(readings)
    rows = [packs[group] for group in groups]
    corpus = LabelCorpus(
        offsets=np.cumsum([0, *map(len, rows)]) // np.dtype(np.int32).itemsize,
        substances=np.frombuffer(b"".join(rows), np.int32).copy(),
        shelf=shelf[kept],
        brand=pd.factorize(products["brand"][kept].map(brand_key))[0].astype(np.int32),
        statement=pd.factorize(groups)[0].astype(np.int32),
        mentions=int(mentions[codes].sum()),
        recognised=int(recognised[codes].sum()),
    )
    on_shelves = np.zeros((len(statements), len(SHELVES)), np.int16)
    np.add.at(on_shelves, (codes[shelf >= 0], shelf[shelf >= 0]), 1)
    return corpus, _rare_names(unknown, on_shelves)


def _rare_names(unknown: dict[str, list[int]], on_shelves: Ints) -> RareNames:
    products = on_shelves.sum(axis=1)
    counts = {
        name: count
        for name, rows in unknown.items()
        if len(name.split()) <= RARE_MAX_WORDS
        and (count := products[rows].sum()) >= RARE_MIN_PRODUCTS
    }
    names = sorted(counts, key=lambda name: (-counts[name], name))[:RARE_MAX_NAMES]
    declared = np.array([on_shelves[unknown[name]].sum(axis=0) for name in names], np.int32)
    return RareNames(names, declared.reshape(-1, len(SHELVES)))


def _shelf_positions(categories: "pd.Series[str]") -> Ints:
    codes, names = pd.factorize(categories)
    shelves = map(shelf_of_category, names)
    return np.array([SHELVES.index(shelf) if shelf else -1 for shelf in shelves], np.int32)[codes]
