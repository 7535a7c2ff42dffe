"""Notifications counted by year under keys: a product's words, its origin, its food.

Keys are hashed, and no two counts can be traced to one notification, so no text or row ships.
"""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.models.records.model import ImportedIncident
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.tables import singular, words

EPOCH = 1900  # years are stored in a byte
_MOST_WORDS = 12
_PAIRED_WORDS = 5
_STEM = 5  # letters that languages and compounds tend to share: sesam, pista, curcu


def product_words(product: str) -> list[str]:
    stems = (singular(word) for word in words(product) if len(word) > 2 and word.isalpha())
    return list(dict.fromkeys(stems))[:_MOST_WORDS]


def word_keys(stems: Sequence[str]) -> list[str]:
    return [f"word {stem}" for stem in stems]


def pair_keys(stems: Sequence[str]) -> list[str]:
    """Any two of the first words, in either order; a lone word is paired with nothing."""
    pairs = combinations(sorted(stems[:_PAIRED_WORDS]), min(2, len(stems)))
    return [f"pair {' '.join(pair)}" for pair in pairs if pair]


def stem_keys(stems: Sequence[str]) -> list[str]:
    """The start and the end of each long word, since a German compound ends in its food."""
    long = [stem for stem in stems if len(stem) >= _STEM]
    return list(dict.fromkeys(f"stem {end}" for w in long for end in (w[:_STEM], w[-_STEM:])))


def food_key(food: int, origin: str = "") -> str:
    return f"food {FOODS[food].id} {origin}"


def category_key(category: int, origin: str) -> str:
    return f"category {CATEGORIES[category]} {origin}"


def origin_key(origin: str) -> str:
    return f"origin {origin}"


def hashed(keys: Iterable[str]) -> Ints:
    return np.array([zlib.crc32(key.encode()) for key in keys], dtype=np.uint32)


@dataclass(frozen=True)
class KeyedCounts:
    """Entries in order of key. Column 0 counts notifications, and column n+1 names substance n."""

    keys: Ints
    starts: Ints
    columns: Ints
    years: Ints  # since EPOCH
    counts: Ints

    @classmethod
    def of(cls, incidents: Iterable[ImportedIncident], *, as_food_too: bool = False) -> Self:
        """`as_food_too` also counts each under the words of its food's name.

        A team's own table may use one wording throughout, such as a product code, and its
        incidents would otherwise weigh little when the food is asked for by name.
        """
        tally: Counter[tuple[int, int, int]] = Counter()
        for incident in incidents:
            if not incident.substances:
                continue
            year = int(year_index(incident.date.year))
            columns = (0, *(substance + 1 for substance in incident.substances))
            keys = hashed(_keys(incident, as_food_too)).tolist()
            tally.update((key, column, year) for key in keys for column in columns)
            # The records already count substances by food; only the notifications are missing.
            tally[int(hashed([food_key(incident.food)])[0]), 0, year] += 1
        entries = np.array(list(tally), dtype=np.int64).reshape(-1, 3)
        order = np.lexsort(entries.T[::-1])
        counts = np.array(list(tally.values()), dtype=int)[order]
        return cls._packed(entries[order, 0], entries[order, 1], entries[order, 2], counts)

    @classmethod
    def _packed(cls, keys: Ints, columns: Ints, years: Ints, counts: Ints) -> Self:
        distinct, starts = np.unique(keys, return_index=True)
        small = (a.astype(np.min_scalar_type(a.max(initial=0))) for a in (columns, years, counts))
        return cls(
            distinct.astype(np.uint32), np.append(starts, len(keys)).astype(np.int32), *small
        )

    def before(self, year: int) -> Self:
        kept = self.years < year_index(year)
        keys = np.repeat(self.keys, np.diff(self.starts))
        return self._packed(keys[kept], self.columns[kept], self.years[kept], self.counts[kept])

    def has(self, keys: Ints) -> list[bool]:
        return (self._spans(keys)[1] > 0).tolist()

    def entries(self, keys: Ints) -> tuple[Ints, Ints]:
        """Which of `keys` each matching entry belongs to, and its position."""
        starts, lengths = self._spans(keys)
        owners = np.repeat(np.arange(len(keys)), lengths)
        return owners, np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]

    def weighed(self, keys: Ints, weights: Floats, place: Ints) -> Floats:
        """Counts by row of year `weights`, key, and the `place` given to each column."""
        owners, at = self.entries(keys)
        width = int(place.max()) + 1
        cells, years, counts = (
            owners * width + place[self.columns[at]],
            self.years[at],
            self.counts[at],
        )
        sums = np.zeros((len(weights), len(keys) * width), dtype=np.float32)
        for total, by_year in zip(sums, weights, strict=True):
            np.add.at(total, cells, (by_year[years] * counts).astype(np.float32))
        return sums.reshape(len(weights), len(keys), width)

    def _spans(self, keys: Ints) -> tuple[Ints, Ints]:
        starts = self.starts[np.searchsorted(self.keys, keys)]
        return starts, self.starts[np.searchsorted(self.keys, keys, side="right")] - starts


def year_index(year: int | Ints) -> Ints:
    return np.clip(np.subtract(year, EPOCH), 0, 255)


def _keys(incident: ImportedIncident, as_food_too: bool) -> set[str]:
    keys = []
    for wording in [incident.product] + [FOODS[incident.food].name] * as_food_too:
        stems = product_words(wording)
        keys += word_keys(stems) + pair_keys(stems) + stem_keys(stems)
    for origin in incident.origins:
        keys += (
            origin_key(origin),
            category_key(incident.category, origin),
            food_key(incident.food, origin),
        )
    return set(keys)
