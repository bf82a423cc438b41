"""What are the standard errors when the errors have unequal variances, or are correlated?

Unequal variances ("heteroskedasticity") and correlation leave b unbiased, but Var(b) is no longer
σ²(X'X)⁻¹. Whatever the errors u are like, b − β = (X'X)⁻¹X'u, and so

    Var(b) = (X'X)⁻¹ Var(X'u) (X'X)⁻¹.

The outer factors are the bread of this "sandwich", and its estimators differ only in the filling.
X'u is a sum over the rows of sᵢ = xᵢuᵢ, which is called a row's score. Put residuals for errors,
add up the scores that may be correlated, and take the sums of products of what results:

    White         each row on its own, in four variants called HC0 to HC3;
    clustered     the total of each cluster of related rows, such as the pupils of one school;
    Newey–West    the total of each window of L + 1 consecutive periods.

So each filling is one more X'X. With weights, e stands for w × e and the bread is (X'WX)⁻¹. Later
chapters bring a bread and scores of their own, and use these same fillings.

Theory: proofs/test_sandwich.py.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from ..exact import Number, ratio
from ..matrix import Matrix
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.groups import Groups
from ..numeric.kernels import cross_products


def scores(X: Variables, e: Values) -> list[Column]:
    """Each regressor times the residual. The normal equations make each of these sum to zero.

    >>> scores([[1, 1, 1], [0, 1, 2]], e=[1, -2, 1])
    [Column([1, -2, 1]), Column([0, -2, 2])]
    """
    return [x * e for x in columns_of(X)]


def hc0_variances(e: Values) -> Column:
    """e²: White's guess at each row's error variance, from its own residual alone.

    >>> print(*hc0_variances([3]))
    9
    """
    return column_of(e) ** 2


def hc2_variances(e: Values, h: Values) -> Column:
    """e²/(1 − h), which is right on average if the variances are equal.

    The fit leans towards each row by its leverage h (see influence.py), so E(e²) is only σ²(1 − h).

    >>> print(*hc2_variances([3], h=["1/4"]))
    12
    """
    return hc0_variances(e) / (1 - column_of(h))


def hc3_variances(e: Values, h: Values) -> Column:
    """This goes further: it squares e/(1 − h), the miss of a fit made without the row.

    >>> print(*hc3_variances([3], h=["1/4"]))
    16
    """
    return hc0_variances(column_of(e) / (1 - column_of(h)))


def white_filling(X: Variables, variances: Values) -> Matrix:
    """Σ σᵢ² xᵢxᵢ', the variance of X'u if the errors are independent, with the variances σᵢ².

    Each guess at σᵢ² is poor, but their errors average out in the sum.

    >>> white_filling([[1, 1, 1], [0, 1, 2]], variances=[1, 4, 1])
    Matrix([[6, 6], [6, 8]])
    """
    return cross_products(X, weights=variances)


def hc1_factor(n: int, df_residual: int) -> Number:
    """n/(n − k − 1): HC1 scales all the squares up alike, as σ̂² does.

    >>> print(hc1_factor(n=10, df_residual=8))
    5/4
    """
    return ratio(n, df_residual)


def cluster_totals(scores: Variables, clusters: Groups) -> list[Column]:
    """Errors may be correlated in any way inside a cluster, so only its total score counts.

    `Groups` sorts rows by their labels. It gives each group's `totals`, and `by_row` hands each
    row the value of its group.

    >>> cluster_totals([[1, 2, -3]], Groups("aab"))
    [Column([3, -3])]
    """
    return [clusters.totals(score) for score in columns_of(scores)]


def clustered_filling(totals: Variables) -> Matrix:
    """G/(G − 1) Σss', where s is the total of one of G clusters.

    The totals are all the independent evidence there is. They sum to zero, so like deviations
    from a mean they have G − 1 degrees of freedom, and so do the tests.

    >>> clustered_filling([[3, -3]])
    Matrix([[36]])
    """
    G = len(columns_of(totals)[0])
    filling: Matrix = ratio(G, G - 1) * cross_products(totals)
    return filling


def cluster_factor(n: int, df_residual: int) -> Number:
    """(n − 1)/(n − k − 1), a further factor for least squares.

    With a row to each cluster, G/(G − 1) times this is HC1's factor.

    >>> print(cluster_factor(n=10, df_residual=8))
    9/8
    """
    return ratio(n - 1, df_residual)


def usual_lags(periods: int) -> int:
    """Newey and West's rule for L, the lags: it must grow with the series, but much more slowly.

    >>> usual_lags(100), usual_lags(1000)
    (4, 6)
    """
    return math.floor(4 * math.pow(periods / 100, 2 / 9))


def bartlett_weight(j: int, lags: int) -> Number:
    """B(j) = 1 − j/(L + 1): how far Newey–West trusts a product of scores j periods apart.

    >>> print(*(bartlett_weight(j, lags=2) for j in range(4)))
    1 2/3 1/3 0
    """
    return 1 - ratio(j, lags + 1)


def newey_west_filling(scores: Variables, periods: Sequence[int], lags: int) -> Matrix:
    """Σ B(j) sₜsₜ₊ⱼ', over all periods t and all j from −L to L, with Bartlett's weights B.

    Treat each window of L + 1 consecutive periods as a cluster. Two rows j periods apart share
    L + 1 − j windows, and B(j) is (L + 1 − j) B(L). So the double sum is B(L) times the sum of
    products of the windows' totals. That form takes one pass however long L is, and shows why
    these weights were chosen: a sum of squares can never give a negative variance.

    >>> newey_west_filling([[1, 2, -3]], periods=[0, 1, 2], lags=1)  # 1 + 4 + 9 + ½ × 2(2 − 6)
    Matrix([[10]])
    """
    in_time_order = sorted(range(len(periods)), key=periods.__getitem__)
    starts, ends, repeats = _windows(sorted(periods), width=lags + 1)
    running = [score.take(in_time_order).running_totals() for score in columns_of(scores)]
    # A window's total is the running total at its end less that before its start.
    totals = [so_far.take(ends) - so_far.take(starts) for so_far in running]
    filling: Matrix = bartlett_weight(lags, lags) * cross_products(totals, weights=repeats)
    return filling


def _windows(periods: list[int], width: int) -> tuple[list[int], list[int], Column]:
    """For each window, the rows before it and the rows up to its end, and how often it recurs.

    A sliding window changes only when a row enters or leaves it, so gaps in time cost nothing.
    """
    changes = sorted({*periods, *(t + width for t in periods)})
    starts = [bisect_right(periods, last - width) for last in changes[:-1]]
    ends = [bisect_right(periods, last) for last in changes[:-1]]
    return starts, ends, Column([later - last for last, later in pairwise(changes)])


def sandwich(bread: Matrix, filling: Matrix) -> Matrix:
    """Var(b), for any estimator whose error is the bread times a sum of scores.

    Here is the whole method on six rows, whose residuals grow with x. Fit the line, and keep its
    bread and its residuals.

    >>> from pyreg.methods.regression import regress
    >>> X, y = [[1, 1, 1, 1, 1, 1], [0, 0, 1, 1, 2, 2]], [0, 0, 2, 0, -1, 5]
    >>> line = regress(X, y)
    >>> bread, e = line.estimate.XtX_inverse, line.residuals
    >>> print(*line.b, "|", *e)
    0 1 | 0 0 1 -1 -3 3

    The slope's variance is then, by White, with three clusters, and by Newey and West with one lag:

    >>> print(sandwich(bread, white_filling(X, hc0_variances(e)))[1, 1])
    9/8
    >>> totals = cluster_totals(scores(X, e), Groups("abcabc"))
    >>> print(sandwich(bread, clustered_filling(totals))[1, 1])
    27/16
    >>> print(sandwich(bread, newey_west_filling(scores(X, e), range(6), lags=1))[1, 1])
    9/16
    """
    return bread @ (filling @ bread.T)
