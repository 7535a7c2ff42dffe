"""Foods that can stand in for a third can often stand in for each other.

A circle is a food and the substitutes that experts accept for it, kept as sentence vectors, so
that it also speaks for foods of other lists that are named like its members.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints

# Chosen on validation foods. A circle may be loosely about the query, but not about a substitute.
_QUERY_REACH, _SUBSTITUTE_REACH, _FAINT = 0.15, 0.05, 0.01


@dataclass(frozen=True)
class SubstituteGroups:
    vectors: Floats  # of every food that is in one
    members: Ints  # positions in `vectors`, circle after circle
    starts: Ints  # of each circle in `members`

    @classmethod
    def of(cls, membership: Bools, text_embeddings: Floats) -> Self:
        """`membership` has a row for each circle, none empty, and a column for each food."""
        used = membership.any(axis=0)
        circle, members = np.nonzero(membership[:, used])
        return cls(
            text_embeddings[used], members, np.searchsorted(circle, np.arange(len(membership)))
        )

    def nearness(self, text_embeddings: Floats) -> Floats:
        """Circles by foods: the cosine to the nearest member."""
        cosines = self.vectors @ text_embeddings.T
        return np.stack(
            [cosines[each].max(axis=0) for each in np.split(self.members, self.starts[1:])]
        )


def shared_circles(nearness: Floats, at: int) -> Floats:
    """For each food, how far it is in the same circles as this one; 0 for not at all."""
    query = np.exp((nearness[:, at] - 1) / _QUERY_REACH)
    return np.log1p(query @ np.exp((nearness - 1) / _SUBSTITUTE_REACH) / _FAINT)
