"""Groups of interchangeable foods: two substitutes for one food can often replace each other.

A group is a food and the substitutes that experts accept for it. Its members are stored as sentence
embeddings, so that it also applies to similarly named foods of other lists. The stored arrays and
the signal call a group a circle.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints

# Chosen on validation foods. The query may match a group loosely; a substitute must match closely.
_QUERY_BANDWIDTH, _SUBSTITUTE_BANDWIDTH, _SCALE = 0.15, 0.05, 0.01


@dataclass(frozen=True)
class SubstituteGroups:
    """The members of every group."""

    vectors: Floats  # (foods, 384): the sentence embedding of every food that is in a group
    members: Ints  # positions in `vectors`, group after group
    starts: Ints  # where each group starts in `members`

    @classmethod
    def of(cls, membership: Bools, text_embeddings: Floats) -> Self:
        """Build from a mask (groups, foods), with no empty row, and embeddings (foods, 384)."""
        used = membership.any(axis=0)
        group, members = np.nonzero(membership[:, used])
        return cls(
            text_embeddings[used], members, np.searchsorted(group, np.arange(len(membership)))
        )

    def group_similarity(self, text_embeddings: Floats) -> Floats:
        """Return (groups, foods): each food's cosine to the nearest member of each group."""
        cosines = self.vectors @ text_embeddings.T
        return np.stack(
            [cosines[each].max(axis=0) for each in np.split(self.members, self.starts[1:])]
        )


def shared_group_score(group_similarity: Floats, at: int) -> Floats:
    """Score how far each food (foods,) is in the same groups as food `at`; 0 is not at all."""
    query = np.exp((group_similarity[:, at] - 1) / _QUERY_BANDWIDTH)
    return np.log1p(query @ np.exp((group_similarity - 1) / _SUBSTITUTE_BANDWIDTH) / _SCALE)
