"""The weights of Shapiro and Wilk's W, and its distribution when the errors are normal."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ...distributions import Normal
from ...matrix import dot
from .bounded import Bounded
from .polynomial import polynomial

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
