"""Which coefficients fit best when there are several regressors?

The residuals of a candidate b are e = y − Xb, and e'e is their sum of squares. As with one
regressor, its derivative by the coefficient of a column x is −2Σxe. Together the derivatives are
−2X'(y − Xb), and setting them to zero gives the normal equations

    X'Xb = X'y.

They say that X'e = 0: what the fit leaves over is orthogonal to every regressor. They have one
solution just when no column of X is a combination of the others.

Theory: proofs/test_normal_equations.py, proofs/test_residuals.py.
"""

from __future__ import annotations

from typing import NamedTuple

from .elimination import PivotRule, diagonal_pivot, solve_all
from .exact import Number
from .matrix import Matrix, Vector, dot, quadratic_form
from .moments import Sums, sums_of_products
from .numeric.column import Column, Values, Variables, column_of
from .numeric.kernels import combination


class Estimate(NamedTuple):
    b: Vector
    XtX_inverse: Matrix
    residual_ss: Number
    df_residual: Number


def least_squares(
    sums: Sums, choose_pivot: PivotRule = diagonal_pivot, unreported: int = 0
) -> Estimate:
    """Solve the normal equations. Every linear fit in pyreg is made by this function.

    One elimination turns [X'X | X'y | I] into [I | b | (X'X)⁻¹]. Chapter 11 needs the inverse.
    No residual has to be formed: as X'e = 0, e'e = y'e = y'y − b'X'y. Those k + 1 equations
    also leave only n − k − 1 of the residuals free, and that is the degrees of freedom.

    Each column of the inverse costs as much as b does. So if no one will look at the first few
    coefficients, they can be counted as `unreported`, and their columns are left out.

    >>> fit = least_squares(Sums(n=3, XtX=Matrix([[3, 3], [3, 5]]), Xty=[7, 10], yty=21))
    >>> print(*fit.b, fit.residual_ss, fit.df_residual)
    5/6 3/2 1/6 1
    """
    n, XtX, Xty, yty = sums
    size = len(XtX)
    identity = Matrix(row[unreported:] for row in Matrix.identity(size))
    solved = solve_all(XtX, Matrix.from_columns([Xty]).beside(identity), choose_pivot)
    b = tuple(row[0] for row in solved)
    return Estimate(b, Matrix(row[1:] for row in solved), yty - dot(b, Xty), n - size)


def coefficients(X: Variables, y: Values, weights: Values | None = None) -> Vector:
    """b = (X'X)⁻¹X'y, straight from the data.

    >>> print(*coefficients(Matrix([[1, 0], [1, 1], [1, 2]]), [1, 2, 4]))
    5/6 3/2
    """
    return least_squares(sums_of_products(X, y, weights)).b


def residual_ss_at(sums: Sums, b: Vector) -> Number:
    """e'e for any candidate b, best or not: (y − Xb)'(y − Xb), multiplied out.

    >>> sums = Sums(n=3, XtX=Matrix([[3, 3], [3, 5]]), Xty=[7, 10], yty=21)
    >>> residual_ss_at(sums, [1, 1])  # the line 1 + x misses only (2, 4), and by 1
    1
    """
    return sums.yty - 2 * dot(b, sums.Xty) + quadratic_form(sums.XtX, b)


def least_squares_again(XtX_inverse: Matrix, sums: Sums) -> Estimate:
    """The fit of another y on the same X. It needs no elimination, as b = (X'X)⁻¹X'y.

    >>> X = Matrix([[1, 0], [1, 1], [1, 2]])
    >>> first = least_squares(sums_of_products(X, [1, 2, 4]))
    >>> fit = least_squares_again(first.XtX_inverse, sums_of_products(X, [1, 0, 1]))
    >>> print(*fit.b, fit.residual_ss)
    2/3 0 2/3
    """
    b = XtX_inverse @ sums.Xty
    return Estimate(b, XtX_inverse, residual_ss_at(sums, b), sums.n - len(b))


def fitted_values(X: Variables, b: Vector) -> Column:
    """ŷ = Xb: of all the combinations of the regressors, the one nearest to y.

    >>> X, y = Matrix([[1, 0], [1, 1], [1, 2]]), [1, 2, 4]
    >>> print(*fitted_values(X, coefficients(X, y)))
    5/6 7/3 23/6
    """
    return combination(X, b)


def residuals(y: Values, fitted: Values) -> Column:
    """e = y − ŷ: the part of y that the regressors cannot account for.

    >>> print(*residuals([1, 2, 4], fitted=["5/6", "7/3", "23/6"]))
    1/6 -1/3 1/6
    """
    return column_of(y) - fitted
