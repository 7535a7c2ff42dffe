"""Recipe text as words, and words as TF-IDF weights."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np

from core.arrays import Floats, Ints, unit
from core.vocabulary.tables import singular, words

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_WORDS = 20_000

Stems = Sequence[str]


def stems_and_words(text: str) -> list[tuple[str, str]]:
    """Return (stem, spelling) for each word, without numbers and single letters."""
    return [pair for token in text.split() for pair in _token_pairs(token)]


@lru_cache(maxsize=100_000)
def _token_pairs(token: str) -> tuple[tuple[str, str], ...]:
    return tuple(
        (singular(word), word) for word in words(token) if word.isalpha() and len(word) > 1
    )


def stems(text: str, masked: Collection[str] = ()) -> list[str]:
    """Return the text's word stems in order, without those in `masked`."""
    return [stem for stem, _ in stems_and_words(text) if stem not in masked]


@dataclass(frozen=True)
class TfidfVocabulary:
    """The words that a classifier knows, and their inverse document frequencies."""

    stems: tuple[str, ...]
    idf: Floats

    @classmethod
    def fit(cls, texts: Sequence[Stems]) -> Self:
        """Keep the `MAX_WORDS` stems that occur in the most texts."""
        counts = Counter(stem for text in texts for stem in set(text))
        min_count = 2 if len(texts) > 200 else 1  # a small table cannot spare its rare words
        ranked = sorted(counts, key=lambda stem: (-counts[stem], stem))[:MAX_WORDS]
        kept = tuple(stem for stem in ranked if counts[stem] >= min_count)
        document_counts = np.array([counts[stem] for stem in kept])
        return cls(kept, 1 + np.log((1 + len(texts)) / (1 + document_counts)))

    @cached_property
    def position(self) -> Mapping[str, int]:
        """Each stem's position in `stems`."""
        return {stem: at for at, stem in enumerate(self.stems)}

    def numbers(self, text: Stems) -> Ints:
        """Return the known words' positions, in the order of the text."""
        return np.array([self.position[stem] for stem in text if stem in self.position], dtype=int)

    def weights(self, text: Stems) -> tuple[Ints, Floats]:
        """Return the distinct known words' positions, and their TF-IDF as a unit vector."""
        known, counts = np.unique(self.numbers(text), return_counts=True)
        return known, unit((1 + np.log(counts)) * self.idf[known])

    def matrix(self, texts: Sequence[Stems]) -> "csr_array":
        """Return the TF-IDF weights as a sparse matrix (texts, words)."""
        from scipy.sparse import csr_array

        known, weights = zip(*map(self.weights, texts), strict=True)
        starts = np.cumsum([0, *map(len, known)])
        parts = np.concatenate(weights), np.concatenate(known), starts
        return csr_array(parts, shape=(len(texts), len(self.stems)))

    def coverage(self, text: Stems) -> float:
        """Return the share of a text's distinct words that are known."""
        distinct = set(text)
        return sum(stem in self.position for stem in distinct) / max(len(distinct), 1)
