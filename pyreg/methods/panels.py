"""How can we hold fixed what we cannot measure?

In a panel each unit (a person, a firm) is seen several times. Whatever is constant for a unit,
measured or not, adds one number to all of its rows: its effect aᵢ, in

    yᵢₜ = xᵢₜ'β + aᵢ + uᵢₜ.

A dummy for each unit would estimate the effects, but none is needed. By the Frisch–Waugh–Lovell
theorem the slopes are those of y on X after both have been regressed on the dummies, and to
regress on the dummies is just to subtract each unit's mean. So the fixed-effects, or "within",
estimator is least squares on deviations from group means.

Every formula here divides by a group's size: its number of rows, or with weights their total. The
caller gives one over each size, once for all. With weights, a total is Σwx.

Theory: proofs/test_fixed_effects.py.
"""

from __future__ import annotations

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
