"""Are the errors normal?

Least squares does not need them to be. Exact t and F tests do, and so do prediction intervals.
Jarque and Bera compare the residuals' skewness and kurtosis with the normal's, which takes a large
sample. Shapiro and Wilk suit a small one too. They measure how straight the Q-Q plot is, which sets
the sorted residuals against the places where sorted normal values tend to fall.

Theory: proofs/test_normality.py.
"""

from __future__ import annotations

from typing import NamedTuple

from ..distributions import ChiSquared
from ..exact import Number, ratio, square_root
from ..inference import Outcome
from ..matrix import dot
from ..numeric.column import Values, column_of
from ..numeric.laws.lopsided import Lopsided
from ..numeric.laws.shapiro_wilk import ShapiroWilkLaw, falling_quantiles, upper_weights


class JarqueBera(NamedTuple):
    skewness: Number  # 0 if the two tails are alike
    kurtosis: Number  # 3 for the normal, and more if the tails are longer
    outcome: Outcome


def jarque_bera(e: Values) -> JarqueBera:
    """The skewness S and kurtosis K are the means of e³ and e⁴, in units of the standard deviation.

    In large normal samples S and K − 3 are independent, with the mean zero and the variances 6/n
    and 24/n. So the statistic

        n (S²/6 + (K − 3)²/24)

    adds the squares of two standard normals, and is about χ²(2).

    >>> found = jarque_bera([-1, -1, -1, -1, 4])  # e², e³ and e⁴ have the means 4, 12 and 52
    >>> print(found.skewness, found.kurtosis, round(found.outcome.statistic, 3))
    3/2 13/4 1.888
    """
    e, n = column_of(e), len(e)
    deviations = e - e.mean()
    squares = deviations * deviations
    m2, m3, m4 = squares.mean(), (squares * deviations).mean(), (squares * squares).mean()
    skewness, kurtosis = m3 / (m2 * square_root(m2)), m4 / (m2 * m2)
    statistic = n * (ratio(skewness**2, 6) + ratio((kurtosis - 3) ** 2, 24))
    return JarqueBera(skewness, kurtosis, Outcome(float(statistic), ChiSquared(2)))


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


def shapiro_wilk(e: Values) -> Outcome:
    """W, the squared correlation of the sorted residuals with weights that normal ones follow.

    The weights are nearly the normal scores, scaled so that their squares sum to 1. The lower half
    mirrors the upper, so each weight multiplies a range: the largest residual less the smallest,
    and so on inwards. They and W's distribution are tabled in numeric/laws/shapiro_wilk.py. It is
    a small W that speaks against normal errors.

    These three values have the range 9 and the sum of squares 42. Their one weight is √½, so W is
    ½ × 9²/42. With one far outlier among six, the plot bends and W falls.

    >>> round(shapiro_wilk([-4, -1, 5]).statistic, 4)
    0.9643
    >>> outcome = shapiro_wilk([1, 2, 3, 4, 5, 20])
    >>> round(outcome.statistic, 2), round(outcome.p, 3)
    (0.69, 0.005)
    """
    e, n = column_of(e), len(e)
    in_order = sorted((e - e.mean()).floats())
    weights = upper_weights(normal_scores(n, offset=3 / 8)[: n // 2], n)
    ranges = [in_order[-1 - i] - in_order[i] for i in range(n // 2)]
    w = dot(weights, ranges) ** 2 / dot(in_order, in_order)
    return Lopsided(min(w, 1.0), ShapiroWilkLaw(n), "less")  # rounding must not take it past 1
