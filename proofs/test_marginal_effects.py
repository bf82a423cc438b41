"""An average marginal effect is the derivative of the average prediction.

**Statement.** Let the index be η = x(v)'b, and let P(h, b) be the mean over the rows of μ when
the variable v is raised by h in each.

1. The average marginal effect is ∂P/∂h at h = 0, and its gradient is ∂²P/∂h∂b.
2. If v enters alone, the effect is its coefficient times the mean of μ′(η). For Poisson with an
   intercept, that is the coefficient times ȳ.
3. With one 0/1 regressor, the effect is the difference of the two groups' shares, and has that
   difference's usual standard error, for logit and probit alike.
4. Adding d to log y raises y by 100(exp(d) − 1) percent. With only an intercept, Duan's factor
   turns exp(b₀) into ȳ.
5. If yₜ = βxₜ + ρyₜ₋₁ with |ρ| < 1, a lasting rise of one in x moves y by β/(1 − ρ) in the end.

**Derivation.** The derivative of a mean is the mean of the derivatives, and the chain rule gives
μ′(η) Σ bⱼ ∂xⱼ/∂v in each row, which is 1. For Poisson μ′ = μ, and the scores sum to zero, so the
mean of μ′ is ȳ. In 3 the model is saturated, so its two probabilities are the shares, and the delta
method carries the variance of b back to that of the shares: p(1 − p)/m for a share p of m rows.

For 4, exp(log y + d) = y exp(d), and the mean of exp(log y − b₀) is ȳ/exp(b₀). For 5, after t
periods y has moved by β(1 + ρ + … + ρᵗ⁻¹), which falls short of β/(1 − ρ) by the share ρᵗ.

**The effect of v is not its coefficient** when v² is in the model too, even in a linear one.
"""

import math

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.methods.marginal_effects import (
    StraightLine,
    average_marginal_effects,
    average_prediction,
    long_run_effect,
    percent_change,
    smearing_factor,
)
from pyreg.testing.strategies import picks

from .kinds import counterexample, rounded, sampled, symbolic
from .rational import symbol
from .test_likelihood import FAMILIES, indices, nearly, rows_of, slope_of, tables


@rounded
@pytest.mark.parametrize("curve", [*FAMILIES, StraightLine()], ids=lambda c: type(c).__name__)
@sampled(indices, indices)
def test_the_effect_and_its_gradient_are_derivatives_of_the_average_prediction(curve, b1, b2):
    v, weights = [-0.5, 0.25, 1], [1, 2, 4]

    def columns(h):
        return [[value + h for value in v], [(value + h) ** 2 for value in v]]

    def prediction(h, b=(b1, b2)):
        return average_prediction(curve, columns(h), b, weights)

    dX = [[1, 1, 1], [2 * value for value in v]]
    [effect] = average_marginal_effects(curve, columns(0), [b1, b2], [dX], weights)
    assert float(effect.value) == nearly(slope_of(lambda h: float(prediction(h).value), 0))
    by_b2 = slope_of(lambda b: float(prediction(0, (b1, b)).value), b2)
    assert float(prediction(0).gradient[1]) == nearly(by_b2)
    change = prediction(0.5) - prediction(0)
    by_b1 = slope_of(lambda b: float((prediction(0.5, (b, b2)) - prediction(0, (b, b2))).value), b1)
    assert float(change.gradient[0]) == nearly(by_b1)
    for j, found in enumerate(effect.gradient):
        assert float(found) == nearly(slope_of(lambda h, j=j: float(prediction(h).gradient[j]), 0))


@rounded
@pytest.mark.parametrize("curve", [*FAMILIES, StraightLine()], ids=lambda c: type(c).__name__)
@sampled(indices, indices)
def test_an_average_is_the_mean_of_what_each_row_gives_alone(curve, b0, b1):
    def on(v):
        X, dX = [[1] * len(v), v], [[0] * len(v), [1] * len(v)]
        [effect] = average_marginal_effects(curve, X, [b0, b1], [dX])
        return float(average_prediction(curve, X, [b0, b1]).value), float(effect.value)

    first, second = on([1]), on([-1])
    assert first == (nearly(curve.mean(b0 + b1)), nearly(b1 * curve.mean_derivatives(b0 + b1)[0]))
    assert list(on([1, -1])) == [nearly((a + b) / 2) for a, b in zip(first, second)]


@rounded
@sampled(tables)
def test_a_poisson_effect_is_the_coefficient_times_the_mean_count(table):
    x, y = rows_of(table)
    fit = pyreg.poisson("y ~ x", {"x": [2 * value for value in x], "y": y})
    assert pyreg.marginal_effects(fit)["x"].estimate == nearly(fit.coef["x"] * pyreg.mean(y))


@rounded
@sampled(tables)
def test_the_effect_of_a_lone_dummy_is_the_difference_of_two_shares(table):
    x, y = rows_of(table[:2])
    (p, m), (q, n) = ((ones / (zeros + ones), zeros + ones) for zeros, ones in table[:2])
    for estimator in pyreg.logit, pyreg.probit:
        effect = pyreg.marginal_effects(estimator("y ~ x", {"x": x, "y": y}))["x"]
        assert effect.estimate == nearly(q - p)
        assert effect.se == nearly(math.sqrt(p * (1 - p) / m + q * (1 - q) / n))


@rounded
@sampled(st.integers(1, 300), st.integers(1, 300))
def test_a_change_in_the_log_gives_the_percent_by_which_the_level_changed(before, after):
    assert percent_change(math.log(after / before)) == nearly(100 * (after - before) / before)


@rounded
@sampled(picks(range(1, 200), 5))
def test_smearing_turns_the_antilog_of_the_mean_log_into_the_mean(y):
    fit = pyreg.ols("log(y) ~ 1", {"y": y})
    factor = smearing_factor([math.exp(e) for e in fit.residuals])
    assert math.exp(fit.coef["Intercept"]) * factor == nearly(pyreg.mean(y))


@symbolic
def test_the_gap_to_the_long_run_effect_shrinks_by_rho_in_each_period():
    beta, rho, moved = symbol("β"), symbol("ρ"), 0
    for t in range(1, 5):
        moved = beta + rho * moved
        assert moved == (1 - rho**t) * long_run_effect(direct=beta, fed_back=rho)


@counterexample
def test_with_a_square_the_effect_is_not_the_coefficient():
    fit = pyreg.ols("y ~ x + x^2", {"x": [0, 1, 2, 3, 4], "y": [0, 4, 5, 4, 0]})
    assert fit.coef["x"] > 5 and pyreg.marginal_effects(fit)["x"].estimate == 0
