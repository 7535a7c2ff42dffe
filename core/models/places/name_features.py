"""A name's words and taxonomy classes, and their learned embeddings. This is not in the thesis.

A sentence embedding knows little of a rare name such as "konjac", but the taxonomies say what kind
of thing it is. The classes of every run of words are used, since "konjac gum" is in no taxonomy.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np

from core.arrays import Floats, Ints
from core.models.common.storage import Columns
from core.models.glossary.model import Glossary
from core.vocabulary.names import name_words, plain_words

LEVELS = 3  # of classes above a name
MAX_WORDS = 8  # the last of a longer name are read, since its noun is there
MAX_FEATURES = 64


def name_features(name: str, glossary: Glossary) -> list[str]:
    """List a name's words, its last word, its pairs of words and its classes, nearest first."""
    stems, words = name_words(name)[-MAX_WORDS:], plain_words(name)[-MAX_WORDS:]
    features = [
        *(f"word:{stem}" for stem in stems),
        *(f"last:{stem}" for stem in stems[-1:]),
        *(f"pair:{first} {second}" for first, second in pairwise(stems)),
    ]
    runs = (words[start:end] for end in range(len(words), 0, -1) for start in range(end))
    level = dict.fromkeys([name, *map(" ".join, runs)])
    for _ in range(LEVELS):
        level = dict.fromkeys(parent for each in level for parent in glossary.classes(each))
        features += (f"class:{each}" for each in level)
    return list(dict.fromkeys(features))[:MAX_FEATURES]


@dataclass(frozen=True)
class NameEmbeddings:
    """Embeds a name as the TF-IDF weighted sum of its features' vectors.

    The features of the vocabulary's own names are stored, so that they need no glossary.
    """

    features: Sequence[str]
    weights: Floats  # (features,): inverse document frequencies
    vectors: Floats  # (features, dimensions)
    known: Ints  # the features of each substance of the vocabulary, one substance after another
    offsets: Ints  # (substances + 1,): where each substance begins in `known`

    def of_name(self, name: str, glossary: Glossary) -> Floats:
        """Return the embedding (dimensions,) of any name. It is zero if no feature is known."""
        found = map(self._numbers.get, name_features(name, glossary))
        return self._embed(np.array(sorted(each for each in found if each is not None), dtype=int))

    def of_known(self, positions: Iterable[int]) -> Floats:
        """Return the embeddings (positions, dimensions) of the vocabulary's names."""
        rows = [self._embed(self.known[slice(*self.offsets[at : at + 2])]) for at in positions]
        return np.reshape(rows, (len(rows), self.vectors.shape[1]))

    def knows(self, position: int) -> bool:
        """Return False for a substance that was added to the vocabulary after training."""
        return position < len(self.offsets) - 1

    def _embed(self, numbers: Ints) -> Floats:
        weights = self.weights[numbers]
        return (weights / np.linalg.norm(weights)) @ self.vectors[numbers]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features)}

    def to_arrays(self) -> Columns:
        """Return every field under its stored name."""
        text = np.frombuffer("\n".join(self.features).encode(), dtype=np.uint8)
        return {
            "name_features": text,
            "name_weights": self.weights,
            "name_vectors": self.vectors,
            "name_known": self.known,
            "name_offsets": self.offsets,
        }

    @classmethod
    def from_arrays(cls, arrays: Columns) -> Self:
        """Rebuild the embeddings from what `to_arrays` returned."""
        features = arrays["name_features"].tobytes().decode().split("\n")
        rest = ("name_weights", "name_vectors", "name_known", "name_offsets")
        return cls(features, *(arrays[name] for name in rest))
