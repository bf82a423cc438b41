"""How can we hold fixed what we cannot measure?

In a panel each unit (a person, a firm) is seen several times. Whatever is constant for a unit,
measured or not, adds one number to all of its rows: its effect aᵢ, in

    yᵢₜ = xᵢₜ'β + aᵢ + uᵢₜ.

Here i counts the units and t the periods. A dummy for each unit would estimate the effects, but
none is needed. By partialling out (regressors.py), the slopes rest only on what the dummies
leave of X, and what they leave is each value less its unit's mean. So the
fixed-effects, or "within", estimator is least squares on deviations from the means of groups.

A mean divides by its group's size: its number of rows, or with weights their total. With weights,
a total is Σwx. `Groups` sorts rows by their labels: it gives each group's `totals`, and `by_row`
hands each row the value of its group.

Theory: proofs/test_fixed_effects.py.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from ..elimination import diagonal_pivot, eliminate
from ..errors import DataError
from ..exact import Number, ratio
from ..inference import Outcome, f_outcome
from ..least_squares import Estimate, least_squares
from ..matrix import Matrix
from ..moments import Sums, sums_of_products
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.groups import Groups, Labels, Pairs
from .regression import Regress, regress
from .sandwich import clustered_filling
from .serial_correlation import changes, now_and_before


def sizes_and_reciprocals(groups: Groups) -> tuple[Column, Column]:
    """Each group's number of rows T, and 1/T with no rounding.

    >>> sizes_and_reciprocals(Groups("aabbb"))
    (Column([2, 3]), Column([1/2, 1/3]))
    """
    sizes = groups.totals(Column.constant(1, len(groups.numbers)))
    return sizes, Column.constant(1, len(groups)).divided_by(sizes, bits=math.inf)


def group_means(totals: Values, one_over_size: Values) -> Column:
    """Each group's total over its size. The mean of y − Xb in a group is its estimated effect.

    >>> print(*group_means([4, 9], one_over_size=["1/2", "1/3"]))
    2 3
    """
    return column_of(totals) * one_over_size


def within(x: Values, means: Values, groups: Groups) -> Column:
    """x less the mean of its group. Whatever is constant in each group becomes zero.

    >>> print(*within([1, 3, 10, 10], means=[2, 10], groups=Groups("aabb")))
    -1 1 0 0
    """
    return column_of(x) - groups.by_row(means)


def within_sums(sums: Sums, X_totals: Variables, y_totals: Values, one_over_size: Values) -> Sums:
    """The sums of products of the deviations, from those of the values and the groups' totals.

    Each group gives what the whole sample gives in Sxy = Σxy − ΣxΣy / n, so no deviation has to
    be formed. Each group's mean also uses up one of the rows.

    >>> sums = sums_of_products([[1, 3, 5, 5]], y=[0, 4, 7, 9])
    >>> n, XtX, [Xty], yty = within_sums(sums, [[4, 10]], [4, 16], one_over_size=["1/2", "1/2"])
    >>> print(n, XtX, Xty, yty)
    2 Matrix([[2]]) 4 10
    """
    between = sums_of_products(X_totals, y_totals, weights=one_over_size)
    Xty = [whole - part for whole, part in zip(sums.Xty, between.Xty)]
    return Sums(sums.n - between.n, sums.XtX - between.XtX, Xty, sums.yty - between.yty)


def solve_what_varies(sums: Sums) -> Estimate:
    """Least squares on the columns of which the effects leave something.

    Nothing is left of the intercept, nor of a regressor that each unit keeps for life. Elimination
    finds no pivot for such a column, and it gets no coefficient.

    >>> print(*solve_what_varies(Sums(2, Matrix([[0, 0], [0, 2]]), [0, 4], 10)).b)
    2
    """
    kept = [step.column for step in eliminate(sums.XtX, choose_pivot=diagonal_pivot).steps]
    XtX = Matrix([sums.XtX[i, j] for j in kept] for i in kept)
    return least_squares(Sums(sums.n, XtX, [sums.Xty[j] for j in kept], sums.yty))


def fixed_effects(
    X: Variables, y: Values, units: Labels, solve: Callable[[Sums], Estimate] = solve_what_varies
) -> Estimate:
    """The within estimator. A fit passes a `solve` that works in Decimals.

    Here are two units. Across them, more x goes with less y. Inside each, it goes with more.

    >>> fit = fixed_effects([[1, 3, 6, 8]], y=[10, 14, 1, 3], units="aabb")
    >>> print(*fit.b, "|", fit.residual_ss, fit.df_residual)
    3/2 | 1 1
    """
    groups = Groups(units)
    _, one_over_size = sizes_and_reciprocals(groups)
    X_totals = [groups.totals(x) for x in columns_of(X)]
    sums = sums_of_products(X, y)
    return solve(within_sums(sums, X_totals, groups.totals(y), one_over_size))


def leverages_of_groups(one_over_size: Values, weights: Values | Number = 1) -> Column:
    """The part of each row's leverage that comes from its group's mean: w over the group's size.

    Unweighted, it is 1/T in a group of T rows. The whole leverage is this plus that of the
    deviations. Here `one_over_size` has an entry for each row.

    >>> print(*leverages_of_groups(["1/2", "1/2", "1/4", "1/4"], weights=[1, 1, 1, 3]))
    1/2 1/2 1/4 3/4
    """
    return column_of(one_over_size) * weights


# In a short group that leverage is large, so the residuals are poor stand-ins for the errors: they
# sum to zero, and so are correlated. A test of autocorrelation has to go another way.


class SlopeOfChanges(NamedTuple):
    """The slope of one change in the residual on the change before, its variance and its test."""

    slope: Number
    variance: Number
    outcome: Outcome


def wooldridge_test(
    X: Variables, y: Values, units: Labels, pairs: Pairs, regress: Regress = regress
) -> SlopeOfChanges:
    """Are the errors of a panel correlated over time?

    A unit's effect drops out of a change, so changes can still show it. Two changes in a row,
    uₜ − uₜ₋₁ and uₜ₋₁ − uₜ₋₂, share one error with opposite signs. If the errors are uncorrelated,
    the covariance is −σ² and each variance 2σ², so the slope of one on the other is −1/2.

    Wooldridge fits the model in changes, whose residuals stand in for these. Then he tests that
    slope, with a variance that is clustered by unit (sandwich.py).

    Here are three units, each seen in three periods.

    >>> x, y = [0, 1, 1, 0, 0, 1, 2, 2, 2], [0, 3, 4, 5, 6, 7, 9, 7, 7]
    >>> pairs = [(1, 0), (2, 1), (4, 3), (5, 4), (7, 6), (8, 7)]
    >>> slope, variance, outcome = wooldridge_test([x], y, "aaabbbccc", pairs)
    >>> print(slope, variance, outcome.statistic, outcome.distribution)
    0 1/12 3.0 FisherF(1, 2)
    """
    e = regress([changes(x, pairs) for x in columns_of(X)], changes(y, pairs)).residuals

    change_into = {row: i for i, (row, _) in enumerate(pairs)}
    in_a_row = [(change_into[row], change_into[last]) for row, last in pairs if last in change_into]
    now, before = now_and_before(e, in_a_row)
    groups = Groups([units[row] for row, last in pairs if last in change_into])
    products, squares = groups.totals(now * before), groups.totals(before * before)
    if len(groups) < 2 or not squares.total():
        raise DataError(
            "Wooldridge's test needs two entities with three periods in a row, "
            "and changes that the model does not fit exactly."
        )

    slope = ratio(products.total(), squares.total())
    scores, G = products - slope * squares, len(groups)
    variance = clustered_filling([scores])[0, 0] / squares.total() ** 2
    if not variance:
        raise DataError("Every entity shows the same slope, so Wooldridge's test cannot judge it.")
    F = (slope + ratio(1, 2)) ** 2 / variance
    return SlopeOfChanges(slope, variance, f_outcome(F, q=1, df=G - 1))
