"""Must a panel's effects be removed whole, if they are unrelated to the regressors?

Fixed effects throw away all that differs between units, and with it any regressor that a unit keeps
for life. If the effect aᵢ is uncorrelated with X, it can stay in the error instead:

    yᵢₜ = xᵢₜ'β + (aᵢ + uᵢₜ),    Var(aᵢ) = σₐ²,    Var(uᵢₜ) = σ².

Least squares is then unbiased, but not the best: a unit's T errors share aᵢ, and so are correlated.
Their deviations from their mean are as noisy as u alone would make them. Their mean is noisier,
with the variance (σ² + Tσₐ²)/T in place of σ²/T. So shrink each unit's mean until it is in line,
by taking from every row the share θ of it for which

    (1 − θ)²(σ² + Tσₐ²) = σ².

The errors that result are uncorrelated, with the variance σ², so least squares on those rows is
generalised least squares (GLS) again.

With θ = 0 that is plain, or "pooled", least squares, and with θ = 1 it is fixed effects.

Theory: proofs/test_random_effects.py.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..distributions import ChiSquared
from ..exact import Number, ratio, rounded
from ..inference import Outcome, squared_distance
from ..least_squares import Estimate
from ..matrix import Matrix, Vector
from ..moments import Sums
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.groups import Groups, Labels
from ..numeric.rough import shortened
from .panels import (
    fixed_effects,
    group_means,
    sizes_and_reciprocals,
    solve_what_varies,
    within,
)
from .regression import Regress, Regression, leverages, regress


def theta(error_variance: Number, effect_variance: Number, sizes: Values) -> Column:
    """θ = 1 − √(σ² / (σ² + Tσₐ²)), for each unit's number of rows T.

    >>> print(*theta(error_variance=1, effect_variance=1, sizes=[3, 15]))
    1/2 3/4
    """
    shrinkage: Column = error_variance / (error_variance + effect_variance * column_of(sizes))
    return 1 - shrinkage.roots()


def quasi_demeaned(x: Values, means: Values, thetas: Values, groups: Groups) -> Column:
    """x − θx̄. Unless θ is 1, something is left even of a regressor that is constant in each unit.

    >>> print(*quasi_demeaned([1, 3, 8, 8], [2, 8], thetas=["1/2", "3/4"], groups=Groups("aabb")))
    0 2 2 2
    """
    return within(x, column_of(thetas) * means, groups)


class RandomEffects(NamedTuple):
    """Each stage of the method. `sizes` and `thetas` have an entry for each of the `groups`."""

    groups: Groups
    sizes: Column
    within: Estimate
    between: Regression
    rows_kept: Number  # ΣT(1 − h)
    error_variance: Number
    effect_variance: Number  # as estimated, even if that is below zero
    thetas: Column
    gls: Regression


def random_effects(
    X: Variables,
    y: Values,
    units: Labels,
    solve: Callable[[Sums], Estimate] = solve_what_varies,
    regress: Regress = regress,
) -> RandomEffects:
    """Swamy and Arora's method, in Baltagi and Chang's form for units of any sizes.

    The fixed-effects fit gives σ̂². The "between" fit regresses the units' means of y on their means
    of X, with their sizes T as weights. Times √T, a mean has the error variance σ² + Tσₐ², of which
    its residual keeps the share 1 − h. As the leverages h add up to the number of coefficients,

        E(residual sum of squares) = σ² × degrees of freedom + σₐ² ΣT(1 − h).

    Solve that for σₐ². Being a difference, the estimate can come out negative, and θ is then 0.

    >>> X, y = [[1] * 6, [0, 2, 1, 3, 2, 4]], [1, 5, 7, 7, 4, 6]
    >>> fit = random_effects(X, y, units="aabbcc")
    >>> print(fit.error_variance, fit.effect_variance, round(float(fit.thetas[0]), 3), *fit.gls.b)
    2 5 0.592 3 1
    """
    groups = Groups(units)
    sizes, one_over_size = sizes_and_reciprocals(groups)
    variables = [column_of(y), *columns_of(X)]
    totals = list(map(groups.totals, variables))

    fixed = fixed_effects(X, y, units, solve)
    error_variance = ratio(fixed.residual_ss, fixed.df_residual)

    y_means, *X_means = (group_means(total, one_over_size) for total in totals)
    between = regress(X_means, y_means, weights=sizes)
    h = leverages(between.X, between.estimate.XtX_inverse, sizes)
    rows_kept = (sizes * (1 - h)).total()
    effect_variance = (between.residual_ss - error_variance * between.df_residual) / rows_kept

    thetas = theta(error_variance, effect_variance, sizes) if effect_variance > 0 else 0 * sizes
    thetas = 1 - shortened(1 - thetas)  # a root has more digits than can matter
    y_star, *X_star = (
        quasi_demeaned(v, total / sizes, thetas, groups) for v, total in zip(variables, totals)
    )
    gls = Regression(X_star, y_star)
    return RandomEffects(
        groups, sizes, fixed, between, rows_kept, error_variance, effect_variance, thetas, gls
    )


def hausman_test(b_fixed: Vector, b_random: Vector, V_fixed: Matrix, V_random: Matrix) -> Outcome:
    """How far apart the two estimates are, which is χ² if the effects are unrelated to X.

    Both are then right, and GLS is the best there is. The best estimator is uncorrelated with its
    difference from any other, or else adding some of that difference would improve it. So the
    variance of the difference is just the difference of the variances.

    >>> outcome = hausman_test([5], [2], V_fixed=Matrix([[4]]), V_random=Matrix([[1]]))
    >>> outcome.statistic, outcome.distribution
    (3.0, ChiSquared(1))
    """
    difference = [fixed - random for fixed, random in zip(b_fixed, b_random)]
    statistic = squared_distance(difference, V_fixed - V_random)
    return Outcome(rounded(statistic), ChiSquared(len(difference)))


def mundlak_test(
    fit: RandomEffects, suspects: Sequence[Values], regress: Regress = regress
) -> Outcome:
    """An effect that is correlated with x is foretold by the unit's mean of x. So add those means.

    This asks Hausman's question with an ordinary F test, which may use robust standard errors. The
    means are transformed like any other regressor, and x̄ − θx̄ is (1 − θ)x̄.

    Here are four units. Inside each y rises with x, but from one unit to the next it falls.

    >>> x, y = [0, 2, 2, 4, 4, 6, 6, 8], [9, 12, 9, 10, 3, 6, 2, 3]
    >>> fit = random_effects([[1] * 8, x], y, units="aabbccdd")
    >>> outcome = mundlak_test(fit, suspects=[x])
    >>> round(outcome.statistic, 1), outcome.distribution
    (39.8, FisherF(1, 5))
    """
    means = [fit.groups.totals(x) / fit.sizes for x in suspects]
    added = [fit.groups.by_row((1 - fit.thetas) * mean) for mean in means]
    larger = regress([*fit.gls.X, *added], fit.gls.y)
    return larger.test_of_last(len(larger.X) - len(fit.gls.X))
