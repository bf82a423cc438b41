"""How can an assumption about the errors be tested, when no one sees the errors?

The residuals stand in for them. If the assumption holds, the residuals have no pattern, so a
second, auxiliary regression that looks for one will explain next to nothing. The tests differ only
in what that regression tries:

    the form is right       RESET             e on X, ŷ² and ŷ³
    equal variances         Breusch–Pagan     e² on X
                            White             e² on X, its squares and its products
    no autocorrelation      Breusch–Godfrey   e on X and lags of e (see serial_correlation.py)

Theory: proofs/test_specification.py.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from ..exact import Number, ratio
from ..inference import nested_f_statistic, squared_distance
from ..matrix import Matrix, Vector
from ..numeric.column import Column, Values, Variables, column_of, columns_of


def lm_statistic(n: int, r2: Number) -> Number:
    """nR² of an auxiliary regression: the Lagrange multiplier (LM) statistic.

    By chance alone, each useless regressor explains about 1/n of the variation. So if the
    assumption holds, nR² is about χ², with a degree of freedom for each regressor tried.

    >>> print(lm_statistic(n=50, r2=ratio(1, 10)))
    5
    """
    return n * r2


def score_statistic(restricted_ss: Number, residual_ss: Number) -> Number:
    """The same where σ² is known to be 1, as in the last regression of a logit: the fall in e'e.

    nR² is that fall over e'e/n, which is only an estimate of σ².

    >>> score_statistic(restricted_ss=50, residual_ss=45)
    5
    """
    return restricted_ss - residual_ss


def reset_regressors(fitted: Values) -> list[Column]:
    """ŷ² and ŷ³. If the mean of y is linear in X, no other function of X can help to explain y.

    Ramsey's powers stand in for the squares and products of all the regressors, and cost only two
    degrees of freedom. If they help, the curve is wrong. That does not say which curve is right.

    >>> reset_regressors([1, 2, 3])
    [Column([1, 4, 9]), Column([1, 8, 27])]
    """
    fitted = column_of(fitted)
    square = fitted * fitted
    return [square, square * fitted]


def squared_residuals(e: Values) -> Column:
    """e², the response in a test of equal variances.

    An error's variance is the mean of its square. If that is the same in every row, nothing can
    predict e². Taking nR² is Koenker's form of the test, which does not need normal errors.

    >>> print(*squared_residuals([-1, 3]))
    1 9
    """
    return column_of(e) ** 2


def white_regressors(X: Variables) -> Iterator[Column]:
    """The regressors, their squares and their products, one at a time as there may be very many.

    The classical standard errors go wrong only if Σe²xx' differs from σ²Σxx'. So these are all the
    ways in which a variance can change and do harm.

    >>> list(white_regressors([[1, 2], [3, 5]]))
    [Column([1, 2]), Column([3, 5]), Column([1, 4]), Column([3, 10]), Column([9, 25])]
    """
    columns = columns_of(X)
    yield from columns
    for x, z in combinations_with_replacement(columns, 2):
        yield x * z


def robust_lm_statistic(score_totals: Vector, filling: Matrix) -> Number:
    """s'Ω⁻¹s: the LM statistic for errors that have unequal variances, or are correlated.

    An auxiliary regression finds something only if the totals s = Σre are far from zero, where r
    is the part of each new regressor that X does not explain. nR² measures them against σ̂²Σrr'.
    Measure them against a sandwich's filling Ω instead, and the result is χ² for such errors too.

    A robust F test of the new coefficients would do the same in a huge sample. But it fills the
    sandwich with the larger model's residuals, which are smallest just where r is large. In a
    sample of 40 it rejects a true model three or four times as often as it should.

    >>> print(robust_lm_statistic([6, 2], Matrix([[4, 0], [0, 1]])))
    13
    """
    return squared_distance(score_totals, filling)


def f_from_lm(statistic: Number, count: int, q: int) -> Number:
    """The same evidence as an F(q, count − q), which suits a small count of rows or clusters.

    The robust LM statistic is the count times the R² of a column of ones on the q scores. It can
    never exceed the count, though a χ² can, so with a dozen clusters it would hardly ever reject.

    >>> print(f_from_lm(statistic=6, count=12, q=2))
    5
    """
    return nested_f_statistic(count, count - statistic, q, count - q)


def excess_squares(squares: Values, shares: Values) -> Column:
    """What each e² has beyond its expected value under equal variances, σ̂² times its share.

    The shares are usually all taken as 1. But an intercept for a short group takes up a part h of
    each row's variance, which leaves 1 − h. These excesses play e in `robust_lm_statistic`.

    >>> print(*excess_squares([1, 5], shares=[1, 2]))
    -1 1
    """
    squares, shares = column_of(squares), column_of(shares)
    expected: Column = shares * ratio(squares.total(), shares.total())
    return squares - expected


def about_mean(z: Values, shares: Values) -> Column:
    """z less its mean, weighted by those shares. This plays r, and allows for σ̂² being estimated.

    >>> print(*about_mean([0, 3], shares=[1, 2]))
    -2 1
    """
    z, shares = column_of(z), column_of(shares)
    deviations: Column = z - ratio((z * shares).total(), shares.total())
    return deviations


def overdispersion_statistic(
    y: Sequence[float], means: Sequence[float], h: Sequence[float]
) -> float:
    """Dean and Lawless's z, which is large if counts vary more than Poisson's law allows.

    By that law (y − μ)² and y both have the mean μ, and their difference has the variance 2μ². The
    fit takes the share h, the leverage, out of each squared residual, so hμ is put back.

    >>> overdispersion_statistic(y=[0, 4], means=[2, 2], h=[0.5, 0.5])
    1.5
    """
    excess = sum((count - mu) ** 2 + share * mu - count for count, mu, share in zip(y, means, h))
    return excess / math.sqrt(2 * sum(mu * mu for mu in means))
