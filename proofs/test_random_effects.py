"""Random effects are generalised least squares, and lie between pooling and fixed effects.

**Statement.** Let each error be aᵢ + uᵢₜ, with all parts uncorrelated, of variances σₐ² and σ².

1. Least squares on x − θx̄ gives b = (X'Ω⁻¹X)⁻¹X'Ω⁻¹y, where Ω is the covariance of the errors. The
   transformed errors are uncorrelated, with the variance σ². The panel need not be balanced.
2. θ = 0 gives pooled least squares, and θ = 1 gives fixed effects.
3. Swamy and Arora's estimate of σₐ² is unbiased.
4. The variance of the difference between the fixed-effects and the GLS slopes is the difference of
   their variances, so Hausman's statistic has the mean of χ²: the number of slopes.

**Derivation.** For a unit with T rows, let P replace each value by the mean, and let Q = I − P.
Both are their own squares and PQ = 0. The unit's Ω is σ²Q + (σ² + Tσₐ²)P. The transformation is
A = I − θP = Q + (1 − θ)P, and so AΩA' = σ²Q + (1 − θ)²(σ² + Tσₐ²)P. With the chapter's θ that is
σ²I, whence A'A = σ²Ω⁻¹. That is 1. At the two ends A is I and Q, which is 2. The chapter derives
3 and 4.

**The estimate of σₐ² can be negative**, and is then no variance at all.
"""

from fractions import Fraction

import pytest

from pyreg.elimination import inverse, solve
from pyreg.inference import coefficient_covariance
from pyreg.least_squares import coefficients, least_squares
from pyreg.matrix import Matrix
from pyreg.methods.influence import leverages
from pyreg.methods.panels import group_means, within_sums
from pyreg.methods.random_effects import effect_variance, hausman_statistic, quasi_demeaned, theta
from pyreg.moments import sums_of_products
from pyreg.numeric.groups import Groups
from pyreg.testing.strategies import dummies, panels

from .expectations import COIN, error, independent
from .kinds import close_to, counterexample, expectation, rounded, sampled

# With σ² = 1 and σₐ² = 3, the root in θ is rational for units of 1 row and of 5.
UNITS = [0, 1, 1, 1, 1, 1, 2]
X = [[1] * 7, [2, 0, 1, 3, 7, 4, 9]]


def transformed(x, units, thetas):
    groups = Groups(units)
    means = group_means(groups.totals(x), 1 / groups.totals([1] * len(x)))
    return quasi_demeaned(x, means, thetas, groups)


def quasi_demeaned_fit(y, X, units, thetas):
    columns = [transformed(x, units, thetas) for x in X]
    return least_squares(sums_of_products(columns, transformed(y, units, thetas)))


def covariance_of_errors(units, of_errors, of_effects):
    rows = list(enumerate(units))
    return Matrix([of_effects * (a == b) + of_errors * (i == j) for j, b in rows] for i, a in rows)


def within_and_between(y, X, units):
    """The two fits that give the variances, and the leverages in the second. X starts with ones."""
    groups = Groups(units)
    sizes, *totals = map(groups.totals, X)
    within = within_sums(sums_of_products(X[1:], y), totals, groups.totals(y), 1 / sizes)
    y_means, *means = (group_means(groups.totals(x), 1 / sizes) for x in (y, *X))
    between = least_squares(sums_of_products(means, y_means, weights=sizes))
    return least_squares(within), between, leverages(means, between.XtX_inverse, sizes), sizes


def estimated_effect_variance(y, X, units):
    within, between, h, sizes = within_and_between(y, X, units)
    return effect_variance(between, h, sizes, Fraction(within.residual_ss) / within.df_residual)


@rounded
@pytest.mark.parametrize(("of_errors", "of_effects"), [(1, 3), (2, 5), (7, Fraction(1, 10))])
def test_the_transformed_errors_are_uncorrelated_and_of_equal_variance(of_errors, of_effects):
    thetas = theta(of_errors, of_effects, sizes=[1, 5, 1])
    A = Matrix.from_columns(transformed(row, UNITS, thetas) for row in Matrix.identity(7))
    covariance = A @ covariance_of_errors(UNITS, of_errors, of_effects) @ A.T
    gaps = covariance - of_errors * Matrix.identity(7)
    assert max(abs(gap) for row in gaps for gap in row) < 1e-25


@rounded
@sampled(panels())
def test_it_is_generalised_least_squares(panel):
    X = [[1] * len(panel.y), *panel.xs]
    thetas = theta(2, 5, Groups(panel.entity).totals(X[0]))
    weighted = Matrix(X) @ inverse(covariance_of_errors(panel.entity, 2, 5))
    fit = quasi_demeaned_fit(panel.y, X, panel.entity, thetas)
    b = solve(weighted @ Matrix(X).T, weighted @ panel.y)
    V = 2 * fit.XtX_inverse
    assert V[1, 1] == close_to(inverse(weighted @ Matrix(X).T)[1, 1])
    assert (fit.b[1] - b[1]) ** 2 <= Fraction(1, 10**24) * (b[1] ** 2 + V[1, 1] * fit.residual_ss)


@sampled(panels())
def test_theta_of_zero_is_pooling_and_theta_of_one_is_fixed_effects(panel):
    y, xs, units, ones = panel.y, panel.xs, panel.entity, [1] * len(panel.y)
    none = theta(3, 0, Groups(units).totals(ones))
    assert quasi_demeaned_fit(y, [ones, *xs], units, none).b == coefficients([ones, *xs], y)
    with_dummies = coefficients([*xs, ones, *dummies(units)], y)
    assert quasi_demeaned_fit(y, xs, units, 1 - none).b == with_dummies[: len(xs)]


@expectation
def test_the_estimate_of_the_variance_of_the_effects_is_unbiased():
    units, X = [0, 1, 1, 2, 2, 2], [[1] * 6, [2, 0, 1, 3, 7, 4]]

    def response(draw):
        return [5 * x + draw[unit] + u for x, unit, u in zip(X[1], units, draw[3:])]

    responses = independent([error(3)] * 3 + [error()] * 6).map(response)
    assert responses.map(lambda y: estimated_effect_variance(y, X, units)).mean == error(3).variance


@counterexample
def test_that_estimate_can_be_negative():
    y, units = [0, 2, 2, 0, 1, 1], [0, 0, 1, 1, 2, 2]  # the units' means are all alike
    assert estimated_effect_variance(y, [[1] * 6, [1, 2, 3, 5, 8, 13]], units) < 0


@expectation
def test_the_variance_of_the_difference_is_the_difference_of_the_variances():
    thetas = theta(1, 3, sizes=[1, 5, 1])
    effect = independent([COIN] * 3).map(sum)
    # The estimators are linear, so only the first two moments matter: one part at a time will do.
    shapes = [([int(unit == i) for unit in UNITS], effect.variance) for i in range(3)]
    shapes += [(list(row), COIN.variance) for row in Matrix.identity(7)]
    mean_statistic = 0
    for y, variance in shapes:
        fixed, random = within_and_between(y, X, UNITS)[0], quasi_demeaned_fit(y, X, UNITS, thetas)
        V_fixed, V_random = (
            coefficient_covariance(fit._replace(residual_ss=fit.df_residual))  # σ² = 1 is known
            for fit in (fixed, random)
        )
        slopes = fixed.b, random.b[1:], V_fixed, Matrix([[V_random[1, 1]]])
        mean_statistic += variance * hausman_statistic(*slopes)
    assert mean_statistic == 1
