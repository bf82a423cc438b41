"""The normal's tail for every row of a probit: quickly, and further out than a float can reach.

Mills's ratio M(x) is the area beyond x over the density at x. It stays near 1/x long after both
have underflowed. `Normal` sums up to sixty terms for one area, which is too slow to do for each
row at each step. So it is asked only at the points of a grid, and Taylor's series does the rest.
"""

from __future__ import annotations

from functools import cache
from itertools import count

from ..distributions import Normal
from ..special import continued_fraction

_POINTS_PER_UNIT = 16
_TERMS = 9  # the next would add less than 1e-17, half a step from a point of the grid
_END_OF_GRID = 8  # from here on, a dozen levels of Laplace's continued fraction are enough
_ONLY_FIRST_TERM = 1e8  # from here on, the ratio is 1/x to a float's last digit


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
    value = Normal().sf(x) / Normal().pdf(x)
    series = [value, x * value - 1]
    for power in range(2, _TERMS):
        series.append((x * series[-1] + series[-2]) / power)
    return series[::-1]
