"""Does the fit hang on a few rows?

The fitted values are ŷ = X(X'X)⁻¹X'y, so each is a weighted sum of all the y. The weight that a
row's own y has in it is the row's leverage h. It is high where the regressors are unusual.

A row of high leverage can move the line. It does move it when its residual is large as well. No
refit is needed to see how far. Say that a fit made without the row misses it by m. Lower that
row's y by m, and it lies on that fit and no longer pulls at it. But lowering y by m lowers ŷ by hm,
and so the residual by (1 − h)m, which must be all of e. Hence

    m = e/(1 − h),

and the row adds em = e²/(1 − h) to the residual sum of squares. With weights, e stands for √w e.

Theory: proofs/test_influence.py.
"""

from __future__ import annotations

import math

from ..exact import Number
from ..inference import mean_variances
from ..matrix import Matrix
from ..numeric.column import Column, Values, Variables, column_of


def leverages(X: Variables, XtX_inverse: Matrix, weights: Values | Number = 1) -> Column:
    """h = w x'(X'WX)⁻¹x, which is also the variance of a fitted value over that of its error.

    Without weights, w is 1. Each h lies between 0 and 1, and together they add up to k + 1.

    >>> print(*leverages([[1, 1, 1], [0, 1, 2]], Matrix([["5/6", "-1/2"], ["-1/2", "1/2"]])))
    5/6 1/3 5/6
    """
    return mean_variances(XtX_inverse, X) * weights


def residual_variances(h: Values, error_variance: Number) -> Column:
    """σ̂²(1 − h). Of an error's variance, the share h goes into the fitted value; e has the rest.

    >>> print(*residual_variances(["5/6", "1/3"], error_variance=6))
    1 4
    """
    variances: Column = (1 - column_of(h)) * error_variance
    return variances


def variances_without_own_row(variances: Values, squares: Values, df_residual: int) -> Column:
    """The same with each row's σ̂² taken from the other rows, which an outlier cannot swell.

    That σ̂² is (df σ̂² − e²/(1 − h)) / (df − 1). Multiplied by 1 − h, it is df times the variance
    above, less e², over df − 1.

    >>> print(*variances_without_own_row([2, 3], squares=[4, 1], df_residual=3))
    1 4
    """
    return (column_of(variances) * df_residual - squares) / (df_residual - 1)


def scaled_residual(e: float, variance: float) -> float:
    """A residual over its standard error.

    With the first of the two variances above it is called standardized. With the second it is
    called studentized, and under normal errors it follows Student's t, since top and bottom are
    then independent.

    >>> scaled_residual(-3, variance=4)
    -1.5
    """
    return e / math.sqrt(variance)


def cooks_distance(
    standardized: Number, fitted_variance: Number, residual_variance: Number, parameters: int
) -> Number:
    """How far all the fitted values move if the row is left out: Σ(change in ŷ)² / ((k + 1)σ̂²).

    The sum is hm². So this is the squared standardized residual times h/(1 − h), over the k + 1
    `parameters`: large only if the row is both ill fitted and unusual. The ratio h/(1 − h) is that
    of the variances of its ŷ and its e.

    >>> cooks_distance(standardized=2, fitted_variance=1, residual_variance=4, parameters=2)
    0.5
    """
    return standardized * standardized * fitted_variance / (residual_variance * parameters)
