"""What does a regression need to know about the data?

Only sums of products: X'X, X'y and y'y. With one regressor they are n, Σx, Σx², Σy, Σxy and Σy².
However many rows there are, the rest of Part I needs only these few numbers.
Libraries avoid them because forming X'X in floats loses half the digits. Summed exactly, it
loses none, and the order of the rows cannot matter.

From here on, a function that goes through the rows takes each variable as a plain sequence or as a
`Column`: an exact sequence with + − × ÷ row by row, and a `total()`. `Values` means either, and
`column_of` makes a Column of it. `Variables` means a Matrix, given by rows, or a list of columns.
Three products go through all the rows. For speed, the book imports them ready-made:

    cross_products(X)        X'X
    combination(X, b)        Xb
    quadratic_forms(X, A)    x'Ax for each row x of X
"""

from __future__ import annotations

from typing import NamedTuple

from .exact import Number, exact
from .matrix import Matrix, Vector
from .numeric.column import Values, Variables, columns_of
from .numeric.kernels import cross_products


class Sums(NamedTuple):
    """n, X'X, X'y and y'y. In these names, t stands for the transpose.

    Those of two sets of rows add up to those of all the rows, so a file can be read in blocks.

    >>> first, second = Sums(1, Matrix([[1]]), [3], 9), Sums(2, Matrix([[2]]), [4], 10)
    >>> first + second
    Sums(n=3, XtX=Matrix([[3]]), Xty=(7,), yty=19)
    """

    n: Number
    XtX: Matrix
    Xty: Vector
    yty: Number

    def __add__(self, other: Sums) -> Sums:  # type: ignore[override]
        Xty = tuple(mine + theirs for mine, theirs in zip(self.Xty, other.Xty))
        return Sums(self.n + other.n, self.XtX + other.XtX, Xty, self.yty + other.yty)


def with_intercept(*regressors: Vector) -> Matrix:
    """The matrix X: a column of ones, whose coefficient is b₀, and then the regressors.

    >>> with_intercept([0, 1, 2])
    Matrix([[1, 0], [1, 1], [1, 2]])
    """
    return Matrix([1, *row] for row in Matrix.from_columns(map(exact, regressors)))


def sums_of_products(X: Variables, y: Values, weights: Values | None = None) -> Sums:
    """X'X, X'y and y'y; or, with weights on the diagonal of W, X'WX, X'Wy and y'Wy.

    With y set beside X as one more column, a single table of cross products holds all three.

    For b, a row of weight 2 counts as if it stood in the data twice: that is weighted least
    squares. It is still one observation, so n does not change.

    >>> sums_of_products(with_intercept([0, 1, 2]), [1, 2, 4])
    Sums(n=3, XtX=Matrix([[3, 3], [3, 5]]), Xty=(7, 10), yty=21)
    """
    *x_rows, y_row = cross_products([*columns_of(X), y], weights)
    return Sums(n=len(y), XtX=Matrix(row[:-1] for row in x_rows), Xty=y_row[:-1], yty=y_row[-1])
