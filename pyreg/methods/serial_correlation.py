"""What if one period's error carries over into the next?

In a time series a shock seldom ends with its period. The simplest model of that is

    uₜ = ρuₜ₋₁ + εₜ,

where |ρ| < 1 and the εₜ are uncorrelated. If ρ is not zero, the classical standard errors are
wrong. b is still unbiased, unless a regressor depends on past errors, as last period's y does.
Every test of ρ = 0 looks at whether residuals that are neighbours in time are alike.

Newey–West mends the standard errors. To mend b as well, take ρ times each row from the next:

    yₜ − ρyₜ₋₁ = (xₜ − ρxₜ₋₁)'β + εₜ.

The coefficients are the same and the errors are now the εₜ, so least squares on these
"quasi-differences" is the best linear unbiased estimator. Changing the rows until their errors are
uncorrelated and of one variance is called generalised least squares (GLS). As ρ is unknown, start
from least squares, estimate ρ from the residuals y − Xb, fit again, and repeat until ρ settles.

A pair of neighbours is a row and the row one period before it. The caller lists the pairs, so
that none reaches across a gap in time, or from one series into another.

Theory: proofs/test_serial_correlation.py, proofs/test_prais_winsten.py.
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
    of the first two sums is Σe², and so d ≈ 2(1 − ρ̂): near 2 if nothing carries over. Its
    distribution depends on X, and is worked out in numeric/laws/durbin_watson.py.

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
    any_row = 0  # for a missing lag, whose value is then multiplied by zero
    return column_of(e).take([any_row if row is None else row for row in earlier]) * exists


def induced_correlation(X: Variables, XtX_inverse: Matrix, pairs: Pairs) -> Number:
    """E(Σeₜeₜ₋₁) / E(e'e): about the ρ̂ that the fit itself makes out of independent errors.

    A high error lifts its neighbour's fitted value too, and so the two residuals have the
    covariance −σ² xₜ'(X'X)⁻¹xₜ₋₁. That is summed here over the pairs, and divided by
    E(e'e) = σ²(n − k − 1). A few regressors make little of it. But an intercept for every T rows
    makes −1/T, however large n is.

    >>> X, XtX_inverse = [[1, 1, 1, 1]], Matrix([[ratio(1, 4)]])
    >>> print(induced_correlation(X, XtX_inverse, pairs=[(1, 0), (2, 1), (3, 2)]))
    -1/4
    """
    columns = columns_of(X)
    size = len(columns)
    now, before = zip(*(now_and_before(x, pairs) for x in columns))
    now_by_before = [row[size:] for row in cross_products([*now, *before]).rows[:size]]
    # Σxₜ'Axₜ₋₁ is each entry of A times the same entry of Σxₜxₜ₋₁'.
    covariances = sum(map(dot, XtX_inverse, now_by_before))
    return ratio(-covariances, len(columns[0]) - size)


# The remedy. The first row has none before it. Cochrane and Orcutt drop it. Prais and Winsten keep
# it as it is, with a weight that allows for its larger variance. A row that follows a gap in time
# lies between a first row and a neighbour, so one rule serves for all three.


def carried_over(rho: Number, gaps: Sequence[int | None]) -> Column:
    """For each row, the share ρᵍ that is left of the error last seen, g periods before it.

    The first row of a series has no such error, and its gap is None.

    >>> print(*carried_over(0.5, gaps=[None, 1, 3]))
    0 1/2 1/8
    """
    return column_of([0 * rho if gap is None else rho**gap for gap in gaps])


def quasi_differences(x: Values, last_seen: Sequence[int], carried: Values) -> Column:
    """Each value less the share carried over of the one last seen, whose row is given.

    >>> print(*quasi_differences([4, 6, 5], last_seen=[0, 0, 1], carried=[0, "1/2", "1/2"]))
    4 4 2
    """
    x = column_of(x)
    return x - x.take(last_seen) * carried


def quasi_difference_weights(rho: Number, carried: Values) -> Column:
    """Var(ε) over the variance of each transformed error.

    The model gives σ² = ρ²σ² + Var(ε), so Var(ε) = (1 − ρ²)σ². In the same way, taking away the
    share c of an earlier error leaves (1 − c²)σ². So the weight is 1 − ρ² for a first row, and 1
    for a row that follows its neighbour.

    >>> print(*quasi_difference_weights(0.5, carried=[0, "1/2", "1/4"]))
    3/4 1 4/5
    """
    c = column_of(carried)
    weights: Column = (1 - rho * rho) / (1 - c * c)
    return weights
