"""Weighted alternating least squares (thesis chapter 4, Eq. 4.1 and 4.2).

Minimises the sum over cells of weight * (target - u.v)^2, plus a penalty on the factors. As in
Takács et al. (2011), each half-step takes a few conjugate-gradient steps from the last solution,
here for all rows at once, so that an iteration costs time in proportion to the listed cells.
"""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

_STEPS = 2  # of conjugate gradients in each half-step


@dataclass(frozen=True, slots=True)
class Factors:
    """A low-rank factorisation of a matrix."""

    rows: Floats  # (rows, rank)
    columns: Floats  # (columns, rank)

    @property
    def scores(self) -> Floats:
        """The reconstructed matrix (rows, columns)."""
        return self.rows @ self.columns.T


@dataclass(frozen=True, slots=True)
class _Cells:
    """The cells with a target and weight of their own, in order of row."""

    rows: Ints
    columns: Ints
    weighted_targets: Floats
    extra_weights: Floats  # beyond the background's


def fit_signs(signs: Ints, *, rank: int, penalty: float, iterations: int, seed: int) -> Factors:
    """Factorise a matrix of +1 (possible), -1 (impossible) and 0 (unknown), as the thesis does.

    Unknown cells have no weight. `penalty` is the L2 coefficient.
    """
    cells = np.nonzero(signs != 0)
    weights = np.ones(len(cells[0]))
    return _fit(signs.shape, cells, signs[cells], weights, 0, rank, penalty, iterations, seed)


def fit_counts(
    counts: Ints, *, rank: int, penalty: float, trust: float, iterations: int, seed: int
) -> Factors:
    """Factorise a matrix of counts as implicit feedback (Hu et al., 2008).

    An empty cell has target 0 and weight 1. Any other has target 1 and the weight
    `count_weights(count, trust)`.
    """
    cells = np.nonzero(counts > 0)
    weights = count_weights(counts[cells], trust)
    targets = np.ones(len(weights))
    return _fit(counts.shape, cells, targets, weights, 1, rank, penalty, iterations, seed)


def count_weights(counts: Ints, trust: float) -> Floats:
    """Return the confidence 1 + trust * log(1 + count) of each count."""
    return 1 + trust * np.log1p(counts)


def decide(scores: Floats, threshold: float) -> Ints:
    """Return +1 or -1 where a score is beyond the threshold, and 0 otherwise (Eq. 4.2)."""
    return np.where(np.abs(scores) > threshold, np.sign(scores), 0).astype(int)


def _fit(
    shape: tuple[int, ...],
    cells: tuple[Ints, ...],
    targets: Floats | Ints,
    weights: Floats,
    background: float,
    rank: int,
    penalty: float,
    iterations: int,
    seed: int,
) -> Factors:
    rows, columns = cells
    values = np.array([weights * targets, weights - background], dtype=np.float32)
    order = np.argsort(columns, kind="stable")
    by_row = _Cells(rows, columns, *values)
    by_column = _Cells(columns[order], rows[order], *values[:, order])
    left = np.zeros((shape[0], rank), dtype=np.float32)
    right = 0.1 * np.random.default_rng(seed).standard_normal((shape[1], rank), dtype=np.float32)
    for _ in range(iterations):
        _improve(left, right, by_row, background, penalty)
        _improve(right, left, by_column, background, penalty)
    return Factors(left, right)


def _improve(
    factors: Floats, fixed: Floats, cells: _Cells, background: float, penalty: float
) -> None:
    """Move `factors`, in place, towards their least-squares solution given `fixed`."""
    from scipy.sparse import csr_array  # reading a fitted model must not wait for scipy

    starts = np.searchsorted(cells.rows, np.arange(len(factors) + 1))
    table = csr_array((cells.weighted_targets, cells.columns, starts), (len(factors), len(fixed)))
    right_side = table @ fixed
    shared = background * (fixed.T @ fixed) + penalty * np.eye(fixed.shape[1], dtype=np.float32)
    cell_factors = fixed.take(cells.columns, axis=0)

    def normal_matrix_times(vectors: Floats) -> Floats:
        table.data = cells.extra_weights * _dots(vectors.take(cells.rows, axis=0), cell_factors)
        return vectors @ shared + table @ fixed

    direction = residual = right_side - normal_matrix_times(factors)
    size = _dots(residual, residual)
    for _ in range(_STEPS):
        product = normal_matrix_times(direction)
        step = (size / (_dots(direction, product) + 1e-20))[:, None]
        factors += step * direction
        residual = residual - step * product
        size, previous = _dots(residual, residual), size
        direction = residual + (size / (previous + 1e-20))[:, None] * direction


def _dots(left: Floats, right: Floats) -> Floats:
    return np.einsum("ij,ij->i", left, right)
