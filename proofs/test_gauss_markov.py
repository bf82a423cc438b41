"""No linear unbiased estimator beats least squares: the Gauss–Markov theorem.

**Statement.** Let y = Xβ + u, with X of full rank. Given X, let the errors have mean zero, be
uncorrelated, and share one variance σ². Suppose that we want c'β, for instance one coefficient.
Among the estimators a'y that are unbiased whatever β is, with a depending on X alone, c'b has the
least variance, and no other matches it.

**Derivation.** E(a'y) = a'Xβ, and this is c'β for every β just when X'a = c. The variance of a'y
is σ²a'a. So we are looking for the shortest a with X'a = c.

Least squares uses a* = X(X'X)⁻¹c, a combination of the regressors. Any rival is a* + d, and since
both are unbiased, X'd = 0: the difference is orthogonal to the regressors, and therefore to a*.
By Pythagoras,

    Var(a'y) = σ²(a*'a* + d'd) = Var(c'b) + σ²d'd.

A rival is least squares plus noise that knows nothing of β. Every d with X'd = 0 is the residual
of some column on X, so the checks can make every rival there is.

**Each word is needed.** With unequal variances, weighting each row by 1/σᵢ² does better. A
biased estimator can have less variance, and even less mean squared error. And for some laws of
the errors a nonlinear estimator is unbiased and better.
"""

from fractions import Fraction

import pytest

from pyreg.descriptive import mean
from pyreg.least_squares import coefficients, residuals
from pyreg.matrix import Matrix, dot, quadratic_form
from pyreg.testing.strategies import data_sets, picks, with_column

from .expectations import COIN, SIMPLE, Model, error, independent
from .kinds import counterexample, expectation, for_1_2_and_3_regressors, sampled, symbolic
from .routes import Regression, plus
from .symbols import Y, combination, design, estimate, residual, variable

[X1] = SIMPLE.xs


@symbolic
@for_1_2_and_3_regressors
def test_every_rival_has_the_variance_of_least_squares_plus_a_sum_of_squares(k):
    X = design(k)
    fit, d = estimate(Y, X), residual(variable("z"), X)
    for j, c in enumerate(Matrix.identity(k + 1)):
        best = combination(X, fit.XtX_inverse @ c)
        rival = best + d
        assert best @ Y == fit.b[j]
        assert tuple(x @ rival for x in X) == c
        assert rival @ rival == fit.XtX_inverse[j, j] + d @ d


@sampled(with_column(data_sets(), lambda n: picks(range(-3, 4), n)), picks(range(-2, 3), 4))
def test_against_generated_rivals(drawn, target):
    (y, xs), z = drawn
    fit = Regression(y, xs)
    c, inverse = tuple(target[: len(fit.b)]), fit.estimate.XtX_inverse
    best, d = fit.X @ (inverse @ c), tuple(residuals(z, fit.X @ coefficients(fit.X, z)))
    rival = plus(best, d)
    assert dot(best, y) == dot(c, fit.b)
    assert fit.X.T @ rival == c  # it is unbiased
    assert dot(rival, rival) == quadratic_form(inverse, c) + dot(d, d)


RIVALS = {
    "the line through the end points": lambda y: Fraction(y[-1] - y[0], X1[-1] - X1[0]),
    "the line through the means of two halves": lambda y: (
        (mean(y[2:]) - mean(y[:2])) / (mean(X1[2:]) - mean(X1[:2]))
    ),
    "needless weights": lambda y: coefficients(SIMPLE.X, y, weights=[1, 2, 3, 4])[1],
    "a row thrown away": lambda y: coefficients(SIMPLE.X, y, weights=[1, 0, 1, 1])[1],
}


def slope(y, weights=None):
    return Regression(y, SIMPLE.xs, weights=weights).b[1]


@expectation
def test_against_slopes_that_someone_might_propose():
    ys = SIMPLE.responses()
    least = ys.map(slope).variance
    for name, rival in RIVALS.items():
        assert ys.map(rival).mean == SIMPLE.beta[1], name
        assert ys.map(rival).variance > least, name


@counterexample
@expectation
def test_with_unequal_variances_a_weighted_estimator_wins():
    errors = [error(size) for size in (1, 1, 2, 10)]
    ys, weights = SIMPLE.responses(independent(errors)), [1 / u.variance for u in errors]
    ordinary, weighted = ys.map(slope), ys.map(lambda y: slope(y, weights))
    assert ordinary.mean == weighted.mean == SIMPLE.beta[1]
    assert weighted.variance < ordinary.variance / 3


@counterexample
@expectation
def test_a_biased_estimator_can_be_closer_on_average():
    beta1 = Fraction(1, 10)
    slopes = Model(SIMPLE.xs, (1, beta1)).responses().map(slope)
    halved = slopes.map(lambda b: b / 2)
    assert halved.mean != beta1
    assert halved.map(lambda b: (b - beta1) ** 2).mean < slopes.variance


@counterexample
@expectation
@pytest.mark.parametrize("n", [3, 5])
def test_a_nonlinear_unbiased_estimator_can_win(n):
    """With only an intercept b is ȳ. If each error is ±1, the midrange is usually just right."""
    ys = independent([COIN.map(lambda u: 7 + u)] * n)
    ordinary = ys.map(lambda y: coefficients(Matrix([[1]] * n), y)[0])
    midrange = ys.map(lambda y: mean([min(y), max(y)]))
    assert midrange.mean == ordinary.mean == 7
    assert midrange.variance < ordinary.variance
