"""Score every ingredient as a substitute for one, and drop the other names of each thing.

The thesis (3.3.2) ranks by the cosine of embeddings, which finds companions and other wordings as
readily as substitutes. Here that cosine is one of a few features of a linear ranker.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Bools, Floats, largest, shares, unit
from core.models.ingredient_embeddings.model import MIN_PRODUCTS
from core.models.records.model import Records
from core.models.substitutes.model import IngredientProfile, SubstituteModel

FEATURES = (
    "main function",
    "listed effects",
    "meaning",
    "neighbours on labels",
    "shelves",
    "place in the list",
    "seldom listed together",
    "widely used",
)
WIDELY_USED = 3000  # labels; more than this is no further sign of a usable ingredient


@dataclass(frozen=True)
class SubstituteRanker:
    """The model with the embeddings and counts that it reads, all in the vocabulary's order."""

    model: SubstituteModel
    text_embeddings: Floats
    ingredient_embeddings: Floats
    records: Records

    @cached_property
    def offered(self) -> Bools:
        """A mask (substances,) of what labels list often enough to offer, scraps aside."""
        size = len(self.model.profiles)
        common = (self.records.products >= MIN_PRODUCTS) & ~self.records.is_adulterant
        return common[:size] & ~self.model.scraps

    def features(self, position: int, like: Floats | None = None) -> Floats:
        """Return `FEATURES` (substances, features), each at most 1, against one substance.

        `like` (substances,) are weights of other substances, whose use on labels stands in for
        that of a substance that no label lists.
        """
        own = [vectors[position] for vectors in self._vectors]
        if like is not None:
            own[3:] = [unit(like @ vectors) for vectors in self._vectors[3:]]
        return self._features(own, np.maximum(*self.model.listed_with(position)))

    def features_of_new(self, text_embedding: Floats, like: Floats) -> Floats:
        """Return `features` for a name outside the vocabulary, which borrows all but meaning."""
        own = [unit(like @ vectors) for vectors in self._vectors]
        own[FEATURES.index("meaning")] = text_embedding
        return self._features(own, np.zeros(len(like)))

    def _features(self, own: list[Floats], together: Floats) -> Floats:
        # The first column is the share of the subject's functions that a candidate has.
        columns = [
            vectors @ vector
            for vectors, vector in zip(self._vectors, [shares(own[0]), *own[1:]], strict=True)
        ]
        # Additives with one function are often blended, so only other pairs count as companions.
        return np.column_stack([*columns, 1 - together * (columns[0] == 0), self._use])

    def scores(self, features: Floats) -> Floats:
        """Return the weighted mean (substances,) of the features, so that 1 is the best score."""
        return features @ self.model.weights

    def distinct(self, ranked: Iterable[int], subject: IngredientProfile | None) -> Iterator[int]:
        """Yield the first name of each thing among `ranked`, and none of the subject's."""
        identities = {*subject.identities} if subject else set()
        broader = {*subject.broader} if subject else set()
        for position in ranked:
            profile = self.model.profiles[position]
            seen = not identities.isdisjoint([*profile.identities, *profile.broader])
            if not seen and broader.isdisjoint(profile.identities):
                identities.update(profile.identities)
                yield position

    def best(self, position: int) -> Iterator[int]:
        """Yield the substitutes for a substance that labels list, as offered with no options."""
        features = self.features(position)
        chosen = self.offered & same_job(features)
        ranked = np.flatnonzero(chosen)[largest(self.scores(features)[chosen], len(chosen))]
        return self.distinct(ranked.tolist(), self.model.profiles[position])

    @cached_property
    def _vectors(self) -> tuple[Floats, ...]:
        """Vectors (substances, ...) whose dot products are the first six features."""
        profiles = self.model.profiles
        size = len(profiles)  # a workspace's imported hazards follow, and are never offered
        effects = _tag_matrix([each.effects for each in profiles])
        return (
            _tag_matrix([each.functions for each in profiles]),
            unit(effects * np.log(1 + size / effects.sum(axis=0))),  # a rare effect says more
            self.text_embeddings[:size],
            self.ingredient_embeddings[:size],
            np.sqrt(shares(self.records.declared[:size]), dtype=np.float32),
            np.sqrt(shares(self.model.places.astype(np.float32))),
        )

    @cached_property
    def _use(self) -> Floats:
        products = self.records.products[: len(self.model.profiles)]
        return np.log1p(products.clip(max=WIDELY_USED)) / np.log1p(WIDELY_USED)


def same_job(features: Floats) -> Bools:
    """Return a mask (substances,) of those that share a function, or all if none is known."""
    shared = features[:, FEATURES.index("main function")] > 0
    return shared if shared.any() else ~shared


def _tag_matrix(tags: Sequence[Sequence[str]]) -> Floats:
    """Return a matrix (substances, tags) with 1 for each tag that a substance has."""
    columns = {tag: at for at, tag in enumerate(sorted({tag for own in tags for tag in own}))}
    matrix = np.zeros((len(tags), len(columns)), np.float32)
    for row, own in enumerate(tags):
        for tag in own:
            matrix[row, columns[tag]] = 1
    return matrix
