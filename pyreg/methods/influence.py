"""Does the fit hang on a few rows?

The fitted values are ŷ = X(X'X)⁻¹X'y, so each is a weighted sum of all the y. The weight that a
row's own y has in it is the row's leverage h. It is high where the regressors are unusual.

A row of high leverage can move the line. It does move it when its residual is large as well. No
refit is needed to see how far: a fit made without the row would miss it by e/(1 − h), and have a
residual sum of squares that is lower by e²/(1 − h). With weights, e stands for √w e.

Theory: proofs/test_influence.py.
"""

from __future__ import annotations

import math

from ..exact import Number
from ..inference import mean_variances
from ..matrix import Matrix
from ..numeric.column import Column, Values, Variables, column_of
from ..numeric.groups import Groups


def leverages(
    X: Variables,
    XtX_inverse: Matrix,
    weights: Values | Number = 1,
    one_over_size: Values | Number = 0,
) -> Column:
    """h = w x'(X'WX)⁻¹x, which is also the variance of a fitted value over that of its error.

    With fixed effects X is within groups, and a row's part in its group's mean adds w / size.

    >>> print(*leverages([[1, 1, 1], [0, 1, 2]], Matrix([["5/6", "-1/2"], ["-1/2", "1/2"]])))
    5/6 1/3 5/6
    """
    return (mean_variances(XtX_inverse, X) + one_over_size) * weights


def leverages_of_groups(groups: Groups, weights: Values) -> Column:
    """That last part on its own: a row's share of its group's weight, or 1/T in a group of T.

    >>> print(*leverages_of_groups(Groups("aabb"), weights=[1, 1, 1, 3]))
    1/2 1/2 1/4 3/4
    """
    return column_of(weights) / groups.by_row(groups.totals(weights))


def residual_variances(h: Values, error_variance: Number) -> Column:
    """σ̂²(1 − h). Of an error's variance, the share h goes into the fitted value; e has the rest.

    >>> print(*residual_variances(["5/6", "1/3"], error_variance=6))
    1 4
    """
    variances: Column = (1 - column_of(h)) * error_variance
    return variances


def variances_without_own_row(variances: Values, squares: Values, df_residual: int) -> Column:
    """The same with each row's σ̂² taken from the other rows, which an outlier cannot swell.

    That σ̂² is (df σ̂² − e²/(1 − h)) / (df − 1). Multiplying by 1 − h gives the formula below.

    >>> print(*variances_without_own_row([2, 3], squares=[4, 1], df_residual=3))
    1 4
    """
    return (column_of(variances) * df_residual - squares) / (df_residual - 1)


def scaled_residual(e: float, variance: float) -> float:
    """A residual over its standard error.

    With the first of the two variances above it is called standardized. With the second it is
    called studentized, and follows Student's t, since top and bottom are then independent.

    >>> scaled_residual(-3, variance=4)
    -1.5
    """
    return e / math.sqrt(variance)


def cooks_distance(
    standardized: Number, fitted_variance: Number, residual_variance: Number, parameters: int
) -> Number:
    """How far all the fitted values move if the row is left out: Σ(change in ŷ)² / (pσ̂²).

    That comes to r² h / ((1 − h) p) for the standardized residual r: large only if the row is both
    ill fitted and unusual. The ratio h/(1 − h) is that of the variances of its ŷ and its e.

    >>> cooks_distance(standardized=2, fitted_variance=1, residual_variance=4, parameters=2)
    0.5
    """
    return standardized * standardized * fitted_variance / (residual_variance * parameters)
