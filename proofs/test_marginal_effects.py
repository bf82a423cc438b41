"""An average marginal effect is the derivative of the average prediction.

**Statement.** Let the index be η = x(v)'b, and let P(h, b) be the mean over the rows of μ when
the variable v is raised by h in each.

1. The average marginal effect is ∂P/∂h at h = 0, and its gradient is ∂²P/∂h∂b.
2. If v enters alone, the effect is its coefficient times the mean of μ′(η). For Poisson with an
   intercept, that is the coefficient times ȳ.
3. With one 0/1 regressor, the effect is the difference of the two groups' shares, and has that
   difference's usual standard error, for logit and probit alike.

**Derivation.** The derivative of a mean is the mean of the derivatives, and the chain rule gives
μ′(η) Σ bⱼ ∂xⱼ/∂v in each row, which is 1. For Poisson μ′ = μ, and the scores sum to zero, so the
mean of μ′ is ȳ. In 3 the model is saturated, so its two probabilities are the shares, and the delta
method carries the variance of b back to that of the shares: p(1 − p)/m for a share p of m rows.

**The effect of v is not its coefficient** when v² is in the model too, even in a linear one.
"""

import math

import pytest

import pyreg
from pyreg.methods.marginal_effects import StraightLine, average_prediction, average_slope

from .kinds import counterexample, rounded, sampled
from .test_likelihood import FAMILIES, indices, nearly, rows_of, slope_of, tables


@rounded
@pytest.mark.parametrize("curve", [*FAMILIES, StraightLine()], ids=lambda c: type(c).__name__)
@sampled(indices, indices)
def test_the_effect_and_its_gradient_are_derivatives_of_the_average_prediction(curve, b1, b2):
    v, weights = [-0.5, 0.25, 1], [1, 2, 4]

    def columns(h, b):
        X = [[value + h for value in v], [(value + h) ** 2 for value in v]]
        return [b[0] * first + b[1] * second for first, second in zip(*X)], X

    def prediction(h, b=(b1, b2)):
        return average_prediction(curve, *columns(h, b), weights)

    dX = [[1, 1, 1], [2 * value for value in v]]
    effect = average_slope(curve, *columns(0, (b1, b2)), dX, [b1, b2], weights)
    assert float(effect.value) == nearly(slope_of(lambda h: float(prediction(h).value), 0))
    by_b2 = slope_of(lambda b: float(prediction(0, (b1, b)).value), b2)
    assert float(prediction(0).gradient[1]) == nearly(by_b2)
    change = prediction(0.5) - prediction(0)
    by_b1 = slope_of(lambda b: float((prediction(0.5, (b, b2)) - prediction(0, (b, b2))).value), b1)
    assert float(change.gradient[0]) == nearly(by_b1)
    for j, found in enumerate(effect.gradient):
        assert float(found) == nearly(slope_of(lambda h, j=j: float(prediction(h).gradient[j]), 0))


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


@counterexample
def test_with_a_square_the_effect_is_not_the_coefficient():
    fit = pyreg.ols("y ~ x + x^2", {"x": [0, 1, 2, 3, 4], "y": [0, 4, 5, 4, 0]})
    assert fit.coef["x"] > 5 and pyreg.marginal_effects(fit)["x"].estimate == 0
