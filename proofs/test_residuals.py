"""What is true of the residuals in every sample.

**Statement.** If X has full rank:

1. The residuals are orthogonal to each regressor, and to the fitted values.

If X also has an intercept:

2. The residuals sum to zero, and so are uncorrelated with the regressors and the fitted values.
3. The fitted values have the mean of y.
4. The fit passes through the means: ȳ = b₀ + b₁x̄₁ + … + bₖx̄ₖ.

**Derivation.** The normal equations are X'e = 0: one equation Σxⱼe = 0 for each column. The fitted
values are a combination of those columns, so ŷ'e = b'X'e = 0 as well.

The intercept's column is all ones, and its equation is Σe = 0. Now average y = ŷ + e over the rows
to get 3, and average ŷ = Xb to get 4.

Nothing was assumed about the errors. These facts hold for the worst model as for the best, so
residuals that are uncorrelated with x are no evidence that the errors are.

**Without an intercept** there is no equation Σe = 0. Statement 1 survives, and the rest fail.
"""

from pyreg.descriptive import covariance, mean
from pyreg.least_squares import coefficients, fitted_values, residuals
from pyreg.matrix import dot
from pyreg.moments import sums_of_products, with_intercept
from pyreg.testing.strategies import data_sets

from . import symbols
from .kinds import counterexample, for_1_2_and_3_regressors, sampled, symbolic
from .routes import Regression, plus
from .symbols import ONE, Y, design, estimate, fitted, residual, unknowns


@symbolic
@for_1_2_and_3_regressors
def test_residuals_are_orthogonal_with_or_without_an_intercept(k):
    for X in design(k), design(k)[1:]:
        e = residual(Y, X)
        assert [x @ e for x in X] == [0] * len(X)
        assert fitted(Y, X) @ e == 0
        assert e @ e == estimate(Y, X).residual_ss


@symbolic
@for_1_2_and_3_regressors
def test_with_an_intercept_the_fit_passes_through_the_means(k):
    X = design(k)
    assert ONE @ residual(Y, X) == 0
    assert symbols.mean(fitted(Y, X)) == symbols.mean(Y)
    assert dot(estimate(Y, X).b, [*map(symbols.mean, X)]) == symbols.mean(Y)


@symbolic
def test_the_residuals_themselves_of_any_three_points():
    x, y = unknowns("x", 3), unknowns("y", 3)
    X = with_intercept(x)
    y_hat = fitted_values(X, coefficients(X, y))
    e = residuals(y, y_hat)
    assert e.total() == dot(x, e) == dot(y_hat, e) == 0
    assert mean(y_hat) == mean(y)


@symbolic
def test_columns_known_by_their_sums_behave_as_the_chapters_columns_of_rows_do():
    """On any three rows, whose sums are put for the indeterminates that stand for them."""
    x, y, b = unknowns("x", 3), unknowns("y", 3), unknowns("b", 2)
    X, by_sums = with_intercept(x), design(1)
    n, XtX, Xty, yty = sums_of_products(X, y)
    assert (n, XtX, Xty, yty) == (3, X.T @ X, X.T @ y, dot(y, y))
    values = {"n": n, "Σ1·x1": XtX[0, 1], "Σx1·x1": XtX[1, 1], "b0": b[0], "b1": b[1]}
    values |= {"Σ1·y": Xty[0], "Σx1·y": Xty[1], "Σy·y": yty}
    e, e_by_sums = residuals(y, fitted_values(X, b)), Y - symbols.combination(by_sums, b)
    assert (e_by_sums @ e_by_sums).at(values) == dot(e, e)
    assert symbols.mean(e_by_sums).at(values) == mean(e)
    assert (symbols.centred(e_by_sums) @ Y).at(values) == (n - 1) * covariance(e, y)


@sampled(data_sets())
def test_the_residuals_of_a_fit_with_an_intercept(data):
    y, xs = data
    fit = Regression(y, xs)
    assert plus(fit.fitted, fit.residuals) == tuple(y)
    assert sum(fit.residuals) == 0
    for column in *xs, fit.fitted:
        assert dot(column, fit.residuals) == covariance(column, fit.residuals) == 0
    assert mean(fit.fitted) == mean(y) == dot(fit.b, [1, *map(mean, xs)])


@sampled(data_sets())
def test_orthogonality_needs_no_intercept(data):
    fit = Regression(*data, intercept=False)
    for column in *data.xs, fit.fitted:
        assert dot(column, fit.residuals) == 0


@counterexample
def test_without_an_intercept_the_fit_misses_the_means():
    x, y = [1, 2, 3], [5, 4, 6]
    fit = Regression(y, [x], intercept=False)
    assert sum(fit.residuals) != 0
    assert covariance(x, fit.residuals) != 0
    assert mean(fit.fitted) == fit.b[0] * mean(x) != mean(y)
