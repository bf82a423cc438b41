"""Where does a variable lie, how far does it spread, and does it move with another?

The mean answers the first. The other two come from one quantity, the sum of products of
deviations from the means, which is also all that a regression line needs.
"""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul

from .errors import PyregError, require_same_index, require_same_length, require_values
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
    """Sxy, from the values themselves.

    >>> print(deviation_products([0, 1, 2], [1, 2, 4]))
    3
    """
    require_same_length("The two variables", x, y)
    require_same_index(x, y)
    require_values(len(x), 2, "A measure of spread")
    x, y = exact(x), exact(y)
    return centred_products(len(x), sum(x), sum(y), sum(map(mul, x, y)))


def covariance_from_sums(Sxy: Number, n: int) -> Number:
    """Sxy / (n − 1): positive when x and y tend to lie on the same side of their means.

    The divisor is n − 1 because deviations sum to zero, so the last is known from the others.

    >>> print(covariance_from_sums(Sxy=3, n=3))
    3/2
    """
    return ratio(Sxy, n - 1)


def covariance(x: Sequence[Number], y: Sequence[Number]) -> Number:
    """Cov(x, y), from the values themselves.

    Theory: proofs/test_covariance.py.

    >>> print(covariance([0, 1, 2], [1, 2, 4]))
    3/2
    """
    return covariance_from_sums(deviation_products(x, y), len(x))


def variance(x: Sequence[Number]) -> Number:
    """s², the covariance of a variable with itself.

    >>> print(variance([1, 3, 5]))
    4
    """
    return covariance(x, x)


def stdev(x: Sequence[Number]) -> float:
    """s, the standard deviation: the spread in the variable's own units.

    >>> stdev([1, 3, 5])
    2.0
    """
    return rounded(square_root(variance(x)))


def squared_correlation_from_sums(Sxx: Number, Sxy: Number, Syy: Number) -> Number:
    """r² = Cov(x, y)² / (Var(x) Var(y)), in which n − 1 cancels. With no root, it stays exact.

    >>> print(squared_correlation_from_sums(Sxx=2, Sxy=1, Syy=2))
    1/4
    """
    if not (Sxx and Syy):
        raise PyregError("A variable that does not vary has no correlation with anything.")
    return ratio(Sxy * Sxy, Sxx * Syy)


def squared_correlation(x: Sequence[Number], y: Sequence[Number]) -> Number:
    """r², from the values themselves.

    Theory: proofs/test_covariance.py.

    >>> print(squared_correlation([1, 2, 3], [1, 3, 2]))
    1/4
    """
    Sxx, Sxy, Syy = deviation_products(x, x), deviation_products(x, y), deviation_products(y, y)
    return squared_correlation_from_sums(Sxx, Sxy, Syy)


def correlation_from_square(r2: Number, Sxy: Number) -> float:
    """r = Sxy / √(Sxx Syy), the covariance freed of units. It lies between −1 and 1.

    >>> correlation_from_square(r2=ratio(1, 4), Sxy=-1)
    -0.5
    """
    size = rounded(square_root(r2))
    return size if Sxy >= 0 else -size


def correlation(x: Sequence[Number], y: Sequence[Number]) -> float:
    """r, from the values themselves.

    Theory: proofs/test_covariance.py.

    >>> correlation([1, 2, 3], [3, 1, 2])
    -0.5
    """
    return correlation_from_square(squared_correlation(x, y), deviation_products(x, y))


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
    return ordered[whole] + (part and part * (ordered[whole + 1] - ordered[whole]))
