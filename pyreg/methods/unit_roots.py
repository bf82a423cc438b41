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

Two series may each wander and yet stay together, as spending does with income. They are called
cointegrated if the error has no unit root in

    yₜ = β₀ + β₁xₜ + uₜ.

Then the regression is not spurious. Engle and Granger test for that by finding τ of its residuals.
But least squares chose the line that makes those as small as can be, so they seem to return to zero
even when the series are unrelated. τ then lies further left, and more so with each series in the
regression. MacKinnon has curves for each number of them.

Theory: proofs/test_unit_roots.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ..distributions import Distribution, Normal
from ..errors import DataError
from ..inference import Outcome, t_test
from ..numeric.column import Column, SparseColumn, Values, Variables, column_of, columns_of
from ..numeric.laws.lopsided import Lopsided, polynomial
from ..numeric.laws.mackinnon import curves_for
from .regression import Regress, regress

# In order of how many of 1, t and t² the regression has.
CASES = ("no constant", "a constant", "a constant and a trend", "a constant and a quadratic trend")


class DickeyFuller(Distribution):
    """The distribution of τ in n rows: of one series, or of the residuals from several.

    Its areas are those of a long series. Its 1%, 5% and 10% points allow for n.

    >>> law = DickeyFuller("a constant", n=100)
    >>> round(law.ppf(0.05), 2), round(law.cdf(-1.66), 2)  # Student's t has its 5% point at −1.66
    (-2.89, 0.45)
    """

    symbol = "τ"

    def __init__(self, case: str, n: int, series: int = 1) -> None:
        super().__init__()
        self.case, self.n, self.series, self._curves = case, n, series, curves_for(case, series)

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
    periods = range(lags + 1, len(y)) if periods is None else periods
    powers = [Column.constant(1, len(periods)), *([column_of(periods)] if trend else [])]
    law = DickeyFuller(CASES[len(powers)], len(periods))
    return Tau(_tau(column_of(y), lags, periods, powers, regress), law, "less")


def _tau(
    y: Column, lags: int, periods: Sequence[int], powers: list[Column], regress: Regress
) -> float:
    """The t of y's last level, when Δy is regressed on it, on lags of Δy and on `powers` of t."""
    if len(periods) <= len(powers) + 1 + lags:
        raise DataError(f"Too few rows: {len(periods)} have all the lags. Use fewer lags.")
    level = [y.take([t - k for t in periods]) for k in range(lags + 2)]  # k periods before
    change = [now - before for now, before in pairwise(level)]
    X, j = [*powers, level[1], *change[1:]], len(powers)
    line = regress(X, change[0])
    if len(line.b) < len(X):
        raise DataError("These regressors are collinear, so τ is not defined. Use fewer lags.")
    if not line.residual_ss:
        raise DataError("The fit is exact, so there is no error variance to base a test on.")
    return t_test(line.b[j], line.V[j, j], line.df_residual).statistic


def engle_granger(
    X: Variables,
    y: Values,
    lags: int = 0,
    case: str = "a constant",
    times: Sequence[int] | None = None,
    regress: Regress = regress,
) -> Outcome:
    """Regress y on X, and test the residuals for a unit root, which means no cointegration.

    X holds the other series, and the powers of t that `case` names. The residuals are already free
    of those, so the second regression has none. `times` gives each row's period, if there are gaps.

    This y never strays far from twice x.

    >>> x, y = [1, 2, 4, 3, 5, 8, 7, 9, 12, 11], [3, 3, 9, 6, 9, 17, 13, 18, 25, 21]
    >>> outcome = engle_granger([[1] * 10, x], y)
    >>> round(outcome.statistic, 2), round(outcome.critical_value(0.05), 2), outcome.rejects(0.05)
    (-6.93, -4.1, True)
    """
    e, times = regress(X, y).residuals, times or range(len(y))
    known = dict(zip(times, e.numerators))
    periods = [t for t in times if all(t - k in known for k in range(1, lags + 2))]
    tau = _tau(SparseColumn(known, max(times) + 1, e.denominator), lags, periods, [], regress)
    series = 1 + len(columns_of(X)) - CASES.index(case)  # y is one of them
    return Tau(tau, DickeyFuller(case, len(y) - 1, series), "less")
