"""What should be done when some rows are noisier than others?

Suppose that row i's error has the variance σ²/wᵢ, with wᵢ known: a mean over wᵢ people, say.
Multiply that row by √wᵢ. Its error then has the variance σ² like every other, so least squares on
the multiplied rows is again the best linear unbiased estimator. It minimises Σwe². With the weights
w on the diagonal of a matrix W, its normal equations are

    X'WXb = X'Wy.

Each product there holds √w twice, so no root is left: `sums_of_products(X, y, w)` gives its sums
exactly, and all of Part I follows as it stands. Only what concerns a single row needs more.

Theory: proofs/test_weights.py.

Say that the last of these three rows is a mean over four people. The line leans towards it, and is
the very one that plain least squares finds once that row is multiplied by √4.

>>> from pyreg.methods.regression import regress
>>> X, y, w = [[1, 1, 1], [0, 1, 2]], [1, 2, 4], [1, 1, 4]
>>> print(*regress(X, y).b, "|", *regress(X, y, weights=w).b)
5/6 3/2 | 17/21 11/7
>>> print(*regress([equalised(x, w) for x in X], equalised(y, w)).b)
17/21 11/7
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul

from ..exact import Number
from ..numeric.column import Column, Values, column_of


def equalised(x: Values, weights: Values) -> Column:
    """√w x: a variable as it stands in the multiplied rows, whose errors have equal variances.

    So it is √w e, not e, that a plot or a test of the residuals should look at.

    >>> print(*equalised([1, 1, 5], weights=[4, 9, 1]))
    2 3 5
    """
    return column_of(weights).roots() * x


def error_variances(error_variance: Number, weights: Values) -> Column:
    """σ̂²/w for each row. In a weighted fit, σ̂² itself belongs to a row of weight 1.

    >>> print(*error_variances(6, weights=[1, 2, 4]))
    6 3 3/2
    """
    variances: Column = error_variance / column_of(weights)
    return variances


def log_likelihood_of_weights(weights: Values) -> Number:
    """½Σ log w, which the weights add to the log-likelihood of the multiplied rows.

    Multiplying y by √w spreads its density that much thinner. The likelihood of y itself puts the
    factor back. The logarithms are summed exactly, so blocks of rows add up in any order.

    >>> round(float(log_likelihood_of_weights([1, 4])), 4)  # log 2
    0.6931
    """
    return Column.from_floats(column_of(weights).logs()).total() / 2


def weighted_total(values: Sequence[float], weights: Sequence[float] | None) -> float:
    """Σwx in floats. A weight can also be read as a count: a row of weight 2 stands for two rows.

    >>> weighted_total([1, 10], None), weighted_total([1, 10], weights=[2, 1])
    (11.0, 12.0)
    """
    return math.fsum(values if weights is None else map(mul, weights, values))


def weighted_mean(values: Values, weights: Values | None) -> Number:
    """Σwx / Σw, which is what weighted least squares gives for an intercept alone.

    >>> print(weighted_mean([1, 10], weights=[2, 1]), weighted_mean([1, 10], None))
    4 11/2
    """
    x = column_of(values)
    if weights is None:
        return x.mean()
    w = column_of(weights)
    return (w * x).total() / w.total()
