"""Notifications counted by month and hazard family under keys: a word, a name, an origin, a food.

Keys are hashed and counted apart from each other, so no text or row of the source data ships.
"""

import datetime
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Self

import numpy as np

from core.arrays import Ints
from core.models.records.model import ImportedIncident
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.hazard_families import family_position
from core.vocabulary.substances import Substances
from core.vocabulary.tables import singular, words

EPOCH, MONTHS = 1900, 256 * 12
ANY_HAZARD = -1  # in place of a family: the notifications themselves
_MOST_WORDS = 12
_PAIRED_WORDS = 5


def month_index(date: datetime.date) -> int:
    """Return the number of months since January of `EPOCH`, kept below `MONTHS`."""
    return min(max((date.year - EPOCH) * 12 + date.month - 1, 0), MONTHS - 1)


@lru_cache(maxsize=65536)
def product_words(product: str) -> tuple[str, ...]:
    """Return the distinct words of a product's name, in order and in the singular."""
    stems = (singular(word) for word in words(product) if len(word) > 2 and word.isalpha())
    return tuple(dict.fromkeys(stems))[:_MOST_WORDS]


def wordings(incident: ImportedIncident) -> list[tuple[str, ...]]:
    """Return the words of each name under which an incident is counted.

    A team's own table may use one wording throughout, such as a product code. So an incident from
    outside RASFF also counts under the name of its food.
    """
    names = [incident.product]
    if incident.source != "RASFF":
        names.append(FOODS[incident.food].name)
    return list(filter(None, map(product_words, names)))


def word_keys(stems: Sequence[str]) -> list[str]:
    return [f"word {stem}" for stem in stems]


def pair_keys(stems: Sequence[str]) -> list[str]:
    """Any two of the first words, in either order; a lone word is paired with nothing."""
    pairs = combinations(sorted(stems[:_PAIRED_WORDS]), min(2, len(stems)))
    return [f"pair {' '.join(pair)}" for pair in pairs if pair]


def name_key(stems: Sequence[str]) -> str:
    return f"name {' '.join(sorted(stems))}"


def food_key(food: int, origin: str = "") -> str:
    return f"food {FOODS[food].id} {origin}"


def category_key(category: int, origin: str) -> str:
    return f"category {CATEGORIES[category]} {origin}"


def origin_key(origin: str) -> str:
    return f"origin {origin}"


def hashed(keys: Iterable[str]) -> Ints:
    return np.array([zlib.crc32(key.encode()) for key in keys], dtype=np.uint32)


def spanned(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For every position within the given spans, return the span's number and the position."""
    spans = np.repeat(np.arange(len(starts)), lengths)
    return spans, np.arange(len(spans)) + (starts - lengths.cumsum() + lengths)[spans]


def compact(values: Ints) -> Ints:
    """Return non-negative integers in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))


@dataclass(frozen=True)
class Entries:
    """Rows of counts, as four arrays of one length."""

    key: Ints  # the position of the entry's key among those asked for
    family: Ints  # a position in the vocabulary, or ANY_HAZARD
    month: Ints
    count: Ints


@dataclass(frozen=True)
class KeyedCounts:
    """A sparse table. The entries of `keys[i]` run from `starts[i]` to `starts[i + 1]`."""

    keys: Ints  # hashed and sorted
    starts: Ints
    columns: Ints  # 0 counts notifications, and n + 1 those that name the family at position n
    months: Ints  # see `month_index`
    counts: Ints

    @classmethod
    def of(cls, incidents: Iterable[ImportedIncident], substances: Substances) -> Self:
        """Count each incident that names a hazard, once for each family that it names."""
        tally: Counter[tuple[int, int, int]] = Counter()
        for incident in incidents:
            if families := {family_position(at, substances) for at in incident.substances}:
                month = month_index(incident.date)
                columns = (0, *(family + 1 for family in families))
                keys = hashed(_keys(incident)).tolist()
                tally.update((key, column, month) for key in keys for column in columns)
        entries = np.array(list(tally), dtype=np.int64).reshape(-1, 3)
        order = np.lexsort(entries.T[::-1])
        counts = np.array(list(tally.values()), dtype=int)[order]
        return cls._packed(entries[order, 0], entries[order, 1], entries[order, 2], counts)

    @classmethod
    def _packed(cls, keys: Ints, columns: Ints, months: Ints, counts: Ints) -> Self:
        distinct, starts = np.unique(keys, return_index=True)
        starts = np.append(starts, len(keys)).astype(np.int32)
        return cls(distinct.astype(np.uint32), starts, *map(compact, (columns, months, counts)))

    def between(self, first: int, end: int) -> Self:
        """Return the counts of the months from `first` up to, but not including, `end`."""
        kept = (self.months >= np.int32(first)) & (self.months < np.int32(end))
        keys = np.repeat(self.keys, np.diff(self.starts))
        return self._packed(keys[kept], self.columns[kept], self.months[kept], self.counts[kept])

    def entries(self, keys: Ints) -> Entries:
        """Return all the entries of these hashed keys."""
        starts = self.starts[np.searchsorted(self.keys, keys)]
        ends = self.starts[np.searchsorted(self.keys, keys, side="right")]
        key, at = spanned(starts, ends - starts)
        family, month = self.columns[at].astype(int) - 1, self.months[at].astype(int)
        return Entries(key, family, month, self.counts[at])


def _keys(incident: ImportedIncident) -> set[str]:
    keys = [food_key(incident.food)]
    for stems in wordings(incident):
        keys += *word_keys(stems), *pair_keys(stems), name_key(stems)
    for origin in incident.origins:
        keys += (
            origin_key(origin),
            category_key(incident.category, origin),
            food_key(incident.food, origin),
        )
    return set(keys)
