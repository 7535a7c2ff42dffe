"""A dish's name as the nutrition model reads it: hashed words, word pairs and parts of words."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from core.arrays import Ints
from core.vocabulary.tables import singular, words

BUCKETS = 2**16

_SHORTHAND = {"w/o": " without ", "w/": " with ", "&": " and "}
_SHORT = re.compile(r"\bw/o\b|\bw/|&")
# The score does not depend on the portion, so sizes and prices are noise.
_PORTION = re.compile(
    r"(?<![\d.,])\d+(?:[.,]\d+)? ?"
    r"(?:(?:fl oz|oz|ounces?|lbs?|g|ml|cl|inch|pcs?|pieces?|count|ct)\b|\")"
    r"|[$£€] ?\d+(?:[.,]\d+)?"
    r"|\b(?:(?:extra )?(?:small|large)|medium|venti|trenta)\b"
    r"|(?<=, )(?:short|tall|grande|mini|kids|regular)(?=,|$)"
)
_CLAUSE = re.compile(r"[,;:()]|\b(?=(?:with|without|for|on|in|no|not)\b)")
_LINKS = frozenset(("with", "without", "for", "on", "in", "no", "not"))


def plain_name(name: str) -> str:
    """Return the name in lower case, with shorthand written out and without the portion."""
    written_out = " ".join(_SHORT.sub(lambda match: _SHORTHAND[match[0]], name.casefold()).split())
    parts = (" ".join(part.split()) for part in _PORTION.sub(" ", written_out).split(","))
    return ", ".join(part for part in parts if words(part))


def head_word(text: str) -> str:
    """Return the last word of a plain name's first clause, which says what kind of thing it is."""
    return next(filter(None, map(words, _CLAUSE.split(text))), [""])[-1]


def hashed(names: Sequence[str]) -> tuple[Ints, Ints]:
    """Return all the names' hash buckets in one array, and offsets (names + 1,) into it."""
    bags = [_buckets(name) for name in names]
    offsets = np.cumsum([0, *map(len, bags)])
    return np.fromiter(chain.from_iterable(bags), np.int64, offsets[-1]), offsets


def _buckets(name: str) -> list[int]:
    """Hash each word with its role too: ham differs in 'ham, for a pizza' and 'ham pizza'."""
    buckets = [0]  # so that no bag is empty
    clauses = filter(None, map(words, _CLAUSE.split(name)))
    for number, clause in enumerate(clauses):
        stems = [singular(word) for word in clause]
        role = stems[0] if stems[0] in _LINKS else "later" if number else "first"
        if role != "for":  # which only says what the item goes with
            buckets += chain.from_iterable(map(_word_buckets, stems))
            buckets += (_bucket(f"{left} {right}") for left, right in pairwise(stems))
            buckets.append(_bucket(f"{role} ends:{stems[-1]}"))
        buckets += (_bucket(f"{role}:{stem}") for stem in stems)
    return buckets


@lru_cache(maxsize=50_000)
def _word_buckets(stem: str) -> tuple[int, ...]:
    marked = f"<{stem}>"
    return _bucket(stem), *(_bucket("#" + marked[at : at + 4]) for at in range(len(marked) - 3))


def _bucket(feature: str) -> int:
    return zlib.crc32(feature.encode()) % BUCKETS
