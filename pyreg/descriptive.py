"""Where does a variable lie, how far does it spread, and does it move with another?

The mean x̄ answers the first. A value's distance from it, x − x̄, is its deviation. The other two
answers come from one quantity, the sum of products of deviations.

Theory: proofs/test_covariance.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from .errors import PyregError, require_pairs, require_values
from .exact import Number, exact, ratio, rounded, square_root


def mean(x: Sequence[Number]) -> Number:
    """x̄ = Σx / n, the point about which the deviations sum to zero.

    >>> print(mean([1, 2, 4]))
    7/3
    """
    require_values(len(x), 1, "A mean")
    return ratio(sum(exact(x)), len(x))


def centred_products(n: Number, sum_x: Number, sum_y: Number, sum_xy: Number) -> Number:
    """Sxy = Σ(x − x̄)(y − ȳ), which multiplies out to Σxy − ΣxΣy / n.

    In floats the second form is notorious: it subtracts two large numbers that nearly cancel.
    In exact arithmetic the two are equal, and the second needs nothing but sums.

    >>> print(centred_products(n=3, sum_x=3, sum_y=7, sum_xy=10))
    3
    """
    return sum_xy - ratio(sum_x * sum_y, n)


def deviation_products(x: Sequence[Number], y: Sequence[Number]) -> Number:
    """Sxy of two variables, by way of their sums. Sxx, that of x with itself, is Σ(x − x̄)².

    >>> print(deviation_products([0, 1, 2], [1, 2, 4]))
    3
    """
    require_pairs(x, y)
    x, y = exact(x), exact(y)
    return centred_products(len(x), sum(x), sum(y), sum(map(mul, x, y)))


def covariance(x: Sequence[Number], y: Sequence[Number]) -> Number:
    """Cov(x, y) = Sxy / (n − 1): positive if x and y tend to be on the same side of their means.

    The divisor is n − 1 because deviations sum to zero, so the last is known from the others.

    >>> print(covariance([0, 1, 2], [1, 2, 4]))
    3/2
    """
    return deviation_products(x, y) / (len(x) - 1)


def variance(x: Sequence[Number]) -> Number:
    """Var(x), or s²: the covariance of a variable with itself.

    >>> print(variance([1, 3, 5]))
    4
    """
    return covariance(x, x)


def stdev(x: Sequence[Number]) -> float:
    """s, the standard deviation: the root of the variance, and so a spread in x's own units.

    >>> stdev([1, 3, 5])
    2.0
    """
    return rounded(square_root(variance(x)))


class Correlation(NamedTuple):
    """r is Cov(x, y) over both standard deviations, and so has no units. The n − 1 cancels."""

    Sxx: Number
    Sxy: Number
    Syy: Number

    @property
    def r2(self) -> Number:
        """r² = Sxy² / (Sxx Syy), which needs no root and so stays exact."""
        if not (self.Sxx and self.Syy):
            raise PyregError("A variable that does not vary has no correlation with anything.")
        return ratio(self.Sxy * self.Sxy, self.Sxx * self.Syy)

    @property
    def r(self) -> float:
        """It has the sign of the covariance, and lies between −1 and 1."""
        size = rounded(square_root(self.r2))
        return size if self.Sxy >= 0 else -size


def correlation(x: Sequence[Number], y: Sequence[Number]) -> Correlation:
    """How nearly the points lie on a straight line. If they all do, r is 1 or −1.

    >>> found = correlation([1, 2, 3], [3, 1, 2])
    >>> print(*found, "|", found.r2, found.r)
    2 -1 2 | 1/4 -0.5
    """
    return Correlation(deviation_products(x, x), deviation_products(x, y), deviation_products(y, y))


def quantile(x: Sequence[Number], share: Number) -> Number:
    """The value with this share of the sample below it, interpolating between neighbours.

    >>> print(quantile([4, 1, 2, 8], "1/2"))
    3
    """
    require_values(len(x), 1, "A quantile")
    ordered, [share] = sorted(exact(x)), exact([share])
    if not 0 <= share <= 1:
        raise PyregError("A quantile's share must lie between 0 and 1.")
    whole, part = divmod(share * (len(x) - 1), 1)
    if not part:
        return ordered[whole]
    return ordered[whole] + part * (ordered[whole + 1] - ordered[whole])
