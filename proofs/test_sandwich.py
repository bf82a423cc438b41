"""The variance of b when the errors have unequal variances, or are correlated.

**Statement.** Let y = Xβ + u, with X of full rank, E(u | X) = 0 and Var(u | X) = Ω.

1. Var(b) = (X'X)⁻¹ X'ΩX (X'X)⁻¹. For uncorrelated errors the filling is Σσᵢ²xᵢxᵢ', and if all the
   σᵢ² are equal the whole is σ²(X'X)⁻¹ again.
2. HC0 is that formula with eᵢ² for σᵢ². If the variances are in fact equal it is too small on
   average, and HC2, which uses eᵢ² / (1 − hᵢ) for a row of leverage hᵢ < 1, is unbiased.
3. HC3 is the sum of the squared changes in b as each row in turn is left out.
4. The clustered filling is X'ΩX with eᵢeⱼ in Ω for the pairs of rows in one cluster. Newey–West's
   has the pairs j ≤ L periods apart, with Bartlett's weight 1 − j/(L + 1).
5. With one row to a cluster, the clustered covariance is HC1. With no lags, Newey–West is HC0.
6. Copying each row within its own cluster adds no information, and changes the clustered
   covariance only through its small-sample factor.

**Derivation.** b − β = Au with A = (X'X)⁻¹X', and so Var(b) = AΩA', which is 1.

The residuals are e = (I − XA)u, and hᵢ is the diagonal of XA. Under equal variances this gives
E(eᵢ²) = σ²(1 − hᵢ): a row pulls the fit towards itself and hides part of its own error. Dividing
by 1 − hᵢ undoes that exactly. Leaving row i out moves b by (X'X)⁻¹xᵢeᵢ / (1 − hᵢ), and the sum of
the squares of these moves is a sandwich with the filling Σxᵢxᵢ'eᵢ² / (1 − hᵢ)², which is HC3.

The chapter squares s, a cluster's total of xᵢeᵢ, and that multiplies out into the cluster's pairs.
For Newey–West it does so for each window of L + 1 periods. Two rows j periods apart share
L + 1 − j windows, so dividing by L + 1 leaves Bartlett's weight. That is 4.

For G clusters there is also the factor G/(G − 1) · (n − 1)/(n − k − 1). With one row each, the
filling is HC0's and G = n, so the factor is n/(n − k − 1), which is HC1's. At L = 0 a row is paired
only with itself. Lastly, m copies of every row multiply both X'X and each s by m, which cancels.

The symbolic checks run the chapter on a few rows of indeterminates, and compare with `==`. A fit
runs the same functions in Decimals, on residuals cut to 96 bits, so of a fit we ask 20 digits.

**Under unequal variances even HC2 can be biased.** These estimators claim only to be right in large
samples. And **if errors are correlated,** a filling that ignores it is wrong at any size.
"""

from fractions import Fraction

import pytest
from hypothesis import assume, strategies as st

from pyreg.elimination import solve
from pyreg.least_squares import coefficients, fitted_values, least_squares, residuals
from pyreg.matrix import Matrix, dot
from pyreg.methods.regression import leverages
from pyreg.methods.sandwich import (
    bartlett_weight,
    cluster_factor,
    cluster_totals,
    clustered_filling,
    hc0_variances,
    hc1_factor,
    hc2_variances,
    hc3_variances,
    newey_west_filling,
    sandwich,
    scores,
    usual_lags,
    white_filling,
)
from pyreg.moments import sums_of_products
from pyreg.numeric.groups import Groups
from pyreg.testing.strategies import data_sets, perhaps_weighted

from .expectations import MULTIPLE, SIMPLE, error, for_each_model, independent
from .kinds import counterexample, expectation, rounded, sampled, symbolic
from .rational import symbol
from .routes import Regression, minus, ols
from .symbols import unknowns


def matrix(inference):
    return Matrix(map(Fraction, row) for row in inference.V)


def agree(V, exact, digits):
    """Entry by entry, on the scale of the two standard errors that the entry belongs to."""
    places = range(len(V))
    return all(
        (V[i, j] - exact[i, j]) ** 2 * 100**digits <= exact[i, i] * exact[j, j]
        for i in places
        for j in places
    )


def filled_with(fit, variances):
    return sandwich(fit.estimate.XtX_inverse, white_filling(fit.X, variances))


def white(fit, weights=None):
    pairs = zip(fit.residuals, weights or [1] * len(fit.y))
    return filled_with(fit, [(w * e) ** 2 for e, w in pairs])


def assume_no_variance_is_zero(V):
    """As when a dummy marks a single row. pyreg refuses such a fit."""
    assume(all(V.diagonal))


def variances_and_true_covariance(model):
    errors = [error(size) for size in (1, 7, 2, 10, 3)[: len(model.X)]]
    estimates = model.responses(independent(errors)).map(lambda y: coefficients(model.X, y))
    return [int(u.variance) for u in errors], estimates.covariances


@expectation
@for_each_model
def test_the_sandwich_is_the_true_variance_under_unequal_variances(model):
    variances, true = variances_and_true_covariance(model)
    fit = Regression(variances, model.xs)  # any y serves: the bread depends on X alone
    assert filled_with(fit, variances) == true
    assert filled_with(fit, [5] * len(variances)) == 5 * fit.estimate.XtX_inverse


def filling_of(omega, X):
    """X'ΩX, which every estimator's filling must equal for its own guess at Ω."""
    return X.T @ omega @ X


def symbolic_rows(n):
    return Matrix([1, x] for x in unknowns("x", n)), unknowns("e", n)


@symbolic
def test_the_clustered_filling_keeps_the_products_inside_clusters_and_no_others():
    (X, e), labels = symbolic_rows(5), "abacb"
    rows = list(zip(labels, e))
    omega = Matrix([u * v if mine == theirs else 0 for theirs, v in rows] for mine, u in rows)
    totals = cluster_totals(scores(X, e), Groups(labels))
    assert clustered_filling(totals) == Fraction(3, 2) * filling_of(omega, X)


@symbolic
def test_with_a_row_to_a_cluster_the_filling_and_its_factor_are_those_of_hc1():
    (X, e), df = symbolic_rows(4), symbol("df")
    clustered = clustered_filling(cluster_totals(scores(X, e), Groups(range(4))))
    hc1 = white_filling(X, hc0_variances(e))
    assert clustered * cluster_factor(4, df) == hc1 * hc1_factor(4, df)


@symbolic
@pytest.mark.parametrize("lags", [0, 1, 2, 5])
@pytest.mark.parametrize("periods", [[0, 1, 2, 3], [7, 1, 4, 2]], ids=["in order", "with gaps"])
def test_the_windows_of_newey_west_give_each_pair_bartletts_weight(lags, periods):
    X, e = symbolic_rows(4)
    weights = [max(0, 1 - Fraction(j, lags + 1)) for j in range(9)]
    assert [bartlett_weight(j, lags) for j in range(lags + 2)] == weights[: lags + 2]
    rows = list(zip(periods, e))
    omega = Matrix([weights[abs(s - t)] * u * v for t, v in rows] for s, u in rows)
    assert newey_west_filling(scores(X, e), periods, lags) == filling_of(omega, X)


@symbolic
def test_hc3_guesses_the_squared_miss_of_a_fit_made_without_the_row():
    X, y = Matrix([x] for x in unknowns("x", 3)), unknowns("y", 3)
    fit = least_squares(sums_of_products(X, y))
    e, h = residuals(y, fitted_values(X, fit.b)), leverages(X, fit.XtX_inverse)
    miss = y[0] - dot(X[0], coefficients(Matrix(X.rows[1:]), y[1:]))
    assert hc3_variances(e, h)[0] == miss**2
    assert hc2_variances(e, h)[0] == miss * e[0]


@sampled(st.integers(1, 10**6))
def test_the_usual_lags_are_the_most_that_the_rule_allows(periods):
    """L ≤ 4(T/100)^(2/9) < L + 1, raised to the ninth power to be checked in whole numbers."""
    lags = usual_lags(periods)
    assert lags**9 * 100**2 <= 4**9 * periods**2 <= (lags + 1) ** 9 * 100**2


@expectation
def test_the_clustered_sandwich_of_the_errors_themselves_is_unbiased():
    """Errors, unlike residuals, need no factor to make up for the fit, so G/(G − 1) is undone."""
    X, clusters = MULTIPLE.X, Groups("aabcc")
    errors = independent([error(), error(3), error(2), error()]).map(
        lambda v: (v[0], v[0] + v[3], v[1], v[2], -v[2])
    )
    true = MULTIPLE.responses(errors).map(lambda y: coefficients(X, y)).covariances
    filling = errors.map(lambda u: clustered_filling(cluster_totals(scores(X, u), clusters))).mean
    bread = least_squares(sums_of_products(X, [0] * 5)).XtX_inverse
    assert sandwich(bread, filling * Fraction(2, 3)) == true


@rounded
@sampled(perhaps_weighted(data_sets()))
def test_hc0_is_the_sandwich_of_squared_residuals(drawn):
    data, w = drawn
    V = white(Regression(*data, weights=w), w)
    assume_no_variance_is_zero(V)
    assert agree(matrix(ols(*data, weights=w, cov="HC0").inference), V, 20)


def mean_estimate(model, errors, **options):
    return model.responses(errors).map(lambda y: matrix(ols(y, model.xs, **options).inference)).mean


@rounded
@expectation
def test_under_equal_variances_hc2_is_unbiased_and_hc0_is_too_small():
    true = SIMPLE.responses().map(lambda y: coefficients(SIMPLE.X, y)).covariances
    assert agree(mean_estimate(SIMPLE, None, cov="HC2"), true, 20)
    assert mean_estimate(SIMPLE, None, cov="HC0")[1, 1] < true[1, 1] / 2


@rounded
@sampled(perhaps_weighted(data_sets(most=2)))
def test_hc3_adds_up_the_changes_from_leaving_each_row_out(drawn):
    (y, xs), w = drawn
    # A second row at each point keeps every leverage below 1.
    y, xs, w = [*y, *(3 * value + y[0] for value in y[::-1])], [x * 2 for x in xs], w and w * 2
    fit = Regression(y, xs, weights=w)
    assume_no_variance_is_zero(white(fit, w))
    _, XtX, Xty, _ = fit.sums

    def change_without(i):
        own = sums_of_products(Matrix([fit.X[i]]), [y[i]], w and [w[i]])
        return minus(solve(XtX - own.XtX, minus(Xty, own.Xty)), fit.b)

    changes = Matrix(map(change_without, range(len(y))))
    assert agree(matrix(ols(y, xs, weights=w, cov="HC3").inference), changes.T @ changes, 20)


@sampled(perhaps_weighted(data_sets()))
def test_one_row_to_a_cluster_is_hc1_and_no_lags_is_hc0(drawn):
    data, w = drawn
    assume_no_variance_is_zero(white(Regression(*data, weights=w), w))

    def V(**options):
        fit = ols(*data, weights=w, columns={"row": range(len(data.y))}, **options)
        return fit.inference.V

    assert V(cluster="row") == V(cov="HC1")
    assert V(cov="HAC", lags=0, consecutive=True) == V(cov="HC0")


@rounded
@sampled(data_sets(), st.integers(2, 3))
def test_copies_within_a_cluster_add_no_information(data, m):
    y, xs = data
    G, p, V = len(y), len(xs) + 1, white(Regression(y, xs))
    assume_no_variance_is_zero(V)
    copies = ols(y * m, [x * m for x in xs], columns={"row": [*range(G)] * m}, cluster="row")
    assert agree(
        matrix(copies.inference), V * Fraction(G, G - 1) * Fraction(m * G - 1, m * G - p), 20
    )
    assert copies.inference.df == G - 1


@rounded
@sampled(data_sets(most=2), st.integers(1, 3))
def test_newey_west_is_the_sandwich_with_bartletts_weights(data, lags):
    fit = Regression(*data)
    e, A = list(enumerate(fit.residuals)), fit.estimate.XtX_inverse @ fit.X.T
    omega = Matrix([max(0, 1 - Fraction(abs(s - t), lags + 1)) * a * b for t, b in e] for s, a in e)
    V = A @ omega @ A.T
    assume_no_variance_is_zero(V)
    assert agree(matrix(ols(*data, cov="HAC", lags=lags).inference), V, 20)


@rounded
@counterexample
@expectation
def test_under_unequal_variances_even_hc2_is_biased():
    errors = independent([error(size) for size in (1, 1, 1, 10)])
    true = SIMPLE.responses(errors).map(lambda y: coefficients(SIMPLE.X, y)[1]).variance
    assert mean_estimate(SIMPLE, errors, cov="HC2")[1, 1] < true / 2


@counterexample
@expectation
def test_correlated_errors_need_the_whole_of_omega():
    errors = independent([error()] * 3).map(lambda v: (v[0], v[0], v[1], v[2], v[2]))
    true = MULTIPLE.responses(errors).map(lambda y: coefficients(MULTIPLE.X, y)).covariances
    fit, omega = Regression([3, 1, 4, 1, 5], MULTIPLE.xs), errors.covariances
    assert sandwich(fit.estimate.XtX_inverse, filling_of(omega, fit.X)) == true
    assert filled_with(fit, omega.diagonal) != true
