"""A complete ranking whose rows are built only when they are read."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, overload

from numpy.typing import NDArray

from core.arrays import Floats, Ints, largest

Row = TypeVar("Row")


class Ranking(Sequence[Row]):
    """Rows in order of falling probability. It can be indexed, sliced and compared like a tuple.

    An answer ranks some 700 places and most callers read ten, so building every row would take
    longer than the prediction does.

    The row of the place at position `at` is `row(*labels[at], probabilities[at], ...)`, followed
    by its value in each of `columns`.
    """

    def __init__(
        self,
        row: Callable[..., Row],
        labels: Sequence[tuple[str, ...]],
        probabilities: Floats,
        *columns: NDArray[Any],
    ) -> None:
        self._row, self._labels, self._columns = row, labels, (probabilities, *columns)
        self._order = largest(probabilities, len(probabilities))

    def __len__(self) -> int:
        return len(self._order)

    def __iter__(self) -> Iterator[Row]:
        return self._rows(self._order)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, index: int | slice) -> Row | tuple[Row, ...]:
        if isinstance(index, slice):
            return tuple(self._rows(self._order[index]))
        return next(self._rows(self._order[[index]]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ranking | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))

    def _rows(self, positions: Ints) -> Iterator[Row]:
        columns = (column[positions].tolist() for column in self._columns)
        for at, *values in zip(positions.tolist(), *columns, strict=True):
            yield self._row(*self._labels[at], *values)
