"""Random effects are generalised least squares, and lie between pooling and fixed effects.

**Statement.** Let X have full rank, and let each error be aᵢ + uᵢₜ. Given X, let all those parts
have mean zero and be uncorrelated, with the variances σₐ² and σ². For a unit with T rows,
θ = 1 − √(σ²/(σ² + Tσₐ²)).

1. Least squares on x − θx̄ gives b = (X'Ω⁻¹X)⁻¹X'Ω⁻¹y, where Ω is the covariance of the errors. The
   transformed errors are uncorrelated, with the variance σ². The panel need not be balanced.
2. θ = 0 gives pooled least squares, and θ = 1 gives fixed effects.
3. Swamy and Arora's estimate of σₐ² is unbiased, until a negative one is replaced by zero.
4. The variance of the difference between the fixed-effects and the GLS slopes is the difference of
   their variances, so with known σₐ² and σ², Hausman's statistic has the mean of χ²: the number of
   slopes.
5. With the units' means of X added, GLS gives the slopes of fixed effects. So Mundlak's test, that
   those means have no coefficients, asks whether the two estimators differ.

**Derivation.** For a unit with T rows, let P replace each value by the mean, and let Q = I − P.
Both are their own squares and PQ = 0. The unit's Ω is σ²Q + (σ² + Tσₐ²)P. The transformation is
A = I − θP = Q + (1 − θ)P, and so AΩA' = σ²Q + (1 − θ)²(σ² + Tσₐ²)P. With that θ this is σ²I, whence
A'A = σ²Ω⁻¹. That is 1. At the two ends A is I and Q, which is 2.

Regress the units' means on one another with the weights T. A weighted mean has the error variance
σ² + Tσₐ², of which its residual keeps the share 1 − h. So the expected e'e is σ² times the degrees
of freedom, plus σₐ²ΣT(1 − h). The estimate solves that for σₐ², with an unbiased σ̂², which is 3.
GLS is the best linear unbiased estimator, so it is uncorrelated with its difference from any other:
otherwise adding some of that difference would improve it. That is 4. For 5, partial out the
transformed means (1 − θ)x̄, and what is left of x − θx̄ is x − x̄.

**The estimate of σₐ² can be negative**, and is then no variance at all.
"""

from fractions import Fraction

import pytest

import pyreg
from pyreg.elimination import inverse, solve
from pyreg.least_squares import coefficients, least_squares
from pyreg.matrix import Matrix
from pyreg.methods.panels import fixed_effects
from pyreg.methods.random_effects import (
    hausman_test,
    mundlak_test,
    quasi_demeaned,
    random_effects,
    theta,
)
from pyreg.methods.regression import Regression, added_terms_test
from pyreg.moments import sums_of_products
from pyreg.numeric.groups import Groups
from pyreg.testing.strategies import dummies, panels

from .expectations import Law, error, independent
from .kinds import close_to, counterexample, example, expectation, rounded, sampled
from .routes import times

# With σ² = 1 and σₐ² = 3, the root in θ is rational for units of 1 row and of 5.
UNITS = [0, 1, 1, 1, 1, 1, 2]
X = [[1] * 7, [2, 0, 1, 3, 7, 4, 9]]


def transformed(x, units, thetas):
    groups = Groups(units)
    return quasi_demeaned(x, groups.totals(x) / groups.totals([1] * len(x)), thetas, groups)


def quasi_demeaned_fit(y, X, units, thetas):
    columns = [transformed(x, units, thetas) for x in X]
    return least_squares(sums_of_products(columns, transformed(y, units, thetas)))


def covariance_of_errors(units, of_errors, of_effects):
    rows = list(enumerate(units))
    return Matrix([of_effects * (a == b) + of_errors * (i == j) for j, b in rows] for i, a in rows)


def estimated_effect_variance(y, X, units):
    return random_effects(X, y, units).effect_variance


@example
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


@rounded
@example
def test_a_fit_is_gls_at_the_variances_that_it_estimates():
    units, y = [0, 0, 1, 1, 1, 2, 2, 3], [1, 4, 12, 9, 15, 2, 7, 20]
    X = [[1] * 8, [2, 3, 1, 0, 4, 5, 9, 6]]
    fit = pyreg.random_effects("y ~ x", {"y": y, "x": X[1], "unit": units}, entity="unit")
    assert fit.sigma_effects**2 == close_to(float(estimated_effect_variance(y, X, units)))
    omega = covariance_of_errors(units, Fraction(fit.sigma**2), Fraction(fit.sigma_effects**2))
    weighted = Matrix(X) @ inverse(omega)
    b = solve(weighted @ Matrix(X).T, weighted @ y)
    assert [*fit.coef.values()] == close_to([*map(float, b)])
    assert [*map(float, random_effects(X, y, units).gls.b)] == close_to([*map(float, b)])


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
    fit = random_effects([[1] * 6, [1, 2, 3, 5, 8, 13]], y, units)
    assert fit.effect_variance < 0 and fit.thetas == [0, 0, 0]


@expectation
@rounded
def test_the_variance_of_the_difference_is_the_difference_of_the_variances():
    """Only two moments matter, so let one part of the error at a time be ±4, and the rest zero."""
    parts = [([int(unit == i) for unit in UNITS], Fraction(3, 32)) for i in range(3)]
    parts += [(row, Fraction(1, 32)) for row in Matrix.identity(7)]
    errors = Law((times(size, part), chance) for part, chance in parts for size in (-4, 4))
    assert errors.covariances == covariance_of_errors(UNITS, of_errors=1, of_effects=3)

    def both_slopes(y):
        """Each with its true variance, as σ² = 1 is known."""
        fixed = fixed_effects(X, y, UNITS)
        random = quasi_demeaned_fit(y, X, UNITS, theta(1, 3, sizes=[1, 5, 1]))
        return fixed.b, random.b[1:], fixed.XtX_inverse, Matrix([[random.XtX_inverse[1, 1]]])

    slopes = errors.map(both_slopes)
    fixed, random = slopes[0][0], slopes[1][0]
    difference = slopes.map(lambda both: both[0][0] - both[1][0])
    assert difference.variance == fixed.variance - random.variance > 0
    assert slopes.map(lambda both: hausman_test(*both).statistic).mean == close_to(1)


@example
@rounded
def test_with_the_units_means_added_gls_has_the_slopes_of_fixed_effects():
    units, y = [0, 0, 1, 1, 1, 2, 2, 3, 3], [1, 4, 12, 9, 15, 2, 7, 20, 22]
    x, means = [2, 4, 1, 0, 5, 5, 9, 6, 2], [3, 3, 2, 2, 2, 7, 7, 4, 4]
    fit = random_effects([[1] * 9, x], y, units)
    added = transformed(means, units, fit.thetas)
    assert Regression([*fit.gls.X, added], fit.gls.y).b[1] == fixed_effects([x], y, units).b[0]
    assert mundlak_test(fit, [x]).p == added_terms_test(fit.gls.X, [added], fit.gls.y).p
