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

from ..exact import Number, ratio
from ..inference import squared_distance
from ..least_squares import Estimate
from ..matrix import Matrix, Vector
from ..numeric.column import Column, Values, column_of
from ..numeric.groups import Groups
from .panels import within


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


def effect_variance(
    between: Estimate, leverages: Values, sizes: Values, error_variance: Number
) -> Number:
    """σ̂ₐ², by Swamy and Arora's method, in Baltagi and Chang's form for units of any sizes.

    The fixed-effects fit gives σ̂². The `between` fit regresses the units' means of y on their means
    of X, with their sizes T as weights. Times √T, a mean has the error variance σ² + Tσₐ², of which
    its residual keeps the share 1 − h. As the leverages h add up to the number of coefficients,

        E(residual sum of squares) = σ² × degrees of freedom + σₐ² ΣT(1 − h).

    Solve that for σₐ². Being a difference, the estimate can come out negative.

    >>> between = Estimate([0], Matrix([["1/6"]]), residual_ss=14, df_residual=2)
    >>> print(effect_variance(between, ["1/3"] * 3, sizes=[2, 2, 2], error_variance=1))
    3
    """
    excess = between.residual_ss - error_variance * between.df_residual
    return ratio(excess, rows_kept_by_residuals(leverages, sizes))


def rows_kept_by_residuals(leverages: Values, sizes: Values) -> Number:
    """ΣT(1 − h). In a balanced panel it is T times the between fit's degrees of freedom.

    >>> print(rows_kept_by_residuals(["1/3"] * 3, sizes=[2, 2, 2]))
    4
    """
    return (column_of(sizes) * (1 - column_of(leverages))).total()


def hausman_statistic(
    b_fixed: Vector, b_random: Vector, V_fixed: Matrix, V_random: Matrix
) -> Number:
    """How far apart the two estimates are, which is χ² if the effects are unrelated to X.

    Both are then right, and GLS is the best there is. The best estimator is uncorrelated with its
    difference from any other, or else adding some of that difference would improve it. So the
    variance of the difference is just the difference of the variances.

    >>> print(hausman_statistic([5], [2], V_fixed=Matrix([[4]]), V_random=Matrix([[1]])))
    3
    """
    difference = [fixed - random for fixed, random in zip(b_fixed, b_random)]
    return squared_distance(difference, V_fixed - V_random)
