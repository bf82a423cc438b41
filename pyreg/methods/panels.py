"""How can we hold fixed what we cannot measure?

In a panel each unit (a person, a firm) is seen several times. Whatever is constant for a unit,
measured or not, adds one number to all of its rows: its effect aᵢ, in

    yᵢₜ = xᵢₜ'β + aᵢ + uᵢₜ.

A dummy for each unit, a column that is 1 in its rows and 0 elsewhere, would estimate the effects.
But none is needed. By partialling out (regressors.py), the slopes rest only on what the dummies
leave of X, and to regress on the dummies is just to subtract each unit's mean. So the
fixed-effects, or "within", estimator is least squares on deviations from the means of groups.

A mean divides by its group's size: its number of rows, or with weights their total. The
caller gives one over each size, once for all. With weights, a total is Σwx.

Theory: proofs/test_fixed_effects.py.
"""

from __future__ import annotations

from ..exact import Number
from ..moments import Sums, sums_of_products
from ..numeric.column import Column, Values, Variables, column_of
from ..numeric.groups import Groups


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


def wooldridge_residuals(change: Values, previous_change: Values) -> Column:
    """What a change in the residual has beyond −1/2 of the change before it.

    A unit's effect drops out of a change, so changes can still show serial correlation. Two changes
    in a row, uₜ − uₜ₋₁ and uₜ₋₁ − uₜ₋₂, share one error with opposite signs. If the errors are
    uncorrelated, the covariance is −σ² and each variance 2σ², so the slope of one on the other is
    −1/2. Wooldridge fits the model in changes, whose residuals stand in for these. Then he
    tests that this is unrelated to the previous change, with errors clustered by unit.

    >>> print(*wooldridge_residuals([-1, 3], previous_change=[2, -4]))
    0 1
    """
    return column_of(change) + column_of(previous_change) / 2
