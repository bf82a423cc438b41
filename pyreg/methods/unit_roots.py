"""Does a series return to a level, or wander without limit?

In yₜ = α + ρyₜ₋₁ + uₜ, a shock dies away if |ρ| < 1. If ρ = 1, a "unit root", it stays for ever,
and y is a random walk. Two unrelated walks tend to look related, so it matters which we have.
Take yₜ₋₁ from both sides:

    Δyₜ = α + γyₜ₋₁ + uₜ,    γ = ρ − 1.

Least squares estimates γ, and its usual t statistic, here called τ, tests γ = 0 against γ < 0.
Lags of Δy may be added to take up serial correlation in u, and a trend if y has one.

But τ does not follow Student's t, however long the series. Under the null, the regressor is the sum
of all earlier errors, and a walk that has strayed from its own mean must on the whole head back to
it. So τ is centred near −1.5, and Student's t would reject a true unit root about half the time.
Dickey and Fuller found the right distribution. It depends on neither σ nor the lags of Δy, but
only on whether the regression has a constant and a trend.

It has no formula. MacKinnon simulated it, and published the curves that are used below: for its
areas in 1994 (Journal of Business and Economic Statistics 12), and for its critical values in 2010
(Queen's Economics Department Working Paper 1227).

Theory: proofs/test_unit_roots.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..distributions import Distribution, Normal


class _Curves(NamedTuple):
    """Each polynomial is given by its coefficients, from the constant up."""

    lowest: float  # the range of τ in which the two curves hold,
    joint: float  # and the point where one takes over from the other
    highest: float
    left: Sequence[float]  # polynomials in τ, whose value is the normal score of the area below τ
    right: Sequence[float]
    critical: dict[float, Sequence[float]]  # for each level, a polynomial in 1/n


_MACKINNON = {
    "no constant": _Curves(
        lowest=-19.04,
        joint=-1.04,
        highest=10.0,
        left=(0.6344, 1.2378, 0.032496),
        right=(0.4797, 0.93557, -0.06999, 0.033066),
        critical={
            0.01: (-2.56574, -2.2358, -3.627),
            0.05: (-1.94100, -0.2686, -3.365, 31.223),
            0.10: (-1.61682, 0.2656, -2.714, 25.364),
        },
    ),
    "a constant": _Curves(
        lowest=-18.83,
        joint=-1.61,
        highest=2.74,
        left=(2.1659, 1.4412, 0.038269),
        right=(1.7339, 0.93202, -0.12745, -0.010368),
        critical={
            0.01: (-3.43035, -6.5393, -16.786, -79.433),
            0.05: (-2.86154, -2.8903, -4.234, -40.040),
            0.10: (-2.56677, -1.5384, -2.809),
        },
    ),
    "a constant and a trend": _Curves(
        lowest=-16.18,
        joint=-2.89,
        highest=0.7,
        left=(3.2512, 1.6047, 0.049588),
        right=(2.5261, 0.61654, -0.37956, -0.060285),
        critical={
            0.01: (-3.95877, -9.0531, -28.428, -134.155),
            0.05: (-3.41049, -4.3904, -9.036, -45.374),
            0.10: (-3.12705, -2.5856, -3.925, -22.380),
        },
    ),
    "a constant and a quadratic trend": _Curves(
        lowest=-17.17,
        joint=-3.21,
        highest=0.54,
        left=(4.0003, 1.658, 0.048288),
        right=(3.0778, 0.49529, -0.41477, -0.059359),
        critical={
            0.01: (-4.37113, -11.5882, -35.819, -334.047),
            0.05: (-3.83239, -5.9057, -12.490, -118.284),
            0.10: (-3.55326, -3.6596, -5.293, -63.559),
        },
    ),
}
CASES = tuple(_MACKINNON)  # in order of how many of 1, t and t² the regression has


class DickeyFuller(Distribution):
    """The distribution of τ from a regression on n rows.

    Its areas are those of a long series. Its 1%, 5% and 10% points allow for n.

    >>> law = DickeyFuller("a constant", n=100)
    >>> round(law.ppf(0.05), 2), round(law.cdf(-1.66), 2)  # Student's t has its 5% point at −1.66
    (-2.89, 0.45)
    """

    symbol = "τ"

    def __init__(self, case: str, n: int) -> None:
        super().__init__()
        self.case, self.n, self._curves = case, n, _MACKINNON[case]

    def cdf(self, x: float) -> float:
        """Below the range of the curves, the area at its end stands as an upper bound."""
        if x > self._curves.highest:
            return 1.0
        return Normal().cdf(_polynomial(self._curve(x), max(x, self._curves.lowest)))

    def sf(self, x: float) -> float:
        return 1 - self.cdf(x)

    def pdf(self, x: float) -> float:
        """The slope of the area, by the chain rule."""
        if not self._curves.lowest < x < self._curves.highest:
            return 0.0
        curve = self._curve(x)
        derivative = [power * coefficient for power, coefficient in enumerate(curve)][1:]
        return Normal().pdf(_polynomial(curve, x)) * max(_polynomial(derivative, x), 0)

    def ppf(self, p: float) -> float:
        """At a level that has no curve of its own, halve a range of τ until it is a point."""
        if p in self._curves.critical:
            return _polynomial(self._curves.critical[p], 1 / self.n)
        low, high = self._curves.lowest, self._curves.highest
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if self.cdf(middle) < p else (low, middle)
        return middle

    def isf(self, p: float) -> float:
        return self.ppf(1 - p)

    def _curve(self, x: float) -> Sequence[float]:
        return self._curves.left if x <= self._curves.joint else self._curves.right


def _polynomial(coefficients: Sequence[float], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
