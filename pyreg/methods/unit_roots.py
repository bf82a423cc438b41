"""Does a series return to a level, or wander without limit?

In yₜ = β₀ + ρyₜ₋₁ + uₜ, a shock dies away if |ρ| < 1. If ρ = 1, a "unit root", it stays for ever,
and y is a random walk. Two unrelated walks tend to look related, so it matters which we have.
Take yₜ₋₁ from both sides, and write Δyₜ for the change yₜ − yₜ₋₁:

    Δyₜ = β₀ + γyₜ₋₁ + uₜ,    γ = ρ − 1.

Least squares estimates γ, and its usual t statistic, here called τ, tests γ = 0 against γ < 0.
Earlier values of Δy, its lags, may be added to take up serial correlation in u. So may the time t
itself, if y has a trend.

But τ does not follow Student's t, however long the series. Under the null, the regressor is the sum
of all earlier errors, and a walk that has strayed from its own mean must on the whole head back to
it. So τ is centred near −1.5, and Student's t would reject a true unit root about half the time.
Dickey and Fuller found the right distribution. It depends on neither σ nor the lags of Δy, but
only on whether the regression has a constant and a trend.

It has no formula, so MacKinnon simulated it. He published curves, one for each side, that turn τ
into a normal z with the same area below it, and others that give the critical values for any n.

Theory: proofs/test_unit_roots.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ..distributions import Distribution, Normal
from ..errors import DataError
from ..inference import Outcome, t_test
from ..numeric.column import Column, Values, column_of
from ..numeric.laws.lopsided import Lopsided, polynomial
from ..numeric.laws.mackinnon import MACKINNON
from .regression import Regress, regress

CASES = tuple(MACKINNON)  # in order of how many of 1, t and t² the regression has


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
        self.case, self.n, self._curves = case, n, MACKINNON[case]

    def cdf(self, x: float) -> float:
        """Below the range of the curves, the area at its end stands as an upper bound."""
        if x > self._curves.highest:
            return 1.0
        return Normal().cdf(polynomial(self._curve(x), max(x, self._curves.lowest)))

    def sf(self, x: float) -> float:
        return 1 - self.cdf(x)

    def pdf(self, x: float) -> float:
        """The slope of the area, by the chain rule."""
        if not self._curves.lowest < x < self._curves.highest:
            return 0.0
        curve = self._curve(x)
        derivative = [power * coefficient for power, coefficient in enumerate(curve)][1:]
        return Normal().pdf(polynomial(curve, x)) * max(polynomial(derivative, x), 0)

    def ppf(self, p: float) -> float:
        """At a level that has no curve of its own, halve a range of τ until it is a point."""
        if p in self._curves.critical:
            return polynomial(self._curves.critical[p], 1 / self.n)
        low, high = self._curves.lowest, self._curves.highest
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if self.cdf(middle) < p else (low, middle)
        return middle

    def isf(self, p: float) -> float:
        return self.ppf(1 - p)

    def _curve(self, x: float) -> Sequence[float]:
        return self._curves.left if x <= self._curves.joint else self._curves.right


class Tau(Lopsided):
    """The critical value decides, as it allows for the length of the series and p does not."""

    def rejects(self, alpha: float = 0.05) -> bool:
        critical = self.critical_value(alpha)
        return self.statistic < critical if self.is_in_lower_tail else self.statistic > critical


def dickey_fuller(
    y: Values,
    lags: int = 0,
    trend: bool = False,
    periods: Sequence[int] | None = None,
    regress: Regress = regress,
) -> Outcome:
    """Regress Δy on a constant, on the last level of y, and on `lags` earlier changes.

    y[t] is the value in period t. Unless some `periods` are chosen, the regression uses all but the
    first few, which serve only as lags for the others.

    This series keeps returning to about 3, so that even nine periods reject a unit root.

    >>> outcome = dickey_fuller([1, 4, 3, 5, 2, 3, 4, 2, 3])
    >>> round(outcome.statistic, 2), round(outcome.critical_value(0.05), 2), outcome.rejects(0.05)
    (-5.16, -3.37, True)
    """
    series, periods = column_of(y), periods or range(lags + 1, len(y))
    level = [series.take([t - k for t in periods]) for k in range(lags + 2)]  # k periods before
    change = [now - before for now, before in pairwise(level)]
    X = [Column.constant(1, len(periods)), level[1], *change[1:]]
    if trend:
        X.append(column_of(periods))
    line = regress(X, change[0])
    if len(line.b) < len(X):
        raise DataError("These regressors are collinear, so τ is not defined. Use fewer lags.")
    tau = t_test(line.b[1], line.V[1, 1], line.df_residual).statistic
    return Tau(tau, DickeyFuller(CASES[2 if trend else 1], len(periods)), "less")
