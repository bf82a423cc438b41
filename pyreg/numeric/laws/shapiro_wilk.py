"""The weights of Shapiro and Wilk's W, and its distribution when the errors are normal."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from ...distributions import Normal
from ...matrix import dot
from .lopsided import Bounded, polynomial

# Neither the best weights nor the distribution of W has a formula. Royston (algorithm AS R94)
# fitted these polynomials to them, for up to 5,000 rows. The lowest power comes first.
_LARGEST_WEIGHT = (0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056)
_SECOND_WEIGHT = (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)
_MEAN = (-1.5861, -0.31082, -0.083751, 0.0038915)
_LOG_SD = (-0.4803, -0.082676, 0.0030302)
_MEAN_TO_11_ROWS = (0.544, -0.39978, 0.025054, -6.714e-4)
_LOG_SD_TO_11_ROWS = (1.3822, -0.77857, 0.062767, -0.0020322)


def upper_weights(lower_scores: Sequence[float], n: int) -> list[float]:
    """Greatest first: the normal scores, corrected at the very end. Their squares sum to 1/2."""
    if n == 3:
        return [math.sqrt(0.5)]
    scores = [-z for z in lower_scores]
    length = math.sqrt(2 * dot(scores, scores))
    corrections = [_LARGEST_WEIGHT] if n <= 5 else [_LARGEST_WEIGHT, _SECOND_WEIGHT]
    ends = [z / length + polynomial(c, n**-0.5) for z, c in zip(scores, corrections)]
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
            mean, log_sd = polynomial(_MEAN_TO_11_ROWS, n), polynomial(_LOG_SD_TO_11_ROWS, n)
        else:
            nearly_normal = math.log1p(-x)
            mean, log_sd = polynomial(_MEAN, math.log(n)), polynomial(_LOG_SD, math.log(n))
        z = (nearly_normal - mean) / math.exp(log_sd)
        return Normal().sf(z), Normal().cdf(z)


_FURTHEST_STEP = 0.015  # over which five terms of the series are right to 11 places


def falling_quantiles(shares: Iterable[float]) -> Iterator[float]:
    """The normal's, for shares that fall from one half towards zero, as in a Q-Q plot.

    Neighbours lie close together, so each follows by Taylor's series from a point z whose share is
    known, at a small part of the cost of `ppf`. When that point is too far off, it is moved.
    """
    normal = Normal()
    z, known_share, density = 0.0, 0.5, normal.pdf(0)
    for share in shares:
        while True:
            step = (share - known_share) / density
            higher_terms = (7 * z + 6 * z**3) / 24 + step * (7 + 46 * z**2 + 24 * z**4) / 120
            higher_terms = z / 2 + step * ((1 + 2 * z**2) / 6 + step * higher_terms)
            quantile = z + step * (1 + step * higher_terms)
            if abs(step) * (1 - z) < _FURTHEST_STEP:
                break
            z, known_share, density = quantile, normal.cdf(quantile), normal.pdf(quantile)
        yield quantile
