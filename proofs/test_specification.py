"""The auxiliary regressions.

**Statement.** Let e be the residuals of y on X, which has an intercept, and let Z be q further
regressors. Let X and Z together have full rank, and leave df degrees of freedom.

1. The regression of e on X and Z has the residuals, and the coefficients of Z, of y on X and Z. So
   its nR² rises with the F test of Z: nR² = nqF/(df + qF).
2. Let r be the residuals of Z on X, and s = r'e. Then Z lowers e'e by s'(r'r)⁻¹s. So nR² is the
   robust LM statistic with the filling (e'e/n)r'r. With White's filling, that statistic is n less
   the residual sum of squares of 1 on the products re.
3. RESET is the same from whatever origin, and in whatever units, ŷ is measured.
4. White's regressors span every xᵢxⱼ. So if they explain nothing of e², White's filling is the
   classical one, (e'e/n)X'X.
5. For Poisson counts with a common mean, Dean and Lawless's statistic has the mean zero.

**Derivation.** y and e differ by Xb, which X fits exactly. X explains nothing of e, so e'e is the
auxiliary regression's total, and R²/(1 − R²) = qF/df. That is 1. By Frisch–Waugh–Lovell the fall in
e'e is the explained sum of squares of e on r, and the regression of 1 on the products re has the
explained sum of squares s'(Σe²rr')⁻¹s. That is 2.

For 3, (a + cŷ)³ is a combination of 1, ŷ, ŷ² and ŷ³, of which X spans the first two. For 4, e² is
its mean plus a residual that is orthogonal to each xᵢxⱼ. For 5, the
statistic is a multiple of Σ(y − ȳ)² − (n − 1)ȳ. Given their total the counts are multinomial, and
the first term has the second for its mean.
"""

import math
from fractions import Fraction
from itertools import product

import pytest

import pyreg
from pyreg.inference import nested_f_statistic
from pyreg.least_squares import fitted_values, least_squares, residuals
from pyreg.methods.likelihood import overdispersion_statistic
from pyreg.methods.regression import added_terms_test
from pyreg.methods.sandwich import scores, white_filling
from pyreg.methods.specification import (
    breusch_pagan,
    chow,
    f_from_lm,
    lm_test,
    reset,
    robust_lm_test,
    white,
    white_on_fitted,
    white_regressors,
)
from pyreg.moments import sums_of_products
from pyreg.numeric.column import column_of
from pyreg.variation import analysis_of_variance

from . import symbols
from .kinds import close_to, example, expectation, rounded, symbolic
from .routes import ols
from .symbols import N, Y, design, estimate, residual, variable

ONES, X1, X2 = [1] * 9, [0, 1, 2, 3, 5, 5, 8, 9, 13], [1, 0, 0, 2, 1, 4, 0, 3, 1]
RESPONSE = [3, 1, 4, 1, 5, 9, 2, 6, 5]


def fit(X, y):
    return least_squares(sums_of_products(X, y))


def residuals_of(X, y):
    return residuals(y, fitted_values(X, fit(X, y).b))


@symbolic
def test_n_r_squared_of_the_auxiliary_regression_rises_with_the_f_test():
    X, z = design(1), variable("z")
    smaller, larger = estimate(Y, X), estimate(Y, [*X, z])
    auxiliary = estimate(residual(Y, X), [*X, z])
    assert (auxiliary.b[-1], auxiliary.residual_ss) == (larger.b[-1], larger.residual_ss)
    r2 = analysis_of_variance(auxiliary, smaller.residual_ss, N - 1).r2
    f = nested_f_statistic(smaller.residual_ss, larger.residual_ss, 1, larger.df_residual)
    assert r2 == f / (larger.df_residual + f)


@rounded
@example
def test_the_lm_test_is_that_n_r_squared():
    X, added = [ONES, X1], [X2, [x * x for x in X2]]
    lm, f = lm_test(X, added, RESPONSE).outcome, added_terms_test(X, added, RESPONSE).statistic
    assert (lm.statistic, lm.distribution.df) == (close_to(9 * 2 * f / (5 + 2 * f)), (2,))


@example
def test_the_tests_of_variance_regress_the_squared_residuals():
    X = [ONES, X1, X2]
    e = residuals_of(X, RESPONSE)
    fitted, x1, x2 = RESPONSE - e, column_of(X1), column_of(X2)
    for test, Z in [
        (breusch_pagan, [x1, x2]),
        (white, [x1, x2, x1 * x1, x1 * x2, x2 * x2]),
        (white_on_fitted, [fitted, fitted * fitted]),
    ]:
        r2 = 1 - fit([ONES, *Z], e * e).residual_ss / fit([ONES], e * e).residual_ss
        assert test(X, RESPONSE) == (9, r2, len(Z))


@rounded
@example
def test_chows_test_sets_one_fit_against_a_fit_for_each_group():
    parts = [slice(0, 3), slice(3, 6), slice(6, 9)]
    apart = sum(fit([ONES[part], X2[part]], RESPONSE[part]).residual_ss for part in parts)
    f = nested_f_statistic(fit([ONES, X2], RESPONSE).residual_ss, apart, q=4, df=3)
    assert chow([ONES, X2], RESPONSE, "aaabbbccc").statistic == close_to(float(f))


@rounded
@example
def test_each_public_test_is_the_auxiliary_regression_that_a_student_would_run():
    model, xs = ols(RESPONSE, [X1, X2]), [X1, X2]
    e, y_hat = model.exact.residuals, model.exact.fitted
    squares = [value**2 for value in e]
    products = [[a * b for a, b in zip(*pair)] for pair in ((X1, X1), (X1, X2), (X2, X2))]
    for test, response, regressors in [
        (pyreg.breusch_pagan(model), squares, xs),
        (pyreg.white(model), squares, [*xs, *products]),
        (pyreg.breusch_godfrey(model, order=1), e, [*xs, [0, *e[:-1]]]),
    ]:
        assert test.statistic == close_to(len(e) * ols(response, regressors).r2)
    with_powers = ols(RESPONSE, [*xs, *([value**power for value in y_hat] for power in (2, 3))])
    assert pyreg.reset(model).statistic == close_to(with_powers.test("x3, x4").statistic)


@symbolic
def test_the_fall_in_the_sum_of_squares_is_the_lm_statistic_with_the_classical_filling():
    X, z = [symbols.ONE], variable("z")
    e, r = residual(Y, X), residual(z, X)
    assert (r @ e) ** 2 / (r @ r) == e @ e - estimate(Y, [*X, z]).residual_ss


@rounded
@example
def test_with_whites_filling_it_is_what_the_scores_explain_of_a_column_of_ones():
    X, added = [ONES, X1], [X2, [x * x for x in X1]]
    e, r = residuals_of(X, RESPONSE), [residuals_of(X, z) for z in added]
    statistic, of_ones = robust_lm_test(X, added, RESPONSE).statistic, fit(scores(r, e), ONES)
    assert statistic == close_to(float(9 - of_ones.residual_ss))
    as_f = f_from_lm(statistic, 9, 2)
    assert as_f.statistic == close_to(float(analysis_of_variance(of_ones, 9, 9).f))
    assert as_f.distribution.df == (2, 7)


@example
def test_reset_does_not_depend_on_the_origin_or_the_units_of_the_fitted_values():
    X = [ONES, X1, X2]
    moved = 3 * fitted_values(X, fit(X, RESPONSE).b) - 11
    assert (
        reset(X, RESPONSE).statistic
        == added_terms_test(X, [moved**2, moved**3], RESPONSE).statistic
    )


@example
def test_squares_that_whites_regressors_cannot_explain_leave_the_classical_filling():
    Z = [ONES, *white_regressors([X1, X2])]
    squares = 4 + residuals_of(Z, RESPONSE)
    X = [ONES, X1, X2]
    assert white_filling(X, squares) == 4 * sums_of_products(X, ONES).XtX


@rounded
@expectation
@pytest.mark.parametrize(("n", "total"), [(2, 5), (3, 4)])
def test_the_overdispersion_statistic_is_centred_on_zero(n, total):
    """Given their total, Poisson counts are that many balls thrown into n boxes at random."""
    mean, h = total / n, [1 / n] * n
    throws = [[boxes.count(i) for i in range(n)] for boxes in product(range(n), repeat=total)]
    statistics = [overdispersion_statistic(y, [mean] * n, h) for y in throws]
    assert sum(statistics) == pytest.approx(0, abs=1e-9)
    # The variance is 1 in a large sample, and this much in a small one.
    variance = Fraction(n - 1, n) * Fraction(total - 1, total)
    assert math.fsum(z * z for z in statistics) / len(throws) == close_to(float(variance))
