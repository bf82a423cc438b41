"""How do we write many equations as one?

With k regressors there are k + 1 equations like the two of simple regression. A vector is a list of
numbers, and a matrix is a table of them. The data form one: X has a row for each case, and a column
for each coefficient. Its transpose X' is X with its rows and columns swapped.

To multiply a row by a column, multiply their entries in pairs and add. The product AB does that for
each row of A and each column of B. So Xb holds all the fitted values, and X'X the sum of products
of each pair of columns. In code, those are `X @ b` and `X.T @ X`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import add, mul, sub
from typing import TypeAlias, overload

from .errors import PyregError, require_same_length
from .exact import Number, built_in

Vector: TypeAlias = Sequence[Number]


def dot(v: Vector, w: Vector) -> Number:
    """v'w = Σvᵢwᵢ, the dot product. Two vectors are called orthogonal when it is zero.

    >>> dot([1, 2, 3], [4, 5, 6])
    32
    """
    require_same_length("The rows and columns in a product", v, w)
    v, w = built_in(v), built_in(w)
    return sum(map(mul, v, w))


class Matrix:
    """A rectangle of numbers, given row by row. It never changes once made.

    >>> X = Matrix([[1, 0], [1, 1], [1, 2]])
    >>> X.T @ X
    Matrix([[3, 3], [3, 5]])
    >>> X @ [10, 1]
    (10, 11, 12)
    """

    __slots__ = ("rows",)

    def __init__(self, rows: Iterable[Iterable[Number]]) -> None:
        try:
            self.rows = tuple(map(tuple, map(built_in, rows)))
        except TypeError:
            raise PyregError(
                "A matrix is a list of rows, as in Matrix([[1, 2], [3, 4]])."
            ) from None
        require_same_length("The rows of a matrix", *self.rows)

    @staticmethod
    def from_columns(columns: Iterable[Iterable[Number]]) -> Matrix:
        return Matrix(columns).T

    @staticmethod
    def identity(size: int) -> Matrix:
        """I, the matrix that changes nothing: I @ A == A."""
        return Matrix([int(i == j) for j in range(size)] for i in range(size))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0]) if self.rows else 0

    @property
    def T(self) -> Matrix:
        """The transpose A', whose rows are the columns of A."""
        return Matrix(zip(*self.rows))

    @property
    def diagonal(self) -> Vector:
        return tuple(self.rows[i][i] for i in range(min(self.shape)))

    def beside(self, other: Matrix) -> Matrix:
        """[A | B], the two side by side."""
        require_same_length("Columns that stand side by side", self, other)
        return Matrix(map(add, self, other))

    @overload
    def __matmul__(self, other: Matrix) -> Matrix: ...
    @overload
    def __matmul__(self, other: Vector) -> Vector: ...
    def __matmul__(self, other: Matrix | Vector) -> Matrix | Vector:
        """Entry (i, j) of AB is row i of A times column j of B."""
        if isinstance(other, Matrix):
            require_same_length("The rows and columns in a product", *self.rows[:1], other)
            return Matrix(_row_times(row, other) for row in self)
        return tuple(dot(row, other) for row in self)

    def __add__(self, other: Matrix) -> Matrix:
        return self._entry_by_entry(add, other)

    def __sub__(self, other: Matrix) -> Matrix:
        return self._entry_by_entry(sub, other)

    def _entry_by_entry(self, operation: Callable[..., Number], other: Matrix) -> Matrix:
        require_same_length("The columns of matrices in a sum", self, other)
        require_same_length("The rows of matrices in a sum", *self.rows[:1], *other.rows[:1])
        return Matrix(map(operation, mine, theirs) for mine, theirs in zip(self, other))

    def __neg__(self) -> Matrix:
        return self * -1

    def __mul__(self, factor: Number) -> Matrix:
        """Every entry times one number. The product of two matrices is @."""
        if isinstance(factor, Matrix):
            return NotImplemented
        return Matrix([factor * entry for entry in row] for row in self)

    __rmul__ = __mul__

    def __getitem__(self, place: int | tuple[int, int]) -> Number:
        """A[i, j] is an entry and A[i] a row, counting from 0."""
        return self.rows[place[0]][place[1]] if isinstance(place, tuple) else self.rows[place]

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self.rows)

    def __repr__(self) -> str:
        rows = ", ".join(f"[{', '.join(map(str, row))}]" for row in self)
        return f"Matrix([{rows}])"


def _row_times(row: Vector, B: Matrix) -> Vector:
    """The dot product of a row with each column of B, leaving out the row's zeros to save time."""
    factors = [entry for entry in row if entry]
    if not factors:
        return [0] * B.shape[1]
    columns = zip(*(row_of_B for entry, row_of_B in zip(row, B) if entry))
    return [sum(map(mul, factors, column)) for column in columns]


def quadratic_form(A: Matrix, v: Vector) -> Number:
    """v'Av. If A holds the covariances of z₁, z₂, …, it is the variance of v₁z₁ + v₂z₂ + ….

    >>> quadratic_form(Matrix([[2, 1], [1, 3]]), [1, -1])
    3
    """
    return dot(_row_times(v, A), v)
