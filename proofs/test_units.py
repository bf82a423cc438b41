"""A change of units or of origin changes the numbers, and not the findings.

**Statement.** Let X have full rank and an intercept, and let c ≠ 0.

1. Replace y by a + cy. Every slope is multiplied by c, and the intercept becomes a + cb₀. The
   residuals are multiplied by c, and the standard errors by |c|.
2. Replace xⱼ by a + cxⱼ. Its slope is divided by c, and its standard error by |c|. The intercept
   becomes b₀ − abⱼ/c. The other slopes and the residuals stay as they were.
3. Neither changes R², F, or the size of a slope's t statistic or standardized coefficient.
4. A change of units inside a logarithm (c > 0) moves only the intercept: by log c if it is y that
   is rescaled, and by −bⱼ log c if it is xⱼ.

**Derivation.** Start from y = b₀ + b₁x₁ + … + e, and rewrite it in the new variable:

    a + cy = (a + cb₀) + (cb₁)x₁ + … + ce,
         y = (b₀ − ab₁/c) + (b₁/c)(a + cx₁) + … + e.

In each line the last term is still orthogonal to every regressor. So the new coefficients solve
the new normal equations, and those have only one solution. In the first line each sum of squares
gains the factor c², and in the second none changes. The statistics in 3 are ratios, from which c
cancels. For 4, log(cx) = log c + log x: to the regression, a change of origin.

**Without an intercept** nothing can take up a shift, and the slope depends on the origin. So it
does **inside a logarithm**, since log(a + x) is no linear function of log x.
"""

import math

import pytest

import pyreg
from pyreg.descriptive import correlation, deviation_products
from pyreg.testing.strategies import data_sets, factors, numbers, picks
from pyreg.variation import standardized_coefficient

from .kinds import close_to, counterexample, for_1_2_and_3_regressors, rounded, sampled, symbolic
from .routes import Regression, times, variation
from .symbols import ONE, Y, design, estimate, sums, unknowns


@symbolic
@for_1_2_and_3_regressors
def test_any_change_of_y(k):
    X, (a, c) = design(k), unknowns("c", 2)
    moved = a * ONE + c * Y
    old, new = estimate(Y, X), estimate(moved, X)
    assert new.b == (a + c * old.b[0], *times(c, old.b[1:]))
    assert new.residual_ss == c**2 * old.residual_ss
    assert new.XtX_inverse == old.XtX_inverse
    assert variation(sums(moved, X)).r2 == variation(sums(Y, X)).r2


@symbolic
@for_1_2_and_3_regressors
def test_any_change_of_a_regressor(k):
    X, (a, c) = design(k), unknowns("c", 2)
    old, new = estimate(Y, X), estimate(Y, [*X[:k], a * ONE + c * X[k]])
    assert new.b == (old.b[0] - a * old.b[k] / c, *old.b[1:k], old.b[k] / c)
    assert new.residual_ss == old.residual_ss
    variances = old.XtX_inverse.diagonal
    assert new.XtX_inverse.diagonal[1:] == (*variances[1:k], variances[k] / c**2)


def findings(fit):
    t_squared = [b**2 / variance for b, variance in zip(fit.b, fit.V.diagonal)]
    return fit.variation.r2, fit.variation.f, t_squared[1:]


@sampled(data_sets(), numbers, factors)
def test_changing_the_units_and_origin_of_y(data, a, c):
    old, new = Regression(*data), Regression([a + c * value for value in data.y], data.xs)
    assert new.b == (a + c * old.b[0], *times(c, old.b[1:]))
    assert new.residuals == times(c, old.residuals)
    assert c**2 * old.V == new.V
    assert findings(new) == findings(old)


@sampled(data_sets(), numbers, factors)
def test_changing_the_units_and_origin_of_a_regressor(data, a, c):
    y, (x1, *others) = data
    old, new = Regression(*data), Regression(y, [[a + c * value for value in x1], *others])
    assert new.b == (old.b[0] - a * old.b[1] / c, old.b[1] / c, *old.b[2:])
    assert new.residuals == old.residuals
    assert findings(new) == findings(old)


@rounded
@sampled(data_sets(most=1))
def test_a_lone_standardized_slope_is_the_correlation_which_has_no_units(data):
    y, [x] = data
    fit, spreads = Regression(y, [x]), (deviation_products(x, x), deviation_products(y, y))
    assert standardized_coefficient(fit.b[1], *spreads) == close_to(correlation(x, y).r)
    assert pyreg.standardized(fit.fit)["x1"] == close_to(correlation(x, y).r)


def log_log(x, y):
    return tuple(pyreg.ols("log(y) ~ log(x)", {"x": x, "y": y}).coef.values())


@rounded
@sampled(picks(range(1, 200), 4), picks(range(1, 200), 6), factors.map(abs))
def test_a_change_of_units_inside_a_log_moves_only_the_intercept(x, y, c):
    """Each logarithm is rounded to a float, so log(cx) is log c + log x only to 16 digits."""
    x = [2, 300, *x]
    b0, b1 = log_log(x, y)
    assert log_log(x, times(c, y)) == pytest.approx((b0 + math.log(c), b1), abs=1e-10)
    assert log_log(times(c, x), y) == pytest.approx((b0 - b1 * math.log(c), b1), abs=1e-10)


@counterexample
def test_without_an_intercept_a_change_of_origin_can_reverse_the_slope():
    before, after = (Regression([5, 4, 6], [x], intercept=False) for x in ([1, 2, 3], [-3, -2, -1]))
    assert before.b[0] > 0 > after.b[0]


@counterexample
def test_a_change_of_origin_inside_a_log_moves_the_slope():
    x, y = [1, 2, 4, 8], [3, 5, 6, 11]
    assert log_log([value + 10 for value in x], y)[1] > 2 * log_log(x, y)[1]
