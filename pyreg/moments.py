"""What does a regression need to know about the data?

Only sums of products: X'X, X'y and y'y. With one regressor they are n, Σx, Σx², Σy, Σxy and Σy².
However many rows there are, these few numbers give the coefficients, R² and the standard errors.
Libraries avoid them because forming X'X in floats loses half the digits. Summed exactly, it
loses none, and the order of the rows cannot matter.
"""

from __future__ import annotations

from typing import NamedTuple

from .errors import require_same_length
from .exact import Number, exact
from .matrix import Matrix, Vector, dot


class Sums(NamedTuple):
    n: Number
    XtX: Matrix
    Xty: Vector
    yty: Number


def with_intercept(*regressors: Vector) -> Matrix:
    """The design matrix X: a column of ones, whose coefficient is b₀, and then the regressors.

    >>> with_intercept([0, 1, 2])
    Matrix([[1, 0], [1, 1], [1, 2]])
    """
    return Matrix([1, *row] for row in Matrix.from_columns(map(exact, regressors)))


def sums_of_products(X: Matrix, y: Vector, weights: Vector | None = None) -> Sums:
    """X'X, X'y and y'y; or, with weights on the diagonal of W, X'WX, X'Wy and y'Wy.

    For b, a row of weight 2 counts as if it stood in the data twice: that is weighted least
    squares. It is still one observation, so n does not change.

    Theory: proofs/test_weights.py.

    >>> sums_of_products(with_intercept([0, 1, 2]), [1, 2, 4])
    Sums(n=3, XtX=Matrix([[3, 3], [3, 5]]), Xty=(7, 10), yty=21)
    """
    X, y = Matrix(map(exact, X)), exact(y)
    weights = [1] * len(y) if weights is None else exact(weights)
    require_same_length("The columns of X, y and the weights", X, y, weights)
    WX = Matrix([w * x for x in row] for w, row in zip(weights, X))
    return Sums(len(y), WX.T @ X, WX.T @ y, dot(weights, [value * value for value in y]))
