"""Weighted least squares is ordinary least squares on other rows.

**Statement.** Let X have full rank, and let b minimise Σwᵢeᵢ² for positive weights w.

1. Whole-number weights give the coefficients, the sums of squares and the R² of the data in which
   row i stands wᵢ times.
2. Any weights give the ordinary fit of the rows multiplied by √wᵢ, the column of ones included.
3. X'We = 0. Multiplying all the weights by one number changes neither b nor its covariance.
4. If the errors have mean zero, are uncorrelated and have variances σ²/wᵢ, then b is unbiased,
   Var(b) = σ²(X'WX)⁻¹, and Σwe² / (n − k − 1) is unbiased for σ².
5. Under normal errors, the log-likelihood is that of the multiplied rows plus ½Σ log w.

**Derivation.** Setting the gradient of Σwᵢeᵢ² to zero gives X'WXb = X'Wy, which is X'We = 0. Every
entry in these equations has the form Σwᵢxᵢzᵢ. We reach the same sum by counting the product xᵢzᵢ
wᵢ times, or by counting (√wᵢxᵢ)(√wᵢzᵢ) once. Equal sums give equal coefficients, which is 1 and 2.
A common factor of the weights cancels from the equations, and between σ̂² and (X'WX)⁻¹.

In the multiplied rows the error is √wᵢuᵢ, with variance σ² in every row. So all that is known of
least squares under equal variances applies to them, Gauss–Markov included. That is 4.
The density of yᵢ is √wᵢ times that of √wᵢyᵢ, which gives 5.

**The standard errors of repeated rows differ.** A weight says that a row is precise, not that it
was observed several times: n is the number of rows and not Σw. And it is the **weighted** residuals
that sum to zero.
"""

import math
from fractions import Fraction

from pyreg.exact import logarithm
from pyreg.inference import log_likelihood
from pyreg.least_squares import least_squares
from pyreg.matrix import Matrix, dot
from pyreg.methods.weights import equalised, error_variances, log_likelihood_of_weights
from pyreg.moments import sums_of_products
from pyreg.testing.strategies import data_sets, factors, picks, weights, with_column

from .expectations import SIMPLE, error, independent
from .kinds import (
    close_to,
    counterexample,
    example,
    expectation,
    for_1_2_and_3_regressors,
    rounded,
    sampled,
    symbolic,
)
from .rational import symbol
from .routes import Regression, interval, table, times
from .symbols import unknowns


def repeated(column, counts):
    return [value for value, count in zip(column, counts) for _ in range(count)]


def multiplied(column, multipliers):
    return [value * multiplier for value, multiplier in zip(column, multipliers)]


@symbolic
@for_1_2_and_3_regressors
def test_weighted_repeated_and_multiplied_rows_have_the_same_sums(k):
    """On three rows of indeterminates. Apart from n, these sums are all that the estimator sees."""
    X = Matrix([1, *unknowns(f"row {i}, x", k)] for i in range(3))
    y, roots, counts = unknowns("y", 3), unknowns("√w", 3), [2, 1, 5]
    copies = sums_of_products(Matrix(repeated(X, counts)), repeated(y, counts))
    assert sums_of_products(X, y, counts)[1:] == copies[1:]
    scaled = sums_of_products(Matrix(map(times, roots, X)), multiplied(y, roots))
    assert sums_of_products(X, y, multiplied(roots, roots)) == scaled


@sampled(with_column(data_sets(), lambda n: picks([1, 2, 3, 5], n)))
def test_integer_weights_give_the_fit_of_repeated_rows(drawn):
    (y, xs), counts = drawn
    weighted = Regression(y, xs, weights=counts)
    copies = Regression(repeated(y, counts), [repeated(x, counts) for x in xs])
    assert weighted.b == copies.b
    assert weighted.residual_ss == copies.residual_ss
    assert weighted.variation.r2 == copies.variation.r2
    assert weighted.df * weighted.V == copies.df * copies.V


@sampled(with_column(data_sets(), weights), factors.map(abs))
def test_weights_give_the_fit_of_multiplied_rows_whatever_their_scale(drawn, c):
    (y, xs), roots = drawn
    w = times(c, multiplied(roots, roots))
    weighted = Regression(y, xs, weights=w)
    columns = [multiplied(x, roots) for x in weighted.X.T]
    ordinary = Regression(multiplied(y, roots), columns, intercept=False)
    assert (weighted.b, weighted.V) == (ordinary.b, ordinary.V)
    assert not any(weighted.X.T @ multiplied(weighted.residuals, w))


@rounded
@sampled(with_column(data_sets(origins=[0]), weights))
def test_a_new_row_of_weight_w_is_predicted_as_its_multiplied_row_is(drawn):
    (y, xs), roots = drawn
    w = multiplied(roots, roots)
    weighted = Regression(y, xs, weights=w)
    columns = [multiplied(x, roots) for x in weighted.X.T]
    ordinary = least_squares(sums_of_products(Matrix.from_columns(columns), multiplied(y, roots)))
    low, high = weighted.fit.interval(table(xs, w=w), "prediction")[0]
    multiplied_low, multiplied_high = interval(ordinary, [x[0] for x in columns], "prediction")
    assert (high - low) * roots[0] == close_to(multiplied_high - multiplied_low, 1e-8)


@example
def test_multiplying_a_row_by_its_root_weight_gives_its_error_the_common_variance():
    variance, w = symbol("σ²"), [4, Fraction(1, 16), 9]
    roots = equalised([1, 1, 1], w)
    assert roots * roots * error_variances(variance, w) == [variance] * 3


@rounded
@sampled(with_column(data_sets(), weights))
def test_the_likelihood_is_the_product_of_each_rows_own_normal_density(drawn):
    (y, xs), w = drawn
    fit = Regression(y, xs, weights=w)
    variances = [fit.residual_ss / len(y) / weight for weight in w]
    logs = [
        -(math.log(2 * math.pi) + logarithm(variance) + e * e / variance) / 2
        for e, variance in zip(fit.residuals, variances)
    ]
    by_chapters = log_likelihood(len(y), fit.residual_ss) + log_likelihood_of_weights(w)
    assert abs(by_chapters - sum(logs)) <= 1e-12 * (sum(map(abs, logs)) + len(y))
    assert fit.fit.log_likelihood == close_to(by_chapters)


@expectation
def test_the_right_weights_give_an_unbiased_b_and_an_unbiased_variance():
    sizes = [1, 3, 2, 10]
    w, errors = [Fraction(1, size**2) for size in sizes], independent(map(error, sizes))
    fits = SIMPLE.responses(errors).map(lambda y: Regression(y, SIMPLE.xs, weights=w))
    b = fits.map(lambda fit: fit.b)
    assert b.means == SIMPLE.beta
    assert fits.map(lambda fit: fit.residual_ss / fit.df).mean == error().variance
    assert fits.map(lambda fit: fit.V).mean == b.covariances


@counterexample
def test_repeating_rows_claims_a_precision_that_weights_do_not():
    x, y, counts = [0, 1, 3, 7], [1, 4, 2, 9], [3, 1, 2, 4]
    weighted = Regression(y, [x], weights=counts)
    copies = Regression(repeated(y, counts), [repeated(x, counts)])
    assert weighted.V[1, 1] == 4 * copies.V[1, 1]  # 2 degrees of freedom against 8
    assert dot(counts, weighted.residuals) == 0 != sum(weighted.residuals)
