"""The normal equations give the one minimum.

**Statement.** Suppose that no column of X is a combination of the others (full rank). Then:

1. X'Xb = X'y has one solution b, and every other candidate has a larger sum of squared residuals.
2. The method of moments leads to the same equations.
3. With one regressor and an intercept, b₁ = Cov(x, y) / Var(x) and b₀ = ȳ − b₁x̄.
4. The data enter only through n, X'X, X'y and y'y. Those of two blocks of rows add up, and another
   y on the same X needs no new X'X or inverse.

**Derivation.** Calculus finds the equations, but we need none to see that they give the minimum.
Let e = y − Xb, so that they read X'e = 0. Any other candidate is b + d, with residuals e − Xd, and

    (e − Xd)'(e − Xd) = e'e − 2d'X'e + (Xd)'(Xd) = e'e + (Xd)'(Xd).

The last term is a sum of squares. It is zero only if Xd = 0, which at full rank means d = 0. For
the same reason X'Xd = 0 only if d = 0, so X'X has an inverse and the solution exists.

The method of moments starts elsewhere, from what we assume of the population: E(u) = 0 and
E(xⱼu) = 0. It asks the sample means of e and of xⱼe to be zero too. That is X'e / n = 0.

With one regressor the equations are Σe = 0 and Σxe = 0. The first gives b₀ = ȳ − b₁x̄. Given the
first, the second says that Cov(x, e) = 0, which is Cov(x, y) − b₁Var(x) = 0.

Each entry of X'X and X'y is a sum over the rows, and e'e = y'y − 2b'X'y + b'X'Xb. That is 4.

**Without full rank** some d ≠ 0 has Xd = 0, and b + d fits as well as b. There is a minimum, but
the data cannot choose among the coefficients that reach it.
"""

import pytest

from pyreg.descriptive import covariance, mean, variance
from pyreg.elimination import determinant, null_space, solve
from pyreg.errors import CollinearityError
from pyreg.least_squares import coefficients, least_squares, least_squares_again, residual_ss_at
from pyreg.matrix import Matrix, dot
from pyreg.moments import sums_of_products, with_intercept
from pyreg.simple import simple_regression
from pyreg.testing.strategies import UNITS, data_sets, picks

from . import symbols
from .kinds import counterexample, for_1_2_and_3_regressors, sampled, symbolic
from .routes import Regression, minus, ols, plus
from .symbols import Y, centred, combination, design, estimate, sums, unknowns


def squared_misses(X, y, candidate):
    misses = minus(y, X @ candidate)
    return dot(misses, misses)


@symbolic
@for_1_2_and_3_regressors
def test_the_estimator_solves_the_normal_equations(k):
    _, XtX, Xty, _ = sums(Y, design(k))
    fit = estimate(Y, design(k))
    assert XtX @ fit.b == tuple(Xty)
    assert XtX @ fit.XtX_inverse == Matrix.identity(k + 1)


@symbolic
@for_1_2_and_3_regressors
def test_any_other_candidate_adds_a_sum_of_squares(k):
    X, d = design(k), unknowns("d", k + 1)
    fit = estimate(Y, X)
    misses, Xd = Y - combination(X, plus(fit.b, d)), combination(X, d)
    assert misses @ misses == fit.residual_ss + Xd @ Xd


@sampled(data_sets(), picks([0, *UNITS], 4))
def test_every_step_away_from_b_fits_worse(data, steps):
    fit = Regression(*data)
    d = steps[: len(fit.b)]
    rise = squared_misses(fit.X, data.y, plus(fit.b, d)) - fit.residual_ss
    assert rise == dot(fit.X @ d, fit.X @ d)
    assert (rise > 0) == any(d)


@sampled(data_sets())
def test_the_method_of_moments_gives_the_same_coefficients(data):
    """Its conditions, written as mean(e) = 0 and Cov(xⱼ, e) = 0, and solved without X'X."""
    y, xs = data
    covariances = Matrix([covariance(x, other) for other in xs] for x in xs)
    slopes = solve(covariances, [covariance(x, y) for x in xs])
    assert Regression(y, xs).b == (mean(y) - dot(slopes, [*map(mean, xs)]), *slopes)


@symbolic
def test_the_matrix_form_with_one_regressor_is_covariance_over_variance():
    _, x = X = design(1)
    b0, b1 = estimate(Y, X).b
    assert b1 == (centred(x) @ centred(Y)) / (centred(x) @ centred(x))
    assert b0 == symbols.mean(Y) - b1 * symbols.mean(x)


@symbolic
def test_the_simple_line_through_any_three_points_is_that_of_the_matrix_form():
    x, y = unknowns("x", 3), unknowns("y", 3)
    assert simple_regression(x, y) == coefficients(with_intercept(x), y)


@sampled(data_sets(most=1))
def test_the_simple_line_agrees_with_the_matrix_form(data):
    y, [x] = data
    line, fit = simple_regression(x, y), Regression(y, [x])
    assert line == fit.b
    assert line.slope == covariance(x, y) / variance(x)
    assert tuple(map(line.at, x)) == fit.fitted


@counterexample
def test_without_full_rank_many_coefficients_fit_equally_well():
    female, male, y = [1, 0, 1, 0, 0], [0, 1, 0, 1, 1], [3, 1, 4, 1, 5]
    X, best = with_intercept(female, male), Regression(y, [female])
    b, [d] = (*best.b, 0), null_space(X)
    assert any(d) and not any(X @ d)
    assert determinant(X.T @ X) == 0
    assert squared_misses(X, y, b) == squared_misses(X, y, plus(b, d)) == best.residual_ss
    with pytest.raises(CollinearityError):
        coefficients(X, y)
    with pytest.raises(CollinearityError):
        ols(y, [female, male])


@symbolic
@for_1_2_and_3_regressors
def test_the_sums_give_the_sum_of_squares_of_any_candidate(k):
    X, candidate = design(k), unknowns("c", k + 1)
    e = Y - combination(X, candidate)
    assert residual_ss_at(sums(Y, X), candidate) == e @ e


@symbolic
def test_the_sums_of_two_blocks_of_rows_add_up_to_those_of_all():
    x, y = unknowns("x", 4), unknowns("y", 4)
    first, rest = (sums_of_products(with_intercept(x[r]), y[r]) for r in (slice(1), slice(1, 4)))
    assert first + rest == sums_of_products(with_intercept(x), y)


@symbolic
def test_another_response_needs_no_new_elimination():
    X, y, z = with_intercept(unknowns("x", 3)), unknowns("y", 3), unknowns("z", 3)
    of_y = sums_of_products(X, y)
    again = least_squares_again(least_squares(of_y).XtX_inverse, sums_of_products(X, z))
    assert again == least_squares(sums_of_products(X, z))
