"""A distribution between two bounds, of which only the tail areas are known.

Durbin and Watson's d and Shapiro and Wilk's W each have a rule of their own for a tail area. The
density is the slope of that area, and with both, critical values are found as for any other.
"""

from __future__ import annotations

from ...distributions import Distribution
from ...special import Areas


class Bounded(Distribution):
    """A distribution from `low` to `high`. A subclass gives the areas on both sides of a point."""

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
