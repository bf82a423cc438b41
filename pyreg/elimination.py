"""How do we solve a system of linear equations?

Swapping two equations, scaling one, or subtracting a multiple of one from another leaves the
solution as it was. Write each equation as a row of a matrix. Gaussian elimination picks an entry in
the first column that is not zero, the pivot, and divides its row by it. Subtracting multiples of
that row clears the rest of the column. The other columns follow, until each equation holds a single
unknown. Solving, inverting, the determinant and the rank are four ways to read the result.

It asks only + − × ÷ of the entries, so it runs on Fractions (exactly), Decimals (to any number of
digits), symbols (for all data at once) and floats (with their rounding error).
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from .errors import SingularMatrixError, require_same_length
from .exact import Number, exact, ratio
from .matrix import Matrix, Vector

# Given the rows, the first row still free and a column: the row to pivot on, or None for none.
PivotRule: TypeAlias = Callable[[Sequence[Vector], int, int], int | None]


class Step(NamedTuple):
    """Row `found_in` moved up to `row`, was divided by `pivot`, and cleared `column`."""

    column: int
    row: int
    found_in: int
    pivot: Number


class Elimination(NamedTuple):
    reduced: Matrix
    steps: tuple[Step, ...]


def largest_pivot(rows: Sequence[Vector], top: int, column: int) -> int | None:
    """Partial pivoting: dividing by the largest entry keeps rounding errors from growing.

    >>> largest_pivot([[1, 5], [-3, 0]], top=0, column=0)
    1
    """
    best = max(range(top, len(rows)), key=lambda i: abs(rows[i][column]))
    return best if rows[best][column] else None


def diagonal_pivot(rows: Sequence[Vector], top: int, column: int) -> int | None:
    """Straight down the diagonal, with no search.

    That suits a matrix of the form X'X, where a zero on the diagonal means a column of zeros.
    """
    return column if rows[column][column] else None


def eliminate(
    A: Matrix,
    columns: int | None = None,
    choose_pivot: PivotRule = largest_pivot,
    watch: Callable[[Step, Matrix], object] | None = None,
) -> Elimination:
    """Reduce the first `columns` columns of A (Gauss–Jordan); the rest are carried along.

    A column with no pivot is a combination of those before it: a sum of multiples of them. It is
    passed over. `watch` is shown each step and the matrix that it leaves.

    Here are the equations 3b₀ + 3b₁ = 7 and 3b₀ + 5b₁ = 10. The last column ends as their solution.

    >>> eliminate(Matrix([[3, 3, 7], [3, 5, 10]])).reduced
    Matrix([[1, 0, 5/6], [0, 1, 3/2]])
    """
    rows = [list(row) for row in A]
    steps: list[Step] = []
    for column in range(A.shape[1] if columns is None else columns):
        top = len(steps)
        found = choose_pivot(rows, top, column) if top < len(rows) else None
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        span = _nonzero_span(rows[top], column)
        rows[top][span] = pivot_row = [ratio(entry, pivot) for entry in rows[top][span]]
        for i, row in enumerate(rows):
            factor = row[column]
            if factor and i != top:
                row[span] = [mine - factor * its for mine, its in zip(row[span], pivot_row)]
        steps.append(Step(column, top, found, pivot))
        if watch:
            watch(steps[-1], Matrix(rows))
    return Elimination(Matrix(rows), tuple(steps))


def _nonzero_span(row: Vector, start: int) -> slice:
    """The stretch of a pivot row outside which it is zero, and so changes no other row."""
    return slice(start, next(j for j in range(len(row), start, -1) if row[j - 1]))


def solve_all(A: Matrix, B: Matrix, choose_pivot: PivotRule = largest_pivot) -> Matrix:
    """The Z with AZ = B. Set the two side by side, as [A | B], and elimination leaves [I | Z].

    I is the identity matrix, with ones on its diagonal and zeros elsewhere.

    >>> solve_all(Matrix([[0, 1], [2, 0]]), Matrix([[3, 5], [4, 6]]))
    Matrix([[2, 3], [3, 5]])
    """
    size = _side(A)
    reduced, steps = eliminate(A.beside(B), size, choose_pivot)
    if len(steps) < size:
        column = min(set(range(size)) - {step.column for step in steps})
        raise SingularMatrixError(
            f"Column {column} (counting from 0) is zero or a combination of the columns before "
            "it, so the equations have no single solution. Leave that column out."
        )
    return Matrix(row[size:] for row in reduced)


def solve(A: Matrix, v: Vector, choose_pivot: PivotRule = largest_pivot) -> Vector:
    """The z with Az = v.

    >>> print(*solve(Matrix([[3, 3], [3, 5]]), [7, 10]))
    5/6 3/2
    """
    return tuple(z for [z] in solve_all(A, Matrix.from_columns([v]), choose_pivot))


def inverse(A: Matrix) -> Matrix:
    """A⁻¹, the solution of AZ = I.

    >>> inverse(Matrix([[3, 3], [3, 5]]))
    Matrix([[5/6, -1/2], [-1/2, 1/2]])
    """
    return solve_all(A, Matrix.identity(len(A)))


def determinant(A: Matrix) -> Number:
    """The product of the pivots, with a change of sign for each swap; zero if one is lacking.

    >>> print(determinant(Matrix([[1, 2], [3, 4]])))
    -2
    """
    steps = eliminate(A).steps
    if len(steps) < _side(A):
        return 0
    return math.prod(step.pivot if step.found_in == step.row else -step.pivot for step in steps)


def rank(A: Matrix) -> int:
    """The number of independent columns: one for each pivot.

    Rounding would turn a zero into a tiny pivot, so floats are taken at their exact values.

    >>> rank(Matrix([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]]))
    2
    """
    return len(eliminate(Matrix(map(exact, A))).steps)


def null_space(A: Matrix) -> Matrix:
    """Independent solutions of Az = 0, as rows: one for each column that has no pivot.

    The reduced form of such a column spells out how the pivot columns combine to make it.

    >>> null_space(Matrix([[1, 0, 2], [0, 1, 3]]))
    Matrix([[-2, -3, 1]])
    """
    reduced, steps = eliminate(A)
    pivot_row = {step.column: step.row for step in steps}
    columns = range(A.shape[1])
    return Matrix(
        [-reduced[pivot_row[j], free] if j in pivot_row else int(j == free) for j in columns]
        for free in columns
        if free not in pivot_row
    )


def _side(A: Matrix) -> int:
    require_same_length("The rows and columns of a square matrix", A, *A.rows[:1])
    return len(A)
