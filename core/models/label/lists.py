"""Many ingredient lists in two flat arrays, and the made-up lists that they are told from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares

CHUNK = 256  # lists a time, which bounds the memory of a prediction


@dataclass(frozen=True)
class Lists:
    """List i is `items[offsets[i] : offsets[i + 1]]`: distinct substances, by position."""

    offsets: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        return cls(np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def ranks(self) -> Ints:
        """Each item's place in its list, from zero."""
        return np.arange(len(self.items)) - np.repeat(self.offsets[:-1], self.lengths)

    def take(self, rows: Ints, most: Ints | int | None = None) -> "Lists":
        """These lists, cut to their first `most` items."""
        lengths = self.lengths[rows] if most is None else np.minimum(self.lengths[rows], most)
        offsets = np.concatenate([[0], lengths.cumsum()])
        shifts = np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        return Lists(offsets, self.items[shifts + np.arange(offsets[-1])])

    def chunks(self) -> Iterator["Lists"]:
        for start in range(0, len(self), CHUNK):
            yield self.take(np.arange(start, min(start + CHUNK, len(self))))

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """One value a list from one value an item. No list may be empty."""
        return operation.reduceat(values, self.offsets[:-1])


def made_up(lengths: Ints, weights: Floats | Ints, random: np.random.Generator) -> Lists:
    """Lists of ingredients drawn independently by weight, without repeats (thesis 3.5.2)."""
    chances = shares(weights.astype(np.float64))
    lists = Lists(np.concatenate([[0], lengths.cumsum()]), np.zeros(lengths.sum(), np.int32))
    owners, redraw = lists.owners, np.arange(len(lists.items))
    while len(redraw):
        lists.items[redraw] = random.choice(len(chances), len(redraw), p=chances)
        open_items = np.flatnonzero(np.isin(owners, owners[redraw]))
        keys = owners[open_items] * len(chances) + lists.items[open_items]
        redraw = np.delete(open_items, np.unique(keys, return_index=True)[1])
    return lists


def invalid_lists(lengths: Ints, listed: Ints, random: np.random.Generator) -> Lists:
    """The thesis's mixture: 95% of lists drawn by how often each is `listed`, 5% uniformly."""
    uniform = len(lengths) // 20
    first = made_up(lengths[:uniform], np.minimum(listed, 1), random)
    second = made_up(lengths[uniform:], listed, random)
    offsets = np.concatenate([first.offsets, first.offsets[-1] + second.offsets[1:]])
    return Lists(offsets, np.concatenate([first.items, second.items]))
