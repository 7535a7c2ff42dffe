"""Many ingredient lists in two flat arrays, and random lists to use as negative examples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, shares

CHUNK = 256  # the number of lists handled at once, which bounds the memory of a prediction


@dataclass(frozen=True)
class IngredientLists:
    """List i is `items[offsets[i] : offsets[i + 1]]`: distinct positions in the vocabulary."""

    offsets: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        """Pack lists of vocabulary positions."""
        return cls(np.cumsum([0, *map(len, lists)]), np.fromiter(chain(*lists), np.int32))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> Ints:
        """The number of items in each list (lists,)."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> Ints:
        """The number of the list that each item is in (items,)."""
        return np.repeat(np.arange(len(self)), self.lengths)

    @property
    def ranks(self) -> Ints:
        """Each item's position within its list, from zero (items,)."""
        return np.arange(len(self.items)) - np.repeat(self.offsets[:-1], self.lengths)

    def take(self, rows: Ints, max_length: Ints | int | None = None) -> "IngredientLists":
        """Select the lists numbered `rows`, each cut to its first `max_length` items."""
        lengths = (
            self.lengths[rows] if max_length is None else np.minimum(self.lengths[rows], max_length)
        )
        offsets = np.concatenate([[0], lengths.cumsum()])
        shifts = np.repeat(self.offsets[rows] - offsets[:-1], lengths)
        return IngredientLists(offsets, self.items[shifts + np.arange(offsets[-1])])

    def without(self, indices: Ints) -> "IngredientLists":
        """Drop one item from each list, given by its index in `items` (lists,)."""
        offsets = self.offsets - np.arange(len(self) + 1)
        return IngredientLists(offsets, np.delete(self.items, indices))

    def chunks(self) -> Iterator["IngredientLists"]:
        """Yield the lists in order, `CHUNK` at a time."""
        for start in range(0, len(self), CHUNK):
            yield self.take(np.arange(start, min(start + CHUNK, len(self))))

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """Reduce values (items, ...) within each list to (lists, ...). No list may be empty."""
        return operation.reduceat(values, self.offsets[:-1])


def random_lists(
    lengths: Ints, weights: Floats | Ints, random: np.random.Generator
) -> IngredientLists:
    """Draw lists of these lengths, without repeats, by `weights` (substances,) (thesis 3.5.2)."""
    chances = shares(weights.astype(np.float64))
    lists = IngredientLists(
        np.concatenate([[0], lengths.cumsum()]), np.zeros(lengths.sum(), np.int32)
    )
    owners, redraw = lists.owners, np.arange(len(lists.items))
    while len(redraw):
        lists.items[redraw] = random.choice(len(chances), len(redraw), p=chances)
        open_items = np.flatnonzero(np.isin(owners, owners[redraw]))
        keys = owners[open_items] * len(chances) + lists.items[open_items]
        redraw = np.delete(open_items, np.unique(keys, return_index=True)[1])
    return lists


def invalid_lists(lengths: Ints, listed: Ints, random: np.random.Generator) -> IngredientLists:
    """Draw the thesis's negatives: 95% of lists by the frequencies `listed`, and 5% uniformly."""
    uniform = len(lengths) // 20
    first = random_lists(lengths[:uniform], np.minimum(listed, 1), random)
    second = random_lists(lengths[uniform:], listed, random)
    offsets = np.concatenate([first.offsets, first.offsets[-1] + second.offsets[1:]])
    return IngredientLists(offsets, np.concatenate([first.items, second.items]))


def with_inserted(
    lists: IngredientLists, groups: Ints, weights: Floats | Ints, random: np.random.Generator
) -> tuple[IngredientLists, Ints]:
    """Put one new item at a random place in each list. Returns the lists and the new items.

    List i draws it by row `groups[i]` of `weights` (groups, substances).
    """
    inserted, owners = np.zeros(len(lists), np.int32), lists.owners
    redraw = np.arange(len(lists))
    while len(redraw):
        for group in np.unique(groups[redraw]):
            rows = redraw[groups[redraw] == group]
            chances = shares(weights[group].astype(np.float64))
            inserted[rows] = random.choice(len(chances), len(rows), p=chances)
        redraw = owners[lists.items == inserted[owners]]
    places = lists.offsets[:-1] + random.integers(lists.lengths + 1)
    offsets = lists.offsets + np.arange(len(lists) + 1)
    return IngredientLists(offsets, np.insert(lists.items, places, inserted)), inserted
