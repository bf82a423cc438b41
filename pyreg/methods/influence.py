"""Does the fit hang on a few rows?

The fitted values are ŷ = X(X'X)⁻¹X'y, so each is a weighted sum of all the y. The weight that a
row's own y has in it is the row's leverage h. It is high where the regressors are unusual.
"""

from __future__ import annotations

from ..exact import Number
from ..inference import mean_variances
from ..matrix import Matrix
from ..numeric.column import Column, Values, Variables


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
