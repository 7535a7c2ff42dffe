"""Find the notified product names that are spelt most like a given one.

A name is the sum of its words' TF-IDF vectors of character n-grams. Only hashes of the n-grams are
stored, once for each distinct word.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.models.hazards.keyed_counts import compact, hashed, name_key, spanned, wordings
from core.models.records.model import ImportedIncident

NEIGHBOURS = 200
_GRAM_SIZES = 3, 4
_BUCKETS = 2**20


@lru_cache(maxsize=65536)
def _grams(word: str) -> Ints:
    padded = f" {word} "
    grams = {padded[at : at + n] for n in _GRAM_SIZES for at in range(len(padded) - n + 1)}
    return hashed(sorted(grams)) % _BUCKETS


@dataclass(frozen=True)
class NameIndex:
    """Distinct names as lists of words, and words as sets of n-grams."""

    name_keys: Ints  # (names,): the hashed key of each in `KeyedCounts`
    name_lengths: Ints  # (names,): in words
    name_words: Ints  # the words' numbers, name after name
    grams: Ints  # hashed and sorted, with one entry for each word that has the n-gram
    gram_words: Ints  # the number of that word

    @classmethod
    def of(cls, incidents: Iterable[ImportedIncident]) -> Self:
        """Index the names of the incidents that name a hazard."""
        named = (stems for each in incidents if each.substances for stems in wordings(each))
        names = sorted({tuple(sorted(stems)) for stems in named})
        numbers = {word: at for at, word in enumerate(dict.fromkeys(w for n in names for w in n))}
        of_words = list(map(_grams, numbers))
        grams = np.concatenate([hashed(()), *of_words])
        gram_words = np.repeat(np.arange(len(numbers)), [len(each) for each in of_words])
        order = np.argsort(grams, kind="stable")
        return cls(
            hashed(map(name_key, names)),
            compact(np.array([len(name) for name in names], dtype=int)),
            compact(np.array([numbers[word] for name in names for word in name], dtype=int)),
            grams[order],
            compact(gram_words[order]),
        )


class NearestNames:
    """A search over several indexes at once. A name that is in two of them counts once."""

    def __init__(self, indexes: Sequence[NameIndex]) -> None:
        sizes = [int(index.name_words.max(initial=0)) + 1 for index in indexes]
        offsets, self._word_count = np.cumsum([0, *sizes[:-1]]), sum(sizes)
        shifted = list(zip(indexes, offsets, strict=True))
        keys = np.concatenate([index.name_keys for index in indexes])
        lengths = np.concatenate([index.name_lengths for index in indexes]).astype(int)
        self._keys, first = np.unique(keys, return_index=True)
        self._names, at = spanned((lengths.cumsum() - lengths)[first], lengths[first])
        self._words = np.concatenate([index.name_words + start for index, start in shifted])[at]
        grams = np.concatenate([index.grams for index in indexes])
        order = np.argsort(grams, kind="stable")
        self._grams = grams[order]
        self._gram_words = np.concatenate([x.gram_words + start for x, start in shifted])[order]
        uses = np.bincount(self._words, minlength=self._word_count)
        self._frequency = np.bincount(self._grams, uses[self._gram_words], _BUCKETS)
        squares = np.bincount(self._gram_words, self._idf(self._grams) ** 2, self._word_count)
        self._lengths = np.sqrt(np.bincount(self._names, squares[self._words], len(self._keys)))

    def search(self, stems: Sequence[str]) -> tuple[Ints, Floats]:
        """Return the keys of up to `NEIGHBOURS` names, and their similarities from 0 to 1."""
        grams = np.concatenate([hashed(()), *map(_grams, stems)])
        squares = self._idf(grams) ** 2
        starts = np.searchsorted(self._grams, grams)
        gram, at = spanned(starts, np.searchsorted(self._grams, grams, side="right") - starts)
        by_word = np.bincount(self._gram_words[at], squares[gram], self._word_count)
        by_name = np.bincount(self._names, by_word[self._words], len(self._keys))
        found = np.flatnonzero(by_name)
        similarity = by_name[found] / self._lengths[found] / np.sqrt(squares.sum())
        if len(found) > NEIGHBOURS:
            nearest = np.argpartition(-similarity, NEIGHBOURS)[:NEIGHBOURS]
            found, similarity = found[nearest], similarity[nearest]
        # The lengths ignore n-grams that two words of a name share, so a cosine can pass 1.
        return self._keys[found], np.minimum(similarity, 1)

    def _idf(self, grams: Ints) -> Floats:
        names = len(self._keys)
        return np.log((names + 1) / (np.minimum(self._frequency[grams], names) + 1)) + 1
