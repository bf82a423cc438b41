"""How can an assumption about the errors be tested, when no one sees the errors?

The residuals stand in for them. If the assumption holds, the residuals have no pattern, so a
second, auxiliary regression that looks for one will explain next to nothing. The tests differ only
in what that regression tries:

    the form is right       RESET             e on X, ŷ² and ŷ³
    equal variances         Breusch–Pagan     e² on X
                            White             e² on X, its squares and its products

Theory: proofs/test_specification.py.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations_with_replacement

from ..exact import Number
from ..inference import nested_f_statistic, squared_distance
from ..matrix import Matrix, Vector
from ..numeric.column import Column, Values, Variables, column_of, columns_of


def lm_statistic(n: int, r2: Number) -> Number:
    """nR² of an auxiliary regression: the Lagrange multiplier (LM) statistic.

    By chance alone, each useless regressor explains about 1/n of the variation. So if the
    assumption holds, nR² is about χ², with a degree of freedom for each regressor tried.

    >>> lm_statistic(n=40, r2=0.125)
    5.0
    """
    return n * r2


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
    sandwich with the larger model's residuals, which are smallest just where r is large, so in a
    small sample it rejects a true model far too often.

    >>> print(robust_lm_statistic([6, 2], Matrix([[4, 0], [0, 1]])))
    13
    """
    return squared_distance(score_totals, filling)


def f_from_lm(statistic: Number, count: int, q: int) -> Number:
    """The same evidence as an F(q, count − q), which suits a small count of rows or clusters.

    Regress a column of ones on the q scores. Then X'y is s and X'X is Ω, so e'e falls from the
    count by just the robust LM statistic. That can therefore never exceed the count, though a χ²
    can, and with a dozen clusters it would hardly ever reject. So take that regression's F.

    >>> print(f_from_lm(statistic=6, count=12, q=2))
    5
    """
    return nested_f_statistic(restricted_ss=count, residual_ss=count - statistic, q=q, df=count - q)
