"""Are the errors normal?

Least squares does not need them to be. Exact t and F tests do, and so do prediction intervals.
Jarque and Bera compare the residuals' skewness and kurtosis with the normal's, which takes a large
sample. Shapiro and Wilk measure how straight the Q-Q plot is, which suits a small one too.

Each function takes the residuals as deviations from their mean.

Theory: proofs/test_normality.py.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..distributions import Normal
from ..exact import Number, ratio, square_root
from ..matrix import dot
from ..numeric.column import Values, column_of
from ..numeric.normal_quantiles import falling_quantiles
from .bounded import Bounded


class Shape(NamedTuple):
    skewness: Number  # 0 if the two tails are alike
    kurtosis: Number  # 3 for the normal, and more if the tails are longer


def shape(e: Values) -> Shape:
    """The means of e³ and e⁴, in units of the standard deviation.

    >>> print(*shape([-1, -1, -1, -1, 4]))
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
    shares = ((i - offset) / (n + 1 - 2 * offset) for i in range(n // 2, 0, -1))
    lower_half = list(falling_quantiles(shares))
    middle = [0.0] if n % 2 else []
    return [*reversed(lower_half), *middle, *(-z for z in lower_half)]


def shapiro_wilk_statistic(e: Sequence[float]) -> float:
    """W, the squared correlation of the sorted residuals with weights that normal ones follow.

    The weights have a length of 1, and the lower half mirrors the upper. So each weight multiplies
    a range: the largest residual less the smallest, and so on inwards.

    >>> round(shapiro_wilk_statistic([-4, -1, 5]) * 28, 9)
    27.0
    """
    e = sorted(e)
    ranges = [e[-1 - i] - e[i] for i in range(len(e) // 2)]
    return min(1.0, dot(_upper_weights(len(e)), ranges) ** 2 / dot(e, e))


# Neither the best weights nor the distribution of W has a formula. Royston (algorithm AS R94)
# fitted these polynomials to them, for up to 5,000 rows. The lowest power comes first.
_LARGEST_WEIGHT = (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056)
_SECOND_WEIGHT = (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)
_MEAN = (-1.5861, -0.31082, -0.083751, 0.0038915)
_LOG_SD = (-0.4803, -0.082676, 0.0030302)
_MEAN_TO_11_ROWS = (0.544, -0.39978, 0.025054, -6.714e-4)
_LOG_SD_TO_11_ROWS = (1.3822, -0.77857, 0.062767, -0.0020322)


def _upper_weights(n: int) -> list[float]:
    """Greatest first: the normal scores, corrected at the very end. Their squares sum to 1/2."""
    if n == 3:
        return [math.sqrt(0.5)]
    scores = [-z for z in normal_scores(n, offset=3 / 8)[: n // 2]]
    length = math.sqrt(2 * dot(scores, scores))
    corrections = [_LARGEST_WEIGHT] if n <= 5 else [_LARGEST_WEIGHT, _SECOND_WEIGHT]
    ends = [z / length + _polynomial(c, n**-0.5) for z, c in zip(scores, corrections)]
    rest = scores[len(ends) :]
    scale = math.sqrt((0.5 - dot(ends, ends)) / dot(rest, rest))
    return ends + [z * scale for z in rest]


class ShapiroWilkLaw(Bounded):
    """The distribution of W: exact for three values, and otherwise normal after a log or two.

    >>> round(ShapiroWilkLaw(20).ppf(0.05), 2)
    0.9
    """

    symbol = "W"

    def __init__(self, n: int) -> None:
        least_possible = {3: 0.75, 4: 0.6}.get(n, 0.0)
        super().__init__(least_possible, 1.0)
        self.n = n

    def tails(self, x: float) -> tuple[float, float]:
        n = self.n
        if n == 3:
            above = 6 / math.pi * math.acos(math.sqrt(x))
            return 1 - above, above
        if n <= 11:
            nearly_normal = -math.log(0.459 * n - 2.273 - math.log1p(-x))
            mean, log_sd = _polynomial(_MEAN_TO_11_ROWS, n), _polynomial(_LOG_SD_TO_11_ROWS, n)
        else:
            nearly_normal = math.log1p(-x)
            mean, log_sd = _polynomial(_MEAN, math.log(n)), _polynomial(_LOG_SD, math.log(n))
        z = (nearly_normal - mean) / math.exp(log_sd)
        return Normal().sf(z), Normal().cdf(z)


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    return sum(c * x**power for power, c in enumerate(coefficients))
