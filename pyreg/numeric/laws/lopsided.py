"""What the laws of d, W and τ share. None is symmetric, and none has a formula."""

from __future__ import annotations

from collections.abc import Sequence

from ...distributions import Distribution
from ...errors import require_alpha
from ...inference import Outcome
from ...special import Areas


class Lopsided(Outcome):
    """An outcome in which small values can reject, under a distribution that is not symmetric."""

    @property
    def p(self) -> float:
        law = self.distribution
        if self.alternative == "two-sided":
            return min(1.0, 2 * min(law.cdf(self.statistic), law.sf(self.statistic)))
        return law.cdf(self.statistic) if self.alternative == "less" else law.sf(self.statistic)

    @property
    def is_in_lower_tail(self) -> bool:
        """Of the two tails that a two-sided test has, that in the statistic's half counts."""
        if self.alternative == "two-sided":
            return self.distribution.cdf(self.statistic) < 0.5
        return self.alternative == "less"

    def critical_value(self, alpha: float = 0.05) -> float:
        require_alpha(alpha)
        law, tail = self.distribution, alpha / 2 if self.alternative == "two-sided" else alpha
        return law.ppf(tail) if self.is_in_lower_tail else law.isf(tail)


class Bounded(Distribution):
    """A distribution from `low` to `high`. A subclass gives the areas on both sides of a point.

    The density is the slope of that area, and with both, critical values are found as usual.
    """

    def __init__(self, low: float, high: float) -> None:
        super().__init__()
        self.low, self.high = low, high

    def tails(self, x: float) -> tuple[float, float]:
        """The areas below and above x."""
        raise NotImplementedError

    def _at(self, x: float) -> Areas:
        if x <= self.low:
            return Areas(0.0, 1.0, 0.0)
        if x >= self.high:
            return Areas(1.0, 0.0, 0.0)
        step = 1e-6 * min(x - self.low, self.high - x)
        below, above = self.tails(x)
        next_below, next_above = self.tails(x + step)
        # The smaller tail is the one that is known to more digits.
        rise = next_below - below if below < above else above - next_above
        density = max(0.0, rise) / step
        return Areas(below, above, slope=x * density)  # the slope is against log x

    def pdf(self, x: float) -> float:
        return float(self._at(x).slope / x) if x > 0 else 0.0


def polynomial(coefficients: Sequence[float], x: float) -> float:
    """The form in which such laws are published. The coefficients run from the constant up.

    >>> polynomial([1, 0, 2], x=3)
    19
    """
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
