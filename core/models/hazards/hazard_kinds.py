"""Kinds of hazard: RASFF's hazard categories, merged into those that a laboratory tells apart."""

import re
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints, largest
from core.vocabulary.tables import entries, read_table

_ROWS = read_table("hazard_kinds.csv", __file__)

KINDS = tuple(row["kind"] for row in _ROWS)
KIND_OF_CATEGORY = {
    category: position
    for position, row in enumerate(_ROWS)
    for category in entries(row["categories"])
}
UNKNOWN = -1
_VOTERS = 5
# RASFF files these textile and leather dyes under composition or additives.
_ILLEGAL_DYE = re.compile(
    r"sudan\b|para red|rhodamine|orange ii\b|auramine|metanil|butter yellow|methyl yellow"
    r"|fast garnet|toluidine red|oil orange|chrysoidine|lead chromate",
    re.IGNORECASE,
)


def stated_kinds(names: Sequence[str], substances: Ints, categories: Sequence[str | None]) -> Ints:
    """For each of `names`, the kind that notifications most often give it, or UNKNOWN."""
    votes = np.zeros((len(names), len(KINDS)))
    for substance, category in zip(substances, categories, strict=True):
        if category in KIND_OF_CATEGORY:
            votes[substance, KIND_OF_CATEGORY[category]] += 1
    kinds = np.where(votes.any(axis=1), votes.argmax(axis=1), UNKNOWN)
    kinds[[bool(_ILLEGAL_DYE.match(name)) for name in names]] = KINDS.index("illegal dye")
    return kinds.astype(np.int8)


def kinds_of(positions: Ints, stated: Ints, text_embeddings: Floats) -> Ints:
    """The stated kind, or else a vote of the substances nearest by text embedding that have one."""
    kinds = np.pad(stated, (0, len(text_embeddings) - len(stated)), constant_values=UNKNOWN)[
        positions
    ]
    voters = np.flatnonzero(stated != UNKNOWN)
    open_ = np.flatnonzero(kinds == UNKNOWN)
    kinds[open_] = KINDS.index("other")
    if len(voters):
        for at, similarity in zip(
            open_, text_embeddings[positions[open_]] @ text_embeddings[voters].T, strict=True
        ):
            nearest = largest(similarity, _VOTERS)
            kinds[at] = np.bincount(
                stated[voters[nearest]], np.exp(10 * similarity[nearest])
            ).argmax()
    return kinds
