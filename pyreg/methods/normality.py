"""Are the errors normal?

Least squares does not need them to be. Exact t and F tests do, and so do prediction intervals.
Jarque and Bera compare the residuals' skewness and kurtosis with the normal's, which takes a large
sample. Shapiro and Wilk suit a small one too. They measure how straight the Q-Q plot is, which sets
the sorted residuals against the places where sorted normal values tend to fall.

Each function takes the residuals as deviations from their mean.

Theory: proofs/test_normality.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..exact import Number, ratio, square_root
from ..matrix import dot
from ..numeric.column import Values, column_of
from ..numeric.laws.normal_quantiles import falling_quantiles
from ..numeric.laws.shapiro_wilk import upper_weights


class Shape(NamedTuple):
    skewness: Number  # 0 if the two tails are alike
    kurtosis: Number  # 3 for the normal, and more if the tails are longer


def shape(e: Values) -> Shape:
    """The means of e³ and e⁴, in units of the standard deviation.

    >>> print(*shape([-1, -1, -1, -1, 4]))  # e², e³ and e⁴ have the means 4, 12 and 52
    3/2 13/4
    """
    e = column_of(e)
    squares = e * e
    m2, m3, m4 = (ratio(x.total(), len(e)) for x in (squares, squares * e, squares * squares))
    return Shape(skewness=m3 / (m2 * square_root(m2)), kurtosis=m4 / (m2 * m2))


def jarque_bera_statistic(n: int, shape: Shape) -> Number:
    """n(S²/6 + (K − 3)²/24), which is about χ²(2).

    In large normal samples S and K are independent, with the variances 6/n and 24/n. So each part
    is the square of a standard normal.

    >>> print(jarque_bera_statistic(6, Shape(skewness=0, kurtosis=1)))
    1
    """
    return n * (ratio(shape.skewness**2, 6) + ratio((shape.kurtosis - 3) ** 2, 24))


def normal_scores(n: int, offset: float) -> list[float]:
    """Where n sorted normal values tend to fall: the horizontal axis of a Q-Q plot.

    The ith is the quantile at the share (i − offset)/(n + 1 − 2 offset), which is nearly i/n.

    >>> [round(z, 3) for z in normal_scores(2, offset=1 / 2)]  # the quartiles
    [-0.674, 0.674]
    """
    # The normal is symmetric, so only the lower half is computed, from the middle outwards.
    shares = ((i - offset) / (n + 1 - 2 * offset) for i in range(n // 2, 0, -1))
    lower_half = list(falling_quantiles(shares))
    middle = [0.0] if n % 2 else []
    return [*reversed(lower_half), *middle, *(-z for z in lower_half)]


def shapiro_wilk_statistic(e: Sequence[float]) -> float:
    """W, the squared correlation of the sorted residuals with weights that normal ones follow.

    The weights are nearly the normal scores, scaled so that their squares sum to 1. The lower half
    mirrors the upper, so each weight multiplies a range: the largest residual less the smallest,
    and so on inwards. They and W's distribution are tabled in numeric/laws/shapiro_wilk.py.

    >>> round(shapiro_wilk_statistic([-4, -1, 5]), 4)  # one weight, √½: ½ × 9² / 42
    0.9643
    """
    e, n = sorted(e), len(e)
    weights = upper_weights(normal_scores(n, offset=3 / 8)[: n // 2], n)
    ranges = [e[-1 - i] - e[i] for i in range(n // 2)]
    return min(1.0, dot(weights, ranges) ** 2 / dot(e, e))  # rounding must not take it past 1
