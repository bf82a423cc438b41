"""Tests and intervals are one fact in several forms.

**Statement.** Let X have full rank and an intercept, let the fit not be exact, and let the
covariance be the classical V = σ̂²(X'X)⁻¹, with df = n − k − 1.

1. The F statistic of q restrictions is the same from V (Wald's form) as from the rise in e'e when
   they are imposed. For one restriction it is t², and the two tests have one p-value.
2. F = ((R² − R²ᵣ) / q) / ((1 − R²) / df), where R²ᵣ is that of the fit with q regressors left out.
   For all the slopes together, R²ᵣ = 0.
3. A confidence interval holds exactly the null values that the two-sided test does not reject.
4. At any point a prediction interval is wider than the interval for the mean, and both are
   narrowest at the means of the regressors.
5. Under normal errors, b and e'e/n maximise the likelihood. AIC and BIC fall with one more
   regressor just when its gain in −2 log L, which is n log(1 + t²/df), exceeds their charge.

These are facts of algebra. Normal errors are needed only for the statistics to follow t and F.

**Derivation.** A candidate b + d raises e'e by d'X'Xd. The cheapest d that makes the restrictions
Rβ = r hold is −(X'X)⁻¹R'(R(X'X)⁻¹R')⁻¹g, where g = Rb − r, and it costs g'(R(X'X)⁻¹R')⁻¹g. Divide
by qσ̂² to get g'(RVR')⁻¹g / q, which is Wald's form. For q = 1 it is g² / Var(g) = t².

For 2, each e'e is the same total times its own 1 − R², and the total cancels.

The test keeps the null value β⁰ when |b − β⁰| / se ≤ c. Solved for β⁰, that is b ± c·se.

The estimated mean at a point x is x'b, with variance x'Vx. Write x = x̄ + d. The fit at x̄ is ȳ,
whose variance is σ²/n and which is uncorrelated with every slope. So x'Vx = σ̂²/n + d'Vd, and the
second term is positive unless d = 0. A new y also has an error of its own, which adds σ̂².

The log-likelihood is −(n log 2πσ² + e'e/σ²)/2. For any σ² it is highest where e'e is least, and
its derivative by σ² vanishes at e'e/n. By statement 1, dropping a regressor raises e'e by t²σ̂²,
which multiplies it by 1 + t²/df.

**With a robust covariance** F is still t² for one restriction, but R² no longer gives it.
**Without an intercept** the intervals are narrowest at the origin.
"""

import math
from fractions import Fraction

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.descriptive import mean
from pyreg.distributions import FisherF, StudentT
from pyreg.exact import logarithm
from pyreg.inference import (
    coefficient_covariance,
    f_outcome,
    log_likelihood,
    mean_variances,
    nested_f_statistic,
    prediction_variances,
    t_test,
    wald_statistic,
)
from pyreg.least_squares import least_squares, residual_ss_at
from pyreg.matrix import Matrix, quadratic_form
from pyreg.moments import sums_of_products
from pyreg.testing.strategies import data_sets, numbers, picks
from pyreg.variation import error_variance

from . import symbols
from .expectations import for_each_model, independent
from .kinds import (
    close_to,
    counterexample,
    expectation,
    for_1_2_and_3_regressors,
    rounded,
    sampled,
    symbolic,
)
from .rational import symbol
from .routes import Regression, are_roundings, interval, minus, ols, plus, table, times, variation
from .symbols import N, Y, design, estimate, sums, unknowns

levels = st.sampled_from([0.95, 0.5, 0.9, 0.99])
# The ends of an interval are floats, so far from the origin they would blur its width.
near_the_origin = data_sets(origins=[0, -5])


def last_rows(p, q):
    """The R that picks out the last q of p coefficients."""
    return Matrix(Matrix.identity(p).rows[-q:])


@symbolic
@for_1_2_and_3_regressors
def test_f_is_t_squared_for_any_null_value(k):
    X, null = design(k), symbol("null")
    fit, restricted = estimate(Y, X), estimate(Y - null * X[k], X[:k])
    V = coefficient_covariance(fit)
    t2 = (fit.b[k] - null) ** 2 / V[k, k]
    assert wald_statistic(fit.b, V, last_rows(k + 1, 1), [null]) == t2
    assert nested_f_statistic(restricted.residual_ss, fit.residual_ss, 1, fit.df_residual) == t2


@symbolic
@for_1_2_and_3_regressors
def test_f_from_r2_for_any_number_of_regressors_left_out(k):
    X = design(k)
    long, df = variation(sums(Y, X)), N - k - 1
    assert long.f == (long.r2 / k) / ((1 - long.r2) / df)
    for q in range(1, k + 1):
        short = variation(sums(Y, X[:-q]))
        F = nested_f_statistic(short.residual_ss, long.residual_ss, q, long.df_residual)
        assert ((long.r2 - short.r2) / q) / ((1 - long.r2) / df) == F


@symbolic
@for_1_2_and_3_regressors
def test_walds_form_gives_the_overall_f(k):
    fit, split = estimate(Y, design(k)), variation(sums(Y, design(k)))
    V = coefficient_covariance(fit)
    assert wald_statistic(fit.b, V, last_rows(k + 1, k), [0] * k) == split.f


@sampled(data_sets(least=2), st.integers(1, 2))
def test_the_forms_of_f_agree(data, kept):
    y, xs = data
    k = len(xs)
    q = max(1, k - kept)
    short, long = Regression(y, xs[:-q]), Regression(y, xs)
    r2, df = long.variation.r2, len(y) - k - 1

    F = ((r2 - short.variation.r2) / q) / ((1 - r2) / df)
    assert wald_statistic(long.b, long.V, last_rows(k + 1, q), [0] * q) == F
    assert nested_f_statistic(short.residual_ss, long.residual_ss, q, long.df) == F
    nested = pyreg.f_test(short.fit, long.fit)
    assert are_roundings([nested.statistic], [F])
    assert nested.df == (q, df)

    overall = (r2 / k) / ((1 - r2) / df)
    assert long.variation.f == overall
    joint = long.fit.test(", ".join(table(xs)))
    assert are_roundings([long.fit.f, joint.statistic], [overall] * 2)
    assert joint.df == (k, df)


@rounded
@sampled(data_sets())
def test_the_p_values_of_a_fit_are_tails_of_f(data):
    fit, k = Regression(*data), len(data.xs)
    tails = [FisherF(1, fit.df).sf(float(b**2 / v)) for b, v in zip(fit.b, fit.V.diagonal)]
    assert [*fit.fit.p.values()] == close_to(tails, 1e-10)
    assert fit.fit.f_p == close_to(FisherF(k, fit.df).sf(float(fit.variation.f)), 1e-10)


@rounded
@sampled(data_sets(least=2))
def test_the_t_and_f_tests_of_one_restriction_are_the_same_test(data):
    """The null hypothesis β₁ = β₂ is imposed by regressing on x₁ + x₂."""
    y, (x1, x2, *others) = data
    fit, restricted = Regression(*data), Regression(y, [plus(x1, x2), *others])
    a = [0, 1, -1, *[0] * len(others)]
    gap, variance = fit.b[1] - fit.b[2], quadratic_form(fit.V, a)
    F = nested_f_statistic(restricted.residual_ss, fit.residual_ss, 1, fit.df)
    assert F == wald_statistic(fit.b, fit.V, Matrix([a]), [0]) == gap**2 / variance
    for t in t_test(gap, variance, fit.df), fit.fit.test("x1 = x2"):
        # A fit reports a t below 10⁻³⁰ as zero.
        assert t.statistic**2 == pytest.approx(float(F), rel=1e-12, abs=1e-60)
        assert t.p == close_to(f_outcome(F, 1, fit.df).p, 1e-10)


@rounded
@sampled(near_the_origin, levels)
def test_an_interval_holds_exactly_the_values_that_the_test_keeps(data, level):
    fit, alpha = Regression(*data), 1 - level
    low, high = fit.fit.conf_int(level)["x1"]
    hair = (high - low) / 10**6
    for null in low - hair, low + hair, high - hair, high + hair:
        outcome = t_test(fit.b[1], fit.V[1, 1], fit.df, Fraction(null))
        assert outcome.rejects(alpha) == (not low <= null <= high)
        assert outcome.rejects(alpha) == fit.fit.test(f"x1 = {null}", alpha=alpha).rejects
    assert outcome.statistic == close_to(-outcome.critical_value(alpha), 1e-5)


@rounded
@sampled(numbers, st.integers(1, 30), levels)
def test_each_end_of_the_interval_is_where_a_one_sided_test_at_half_the_level_turns(b, df, level):
    c = StudentT(df).isf((1 - level) / 2)
    for alternative, side in ("greater", 1), ("less", -1):
        outcome = t_test(b, 4, df, b - side * 2 * Fraction(c), alternative)
        assert outcome.p == close_to((1 - level) / 2, 1e-10)
        assert outcome.critical_value((1 - level) / 2) == close_to(outcome.statistic)


@symbolic
@for_1_2_and_3_regressors
def test_the_variance_of_a_fitted_mean_is_least_at_the_means(k):
    X, d = design(k), [0, *unknowns("d", k)]
    inverse, point = estimate(Y, X).XtX_inverse, plus(map(symbols.mean, X), d)
    at_the_point, of_the_step = mean_variances(inverse, Matrix([point, d]))
    assert at_the_point == 1 / N + of_the_step


@expectation
@for_each_model
def test_the_two_variances_are_those_of_the_estimated_mean_and_of_the_miss_of_a_new_y(model):
    x, variance = Matrix([[1, *range(2, len(model.beta) + 1)]]), model.u.variance
    fits = model.responses().map(lambda y: least_squares(sums_of_products(model.X, y)))
    V, predicted = fits.map(coefficient_covariance).mean, fits.map(lambda fit: (x @ fit.b)[0])
    misses = independent([predicted, model.u]).map(lambda pair: pair[1] - pair[0])
    assert mean_variances(V, x) == [predicted.variance]
    assert prediction_variances(mean_variances(V, x), variance) == [misses.variance]


@rounded
@sampled(data_sets(), st.sampled_from([Fraction(1, 2), 1, 3]), st.sampled_from([0, 1]))
def test_the_log_likelihood_is_the_highest_that_any_b_and_variance_reach(data, times_ml, shift):
    fit, n = Regression(*data), len(data.y)
    candidate = times(1 + Fraction(shift, 1000), fit.b)
    variance = times_ml * fit.residual_ss / n
    squares = residual_ss_at(fit.sums, candidate) / variance
    reached = -(n * (math.log(2 * math.pi) + logarithm(variance)) + squares) / 2
    highest = log_likelihood(n, fit.residual_ss)
    allowance = 1e-12 * (abs(highest) + n)
    assert reached <= highest + allowance
    if (times_ml, shift) == (1, 0):
        assert reached >= highest - allowance
    assert fit.fit.log_likelihood == close_to(highest)


@rounded
@sampled(data_sets(least=2))
def test_aic_and_bic_set_the_gain_in_likelihood_against_a_charge(data):
    """One more regressor gains n log(1 + t²/df). AIC charges 2 for it, and BIC log n."""
    short, long = Regression(data.y, data.xs[:-1]), Regression(*data)
    n, t2 = len(data.y), long.b[-1] ** 2 / long.V.diagonal[-1]
    gain, size = n * logarithm(1 + t2 / long.df), abs(short.fit.aic) + abs(long.fit.aic) + n
    assert abs(short.fit.aic - long.fit.aic - (gain - 2)) <= 1e-12 * size
    assert abs(short.fit.bic - long.fit.bic - (gain - math.log(n))) <= 1e-12 * size


@rounded
@sampled(st.integers(1, 6), st.fractions(1, 5))
def test_with_infinite_degrees_of_freedom_t_is_normal_and_qf_is_chi_squared(q, statistic):
    assert f_outcome(statistic, q, math.inf).p == close_to(f_outcome(statistic, q, 1e10).p, 1e-6)
    assert t_test(statistic, 1, math.inf).p == close_to(t_test(statistic, 1, 1e12).p, 1e-6)


@rounded
@sampled(near_the_origin, picks([1, -1, 2, Fraction(-1, 2)], 3), levels)
def test_prediction_intervals_are_wider_and_both_are_narrowest_at_the_means(data, steps, level):
    y, xs = data
    fit = Regression(y, xs)
    centre = [1, *map(mean, xs)]
    away = plus(centre, [0, *(step * (max(x) - min(x)) for step, x in zip(steps, xs))])
    new = table(zip(centre[1:], away[1:]))
    widths = {}
    for kind in "mean", "prediction":
        ends = [interval(fit.estimate, x, kind, level) for x in (centre, away)]
        widths[kind] = [high - low for low, high in ends]
        for mine, theirs in zip(fit.fit.interval(new, kind, level), ends, strict=True):
            assert max(map(abs, minus(mine, theirs))) <= 1e-9 * widths[kind][0]
        assert abs(sum(ends[0]) / 2 - mean(y)) <= 1e-9 * widths[kind][0]
        assert widths[kind][0] < widths[kind][1]
    assert all(p > m for p, m in zip(widths["prediction"], widths["mean"]))

    n, c = len(y), StudentT(fit.df).isf((1 - level) / 2)
    unit = 4 * c**2 * float(error_variance(fit.residual_ss, fit.df))
    at_the_means = widths["mean"][0] ** 2, widths["prediction"][0] ** 2
    assert at_the_means == close_to(times(unit, [1 / n, 1 / n + 1]), 1e-8)


@rounded
@counterexample
def test_r2_does_not_give_a_robust_f():
    fit = ols([1, 3, 2, 9, 4, 20], [[1, 2, 3, 4, 5, 9]], cov="HC1")
    assert fit.f == close_to(fit.t["x1"] ** 2)
    assert fit.f > 1.5 * fit.r2 / ((1 - fit.r2) / fit.df_residual)


@counterexample
def test_without_an_intercept_the_interval_is_narrowest_at_the_origin():
    fit = ols([5, 4, 6], [[1, 2, 3]], intercept=False)
    at_zero, at_the_mean = (high - low for low, high in fit.interval({"x1": [0, 2]}))
    assert at_zero == 0 < at_the_mean
