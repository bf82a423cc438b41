"""Does one period's error carry over into the next?

In a time series a shock seldom ends with its period. The simplest model of that is

    uₜ = ρuₜ₋₁ + εₜ,

where the εₜ are uncorrelated. If ρ is not zero, b is still unbiased but its standard errors are
wrong. No one sees the errors, so every test looks at whether residuals that are neighbours in
time are alike.

A pair of neighbours is a row and the row one period before it. The caller lists the pairs, so
that none reaches across a gap in time, or from one unit of a panel into the next.

Theory: proofs/test_serial_correlation.py.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

from ..exact import Number, ratio
from ..matrix import Matrix, dot
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.kernels import cross_products

Pairs: TypeAlias = Sequence[tuple[int, int]]  # a row, and the row one period before it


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
    """ρ̂ = Σeₜeₜ₋₁ / Σeₜ₋₁², the slope of the residual on its own lag, with no intercept.

    >>> print(rho_hat([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    1/2
    """
    now, before = now_and_before(e, pairs)
    return ratio((now * before).total(), (before * before).total())


def durbin_watson_statistic(e: Values, pairs: Pairs) -> Number:
    """d = Σ(eₜ − eₜ₋₁)² / Σe², which is small when the residuals change little.

    Multiplied out, the top is Σeₜ² + Σeₜ₋₁² − 2Σeₜeₜ₋₁. But for the two ends of the series, each
    of the first two sums is Σe², and so d ≈ 2(1 − ρ̂): near 2 if nothing carries over.

    >>> print(durbin_watson_statistic([2, 1, -1, -2], pairs=[(1, 0), (2, 1), (3, 2)]))
    3/5
    """
    return ratio((changes(e, pairs) ** 2).total(), (column_of(e) ** 2).total())


def lagged_residuals(e: Values, earlier: Sequence[int | None]) -> Column:
    """Breusch and Godfrey's regressor: for each row, the residual of an earlier row.

    They ask whether such lags help to explain e beside X, by the nR² of specification.py. Keeping
    X in that regression is what lets it hold a lag of y. A lag that is missing counts as 0, the
    errors' mean, so that no row is lost.

    >>> print(*lagged_residuals([5, 7, 4], earlier=[None, 0, 1]))
    0 5 7
    """
    exists = Column([int(row is not None) for row in earlier])
    return column_of(e).take([row or 0 for row in earlier]) * exists


def induced_correlation(X: Variables, XtX_inverse: Matrix, pairs: Pairs) -> Number:
    """The correlation between neighbouring residuals that the fit makes out of independent errors.

    Two rows' residuals have the covariance −σ² xₜ'(X'X)⁻¹xₜ₋₁, which is summed here over the pairs
    and divided by E(e'e) = σ²(n − k − 1). A few regressors make little of it. But an intercept
    for each unit of T periods makes −1/T, however many units there are.

    >>> X, XtX_inverse = [[1, 1, 1, 1]], Matrix([[ratio(1, 4)]])
    >>> print(induced_correlation(X, XtX_inverse, pairs=[(1, 0), (2, 1), (3, 2)]))
    -1/4
    """
    columns = columns_of(X)
    size = len(columns)
    now, before = zip(*(now_and_before(x, pairs) for x in columns))
    now_by_before = [row[size:] for row in cross_products([*now, *before]).rows[:size]]
    covariances = sum(map(dot, XtX_inverse, now_by_before))
    return ratio(-covariances, len(columns[0]) - size)


def wooldridge_residuals(change: Values, previous_change: Values) -> Column:
    """What a change in the residual has beyond −1/2 of the change before it.

    A unit's effect drops out of a change, so this suits a panel with fixed effects. Two changes
    in a row, uₜ − uₜ₋₁ and uₜ₋₁ − uₜ₋₂, share one error with opposite signs. If the errors are
    uncorrelated, the covariance is −σ² and each variance 2σ², so the slope of one on the other is
    −1/2. Wooldridge tests that what is left is unrelated to the previous change.

    >>> print(*wooldridge_residuals([-1, 3], previous_change=[2, -4]))
    0 1
    """
    return column_of(change) + column_of(previous_change) / 2
