"""How the words of a text are used in the taxonomies, in descriptions and in general English.

The sentence encoder sees little in a rare name: "xylazine" and "xqzvbn" are both a few odd word
pieces. Word counts and spelling tell them apart.
"""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

MAX_CHARACTERS = 1_000  # about what the encoder reads
BUCKETS = 2**16
LOG_SCALE = 10  # log counts are stored in tenths, so that each fits a byte


def words_of(text: str) -> list[str]:
    """Split into runs of Latin letters, in lower case and without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall("[a-z]+", re.sub("[\u0300-\u036f]", "", letters))


@dataclass(frozen=True)
class GateLexicon:
    """Logarithms of word and letter counts, looked up by hash. It holds no text."""

    hashes: Ints  # of words, sorted
    word_counts: Ints  # (words, 3): in names, in descriptions, in general English
    ngram_counts: Ints  # (BUCKETS, 2): of letter 4-grams in names, and in general English

    @classmethod
    def count(
        cls, names: Iterable[str], descriptions: Iterable[str], english: Sequence[str]
    ) -> "GateLexicon":
        """Count the words of names and descriptions. `english` lists words, commonest first."""
        named = Counter(word for name in names for word in words_of(name))
        described = Counter(word for text in descriptions for word in set(words_of(text)))
        general = {word: len(english) / rank for rank, word in enumerate(english, 1)}  # Zipf's law
        words = sorted({*named, *general}, key=lambda word: (_hash(word), word))
        tables: list[Mapping[str, float]] = [named, described, general]
        word_counts = np.array([[table.get(word, 0) for table in tables] for word in words])
        ngram_counts = [
            np.bincount([run for word in group for run in _ngrams(word)], minlength=BUCKETS)
            for group in (named, general)
        ]
        hashes = np.array([_hash(word) for word in words], dtype=np.uint32)
        return cls(hashes, _log_bytes(word_counts), _log_bytes(np.column_stack(ngram_counts)))

    def features(self, text: str) -> Floats:
        """Return 22 features: how common the text's words and spellings are in each source."""
        text = text[:MAX_CHARACTERS]
        words = words_of(text) or [""]
        hashes = np.array([_hash(word) for word in words], dtype=np.uint32)
        rows = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        known = self.hashes[rows] == hashes
        named, described, general = (self.word_counts[rows] * known[:, None] / LOG_SCALE).T

        ngrams = [_ngrams(word) for word in words]
        lengths = np.array([len(run) for run in ngrams])
        counts = self.ngram_counts[np.concatenate(ngrams)] / LOG_SCALE
        as_name, as_english = np.add.reduceat(counts, np.cumsum(lengths) - lengths).T / lengths

        by_word = np.array(
            [
                known,
                named > 0,
                general > 0,
                named,
                named - general,
                described - general,
                as_name,
                as_name - as_english,
                np.log(lengths),
            ]
        )
        letters = "".join(words) or " "
        overall = [
            np.log(min(len(words), 15)),  # beyond a sentence, length says nothing of the topic
            len(set(words)) / len(words),
            sum(map(str.isdigit, text)) / max(len(text), 1),
            len(letters) / max(len(text), 1),
            sum(map(letters.count, "aeiou")) / len(letters),
            len(set(letters[:12])) / len(letters[:12]),
            len(set(np.concatenate(ngrams).tolist())) / lengths.sum(),
        ]
        # Long words weigh more, or the short locants of a systematic name would dominate.
        mean = np.average(by_word, axis=1, weights=lengths)
        return np.concatenate([mean, by_word[3:].max(axis=1), overall])


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _ngrams(word: str) -> list[int]:
    """Return the hash bucket of each 4-gram of letters, counting the word's start and end."""
    padded = f"^{word}$"
    return [_hash(padded[at : at + 4]) % BUCKETS for at in range(max(len(padded) - 3, 1))]


def _log_bytes(counts: Floats | Ints) -> Ints:
    return np.rint(np.log1p(counts) * LOG_SCALE).astype(np.uint8)
