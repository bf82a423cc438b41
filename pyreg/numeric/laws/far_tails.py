"""Each row's probability in a probit or a Poisson fit, further out than a float can reach.

The normal's areas come from Mills's ratio M(x), the area beyond x over the density at x. It stays
near 1/x long after both have underflowed. `Normal` sums up to sixty terms for one area, which is
too slow to do for each row at each step. So it is asked only at the points of a grid, and Taylor's
series does the rest.
"""

from __future__ import annotations

from functools import cache
from itertools import count
from math import expm1, log, log1p, pi

from ...distributions import Normal, normal_density
from ...special import continued_fraction

LOG_ROOT_TWO_PI = log(2 * pi) / 2
_POINTS_PER_UNIT = 16
_TERMS = 9  # the next would add less than 1e-17, half a step from a point of the grid
_END_OF_GRID = 8  # from here on, a dozen levels of Laplace's continued fraction are enough
_ONLY_FIRST_TERM = 1e8  # from here on, the ratio is 1/x to a float's last digit


def normal_area(z: float) -> float:
    """Φ(z), the area below z."""
    density = normal_density(z)
    tail = density * mills_ratio(abs(z)) if density else 0.0
    return tail if z < 0 else 1 - tail


def log_normal_area(z: float) -> float:
    """log Φ(z)."""
    if z < 0:
        return -z * z / 2 - LOG_ROOT_TWO_PI + log(mills_ratio(-z))
    return log1p(-normal_area(-z))


def density_over_area(z: float) -> float:
    """φ(z)/Φ(z), the inverse Mills ratio."""
    return 1 / mills_ratio(-z) if z < 0 else normal_density(z) / normal_area(z)


def mills_ratio(x: float) -> float:
    """For x ≥ 0.

    >>> round(mills_ratio(0.0), 6), round(mills_ratio(100.0), 6)  # √(π/2), and nearly 1/100
    (1.253314, 0.009999)
    """
    if x >= _ONLY_FIRST_TERM:
        return 1 / x
    if x >= _END_OF_GRID:
        return 1 / float(continued_fraction(x, ((m, x) for m in count(1))))
    point = round(x * _POINTS_PER_UNIT)
    distance, total = x - point / _POINTS_PER_UNIT, 0.0
    for coefficient in _series_at(point):
        total = total * distance + coefficient
    return total


@cache
def _series_at(point: int) -> list[float]:
    """Taylor's coefficients, the highest first. As M′ = xM − 1, each follows from two before it."""
    x = point / _POINTS_PER_UNIT
    value = Normal().sf(x) / normal_density(x)
    series = [value, x * value - 1]
    for power in range(2, _TERMS):
        series.append((x * series[-1] + series[-2]) / power)
    return series[::-1]


LARGE_COUNT = 100


def log_probability_of_large_count(y: float, index: float) -> float:
    """Poisson's yη − exp(η) − log y!. By Stirling's series, its large parts cancel on paper.

    >>> round(log_probability_of_large_count(100, log(100)), 2)  # about −log √(200π)
    -3.22
    """
    miss = index - log(y)
    at_peak = -LOG_ROOT_TWO_PI - log(y) / 2 - 1 / (12 * y) + y**-3 / 360
    return at_peak - y * (expm1(miss) - miss)
