"""How far b strays, and how one sample can tell.

**Statement.** Let y = Xβ + u, where X has full rank and an intercept, and n > k + 1. Given X, let
the errors have mean zero, be uncorrelated, and share one variance σ². Then:

1. Var(b) = σ²(X'X)⁻¹.
2. For a slope that is Var(bⱼ) = σ² / (SSTⱼ(1 − Rⱼ²)), where SSTⱼ = Σ(xⱼ − x̄ⱼ)² and Rⱼ² comes from
   regressing xⱼ on the other regressors.
3. σ̂² = e'e / (n − k − 1) is unbiased for σ², and so σ̂²(X'X)⁻¹ is unbiased for Var(b).

**Derivation.** b − β = Au with A = (X'X)⁻¹X', and Var(u) = σ²I. So Var(b) = σ²AA' = σ²(X'X)⁻¹.

For 2, partial out. With x̃ the residual of xⱼ on the others, bⱼ = Σx̃y / Σx̃², a weighted sum of
uncorrelated terms, whose variance is σ²Σx̃² / (Σx̃²)² = σ² / Σx̃². And Σx̃² is the residual sum of
squares of that side regression, SSTⱼ(1 − Rⱼ²). A slope is imprecise when the errors are large,
when its regressor varies little, or when the others can imitate it.

For 3, e = Mu with M = I − XA. This M is symmetric and MM = M, so e'e = u'Mu. Only the squares uᵢ²
have any expectation, which makes E(e'e) equal to σ² times the sum of M's diagonal, its trace. The
trace of XA is that of AX, the identity of size k + 1. That leaves σ²(n − k − 1).

**With unequal variances or correlated errors** b is still unbiased, but the usual estimate of its
variance is not. And unbiasedness does not survive a square root: on average σ̂ falls short of σ.
"""

from fractions import Fraction

from pyreg.descriptive import deviation_products
from pyreg.inference import coefficient_covariance
from pyreg.testing.strategies import data_sets
from pyreg.variation import error_variance

from .expectations import SIMPLE, error, for_each_model, independent
from .kinds import (
    close_to,
    counterexample,
    expectation,
    for_1_2_and_3_regressors,
    rounded,
    sampled,
    symbolic,
)
from .routes import Regression, variation
from .symbols import N, Y, design, estimate, sums


@symbolic
@for_1_2_and_3_regressors
def test_the_diagonal_of_the_inverse_is_one_over_sst_times_one_minus_r2(k):
    X = design(k)
    fit = estimate(Y, X)
    for j in range(1, k + 1):
        side = variation(sums(X[j], X[:j] + X[j + 1 :]))
        assert fit.XtX_inverse[j, j] == 1 / (side.total_ss * (1 - side.r2))
    assert (
        coefficient_covariance(fit)[k, k] == fit.residual_ss / (N - k - 1) * fit.XtX_inverse[k, k]
    )


@sampled(data_sets())
def test_the_estimated_variance_of_a_slope(data):
    y, (x, *others) = data
    fit = Regression(y, [x, *others])
    r2 = Regression(x, others).variation.r2 if others else 0
    assert fit.V[1, 1] == fit.variation.error_variance / (deviation_products(x, x) * (1 - r2))


@rounded
@sampled(data_sets())
def test_standard_errors_are_the_roots_of_those_variances(data):
    fit = Regression(*data)
    assert [se**2 for se in fit.fit.se.values()] == close_to([*map(float, fit.V.diagonal)], 1e-15)
    assert fit.fit.sigma**2 == close_to(float(fit.residual_ss / fit.df), 1e-15)


@expectation
@for_each_model
def test_the_formula_is_the_true_variance_and_its_estimate_is_unbiased(model):
    fits, sigma2 = model.responses().map(lambda y: Regression(y, model.xs)), model.u.variance
    true = fits.map(lambda fit: fit.b).covariances
    assert true == sigma2 * fits.map(lambda fit: fit.estimate.XtX_inverse).mean
    assert fits.map(lambda fit: error_variance(fit.residual_ss, fit.df)).mean == sigma2
    assert fits.map(lambda fit: fit.V).mean == true


def true_and_mean_estimated_variance_of_the_slope(errors):
    fits = SIMPLE.responses(errors).map(lambda y: Regression(y, SIMPLE.xs))
    return fits.map(lambda fit: fit.b[1]).variance, fits.map(lambda fit: fit.V[1, 1]).mean


@counterexample
@expectation
def test_a_noisy_row_far_out_makes_the_usual_variance_too_small():
    errors = independent([error(size) for size in (1, 1, 1, 10)])
    true, estimated = true_and_mean_estimated_variance_of_the_slope(errors)
    assert estimated < true / 5


@counterexample
@expectation
def test_errors_shared_by_neighbours_make_it_too_small_as_well():
    errors = independent([error()] * 2).map(lambda v: (v[0], v[0], v[1], v[1]))
    true, estimated = true_and_mean_estimated_variance_of_the_slope(errors)
    assert estimated < true / 2


@rounded
@counterexample
@expectation
def test_dividing_by_n_or_taking_the_root_falls_short():
    fits, sigma2 = SIMPLE.responses().map(lambda y: Regression(y, SIMPLE.xs)), SIMPLE.u.variance
    assert fits.map(lambda fit: fit.residual_ss / 4).mean == sigma2 * Fraction(4 - 2, 4)
    assert fits.map(lambda fit: fit.fit.sigma).mean ** 2 < 0.9 * sigma2
