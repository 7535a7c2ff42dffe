"""Foods that are eaten with the same things (Achananuparp and Weber 2016, sections 2.1 and 2.2).

This is the fitting side, and imports scipy.
"""

from collections.abc import Collection, Hashable, Sequence

import numpy as np
from scipy import sparse

from core.arrays import Floats, shares, unit
from core.models.meals.salient_features import Features

RANK = 500  # the paper's k
KEPT = 200  # of its dimensions; chosen, like the root in `context_vectors`, on validation foods
_SHARPNESS = 6  # of the preference for foods with nearly the same features


def incidence(
    sets: Sequence[Collection[Hashable]], columns: Sequence[Hashable]
) -> sparse.csr_array:
    """Return a matrix (sets, columns) with 1 where a set holds that column's value."""
    position = {member: at for at, member in enumerate(columns)}
    rows = [sorted({position[each] for each in members if each in position}) for members in sets]
    starts = np.cumsum([0, *map(len, rows)])
    ones = np.ones(starts[-1], dtype=np.float32)
    members = np.array([at for row in rows for at in row], dtype=int)
    return sparse.csr_array((ones, members, starts), shape=(len(sets), len(columns)))


def pair_counts(meals: sparse.csr_array) -> sparse.csr_array:
    """From a matrix (meals, foods), count the meals that hold each pair. The diagonal is zero."""
    together = sparse.csr_array(meals.T @ meals)
    together.setdiag(0)
    together.eliminate_zeros()
    return together


def ppmi(together: sparse.csr_array) -> sparse.csr_array:
    """Return positive PMI (foods, foods), weighted by the root of the commoner's count (Eq. 1)."""
    pairs, totals = together.tocoo(), together.sum(axis=1, dtype=np.float64)
    food, context = totals[pairs.row], totals[pairs.col]
    pmi = np.log(pairs.data * totals.sum() / (food * context))
    weighted = np.maximum(pmi * np.sqrt(np.maximum(food, context)), 0).astype(np.float32)
    return sparse.csr_array((weighted, (pairs.row, pairs.col)), shape=together.shape)


def svd_rows(matrix: sparse.csr_array, rank: int = RANK) -> Floats:
    """Return UΣ (foods, rank) of a symmetric matrix, largest singular value first.

    Its rows have the same dot products as those of the paper's rank-k matrix.
    """
    values, vectors = np.linalg.eigh(matrix.toarray())
    strongest = np.argsort(-np.abs(values))[:rank]
    return vectors[:, strongest] * np.abs(values[strongest])


def context_vectors(rows: Floats) -> Floats:
    """Turn UΣ into the unit rows of U√Σ, since the paper's dot product favours common foods."""
    strengths = np.linalg.norm(rows[:, :KEPT], axis=0)
    rooted = rows[:, :KEPT] / np.sqrt(np.maximum(strengths, 1e-6))
    # A food with no context has only rounding errors, which scaling would blow up.
    return unit(rooted) * (np.linalg.norm(rows, axis=1, keepdims=True) > 1e-2)


def neighbour_weights(
    wanted: Sequence[Features], eaten: Sequence[Features], meals: Floats
) -> Floats:
    """Return weights (wanted, eaten) over the surveyed foods that share a food feature.

    The paper ranks only foods that are in its diaries. These weights give any other food the mean
    context of its neighbours. `meals` counts the meals of each surveyed food.
    """
    features = sorted(set().union(*wanted, *eaten))
    weights = np.array([1 if each.is_food and not each.broad else 0.3 for each in features])
    left, right = incidence(wanted, features), incidence(eaten, features)
    shared = (left * weights @ right.T).toarray()
    jaccard = shared / np.maximum((left @ weights)[:, None] + right @ weights - shared, 1e-9)
    related = (left * np.array([each.is_food for each in features]) @ right.T).toarray() > 0
    return shares(related * jaccard**_SHARPNESS * np.sqrt(meals)).astype(np.float32)
