"""What if one period's error carries over into the next?

In a time series a shock seldom ends with its period. The simplest model of that is

    uₜ = ρuₜ₋₁ + εₜ,

where |ρ| < 1 and the εₜ are uncorrelated. The period is t, and an earlier value such as uₜ₋₁ is
called a lag. If ρ is not zero, the errors are "autocorrelated", and the classical standard errors
are wrong. b is still unbiased, unless a regressor depends on past errors, as last period's y does.
Every test of ρ = 0 looks at whether residuals that are neighbours in time are alike.

Newey–West mends the standard errors. To mend b as well, take ρ times each row from the next:

    yₜ − ρyₜ₋₁ = (xₜ − ρxₜ₋₁)'β + εₜ.

The coefficients are the same and the errors are now the εₜ, so least squares on these
"quasi-differences" is the best linear unbiased estimator. Changing the rows until their errors are
uncorrelated and of one variance is called generalised least squares (GLS). As ρ is unknown, start
from least squares, estimate ρ from the residuals y − Xb, fit again, and repeat until ρ settles.

Each method here takes its rows for consecutive periods of one series. For any other rows, pass a
`Timeline`, which knows each row's series and period. Its `pairs` are the neighbours: a row, and the
row one period before it. None reaches across a gap in time, or from one series into another.

Theory: proofs/test_serial_correlation.py, proofs/test_prais_winsten.py.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..distributions import ChiSquared
from ..errors import ConvergenceError, DataError
from ..exact import Number, ratio
from ..inference import Outcome
from ..least_squares import coefficients, fitted_values, residuals
from ..matrix import Vector
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.groups import Pairs, Timeline
from ..numeric.laws.durbin_watson import law_of_d
from ..numeric.laws.lopsided import Lopsided
from ..numeric.tolerances import SETTLED_RHO
from .regression import Regress, Regression, regress

MOST_ITERATIONS = 1000


def now_and_before(x: Values, pairs: Pairs) -> tuple[Column, Column]:
    """xₜ and xₜ₋₁, with one entry for each pair.

    >>> now_and_before([5, 7, 4], pairs=[(1, 0), (2, 1)])
    (Column([7, 4]), Column([5, 7]))
    """
    x = column_of(x)
    return x.take([row for row, _ in pairs]), x.take([before for _, before in pairs])


def changes(x: Values, pairs: Pairs) -> Column:
    """xₜ − xₜ₋₁ for each pair.

    >>> print(*changes([5, 7, 4], pairs=[(1, 0), (2, 1)]))
    2 -3
    """
    now, before = now_and_before(x, pairs)
    return now - before


def rho_hat(e: Values, pairs: Pairs) -> Number:
    """The slope of the residual on its own lag, with no intercept.

        ρ̂ = Σeₜeₜ₋₁ / Σeₜ₋₁²

    >>> print(rho_hat([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    1/2
    """
    now, before = now_and_before(e, pairs)
    return ratio((now * before).total(), (before * before).total())


def durbin_watson_statistic(e: Values, pairs: Pairs) -> Number:
    """d, which is small when the residuals change little from one period to the next.

        d = Σ(eₜ − eₜ₋₁)² / Σe²

    Multiplied out, the top is Σeₜ² + Σeₜ₋₁² − 2Σeₜeₜ₋₁. But for the two ends of the series, each
    of the first two sums is Σe², and so d ≈ 2(1 − ρ̂): near 2 if nothing carries over.

    >>> print(durbin_watson_statistic([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    3/5
    """
    return ratio((changes(e, pairs) ** 2).total(), (column_of(e) ** 2).total())


def durbin_watson(
    X: Variables, y: Values, timeline: Timeline | None = None, regress: Regress = regress
) -> Outcome:
    """Is d further from 2 than independent normal errors would put it?

    A high error lifts its neighbours' fitted values too, so even independent errors leave residuals
    that are somewhat related. The distribution of d therefore depends on X, and printed tables can
    give only bounds. numeric/laws/durbin_watson.py works it out for the X at hand.

    >>> outcome = durbin_watson([[1, 1, 1, 1, 1, 1]], [1, 2, 3, 5, 6, 7])
    >>> round(outcome.statistic, 3), round(outcome.p, 4)
    (0.286, 0.0001)
    """
    timeline = timeline or Timeline.consecutive(len(y))
    line = regress(X, y)
    d = durbin_watson_statistic(line.residuals, timeline.pairs)
    return Lopsided(float(d), law_of_d(line.X, line.estimate, timeline), "two-sided")


def breusch_godfrey(
    X: Variables,
    y: Values,
    order: int = 1,
    timeline: Timeline | None = None,
    regress: Regress = regress,
) -> Outcome:
    """Do the residuals of the last few periods help to explain this period's?

    Regress e on X and on `order` lags of e. If they do not help, nR² is about χ², with a degree of
    freedom for each lag. Keeping X in that regression is what lets X hold a lag of y, which would
    mislead d. A lag that is missing counts as 0, the errors' mean, so that no row is lost.

    >>> outcome = breusch_godfrey([[1, 1, 1, 1, 1, 1]], [1, 2, 3, 5, 6, 7])
    >>> round(outcome.statistic, 3), outcome.distribution
    (2.755, ChiSquared(1))
    """
    timeline = timeline or Timeline.consecutive(len(y))
    line = regress(X, y)
    e = line.residuals
    lags = [timeline.lag(e, k) for k in range(1, order + 1)]
    auxiliary = regress([*line.X, *lags], e)
    q = line.df_residual - auxiliary.df_residual
    if not q:
        raise DataError("The lagged residuals repeat the regressors, so there is nothing to test.")
    r2 = 1 - ratio(auxiliary.residual_ss, (e * e).total())
    return Outcome(float(len(e) * max(r2, 0)), ChiSquared(q))


class QuasiDifferences:
    """Called on a column, it gives each value less what carries over from the value last seen.

    The first row of a series has none before it. Cochrane and Orcutt drop it. Prais and Winsten
    keep it as it is, with a weight that allows for its larger variance. A row that follows a gap in
    time lies between a first row and a neighbour, so one rule serves for all three: after g
    periods, the share c = ρᵍ of an error is left, and in a first row c is 0.

    The model gives σ² = ρ²σ² + Var(ε), so Var(ε) = (1 − ρ²)σ². In the same way, taking away the
    share c of an earlier error leaves the variance (1 − c²)σ². A row's weight is the ratio

        (1 − ρ²) / (1 − c²),

    which is 1 − ρ² for a first row, and 1 for a row that follows its neighbour.

    >>> star = QuasiDifferences(Fraction(1, 2), Timeline([("", 0), ("", 1), ("", 3)]))
    >>> print(*star([4, 6, 5]), "|", *star.weights)
    4 4 7/2 | 3/4 1 4/5
    """

    def __init__(self, rho: Number, timeline: Timeline) -> None:
        self.timeline = timeline
        share = {gap: rho**gap if gap else 0 * rho for gap in set(timeline.gaps)}
        self.carried = column_of([share[gap] for gap in timeline.gaps])
        self.weights: Column = (1 - rho * rho) / (1 - self.carried**2)

    def __call__(self, x: Values) -> Column:
        return column_of(x) - self.timeline.last_seen(x) * self.carried


class Iteration(NamedTuple):
    rho: float
    b: Vector  # by GLS with that ρ


class PraisWinsten(NamedTuple):
    rho: float
    regression: Regression  # on the last quasi-differences: it has b and its covariance
    iterations: Sequence[Iteration]
    star: QuasiDifferences


def prais_winsten(
    X: Variables,
    y: Values,
    timeline: Timeline | None = None,
    coefficients: Callable[..., Vector] = coefficients,
) -> PraisWinsten:
    """Estimate ρ from the residuals and β by GLS, in turn, until ρ settles.

    Least squares is the first iteration, as it is GLS with ρ = 0. Each later one needs only b, so
    what a fit passes here is not a quicker `regress`, but a quicker `coefficients`.

    >>> ones, x, y = [1, 1, 1, 1, 1, 1], [0, 1, 2, 3, 4, 5], [1, 3, 4, 4, 4, 6]
    >>> found = prais_winsten([ones, x], y)
    >>> for rho, b in (*found.iterations[:2], found.iterations[-1]):
    ...     print(f"ρ = {rho:.3f}: y = {float(b[0]):.3f} + {float(b[1]):.3f} x")
    ρ = 0.000: y = 1.667 + 0.800 x
    ρ = -0.121: y = 1.731 + 0.777 x
    ρ = -0.179: y = 1.761 + 0.766 x
    """
    X, timeline = columns_of(X), timeline or Timeline.consecutive(len(y))
    rho, b = 0.0, coefficients(X, y)
    iterations = [Iteration(rho, b)]
    for _ in range(MOST_ITERATIONS):
        e = residuals(y, fitted_values(X, b))
        last_rho, rho = rho, float(rho_hat(e, timeline.pairs))
        if abs(rho) >= 1:
            raise DataError(f"ρ is estimated at {rho:.4g}, but errors die away only if |ρ| < 1.")
        star = QuasiDifferences(Fraction(rho), timeline)
        X_star, y_star = [star(x) for x in X], star(y)
        b = coefficients(X_star, y_star, star.weights)
        iterations.append(Iteration(rho, b))
        if abs(rho - last_rho) < SETTLED_RHO:
            return PraisWinsten(rho, Regression(X_star, y_star, star.weights), iterations, star)
    raise ConvergenceError(f"After {MOST_ITERATIONS:,} iterations ρ still moves, near {rho:.4g}.")
