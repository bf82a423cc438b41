"""What leaving out a regressor does to the others.

**Statement.** Let y = β₀ + β₁x₁ + β₂x₂ + u, with full rank and E(u | X) = 0. Let b₁ and b₂ be the
slopes of that long regression, and δ the slope of x₂ on x₁.

1. In every sample, the slope of the short regression of y on x₁ alone is b₁ + b₂δ.
2. So, given X, its expectation is β₁ + β₂δ. The bias β₂δ has these signs:

                    Cov(x₁, x₂) > 0     Cov(x₁, x₂) < 0
        β₂ > 0      upward              downward
        β₂ < 0      downward            upward

   There is none if x₂ has no effect, or is uncorrelated with x₁ in the sample.
3. With more regressors, each one kept gains the omitted coefficient times its own δ, taken from
   the regression of the omitted variable on all those kept.

**Derivation.** The long fit says that y = b₀ + b₁x₁ + b₂x₂ + e. Coefficients are linear in the
response, so regress each term on x₁ and add up the slopes. The constant gives 0; b₁x₁ gives b₁;
b₂x₂ gives b₂δ; and e, being uncorrelated with x₁, gives 0. The same words prove 3.

The long regression is unbiased and δ depends on X alone, so taking expectations puts β for b.
Lastly δ = Cov(x₁, x₂) / Var(x₁) has the sign of the covariance.

**With more regressors the table can mislead,** because δ is then a partial slope, whose sign need
not be that of the simple covariance.
"""

import pytest

from pyreg.descriptive import covariance
from pyreg.methods.regressors import Omission, omitted_variable_bias
from pyreg.simple import simple_regression
from pyreg.testing.strategies import data_sets

from .expectations import Model
from .kinds import counterexample, expectation, for_1_2_and_3_regressors, sampled, symbolic
from .routes import Regression
from .symbols import Y, design, estimate

X1 = [0, 1, 2, 3]
WITH_X1, AGAINST_X1, UNRELATED = [0, 2, 1, 5], [4, 1, 2, 0], [1, 0, 0, 1]


def sign(value):
    return (value > 0) - (value < 0)


@symbolic
@for_1_2_and_3_regressors
def test_short_equals_long_plus_the_omitted_effect_times_delta(k):
    *kept, omitted = design(k)
    omission = omitted_variable_bias(kept, [omitted], Y, lambda X, y: estimate(y, X))
    assert estimate(Y, kept).b == omission.short_b


@symbolic
def test_the_parts_of_two_omitted_regressors_add_up():
    X = design(3)
    omission = omitted_variable_bias(X[:2], X[2:], Y, lambda X, y: estimate(y, X))
    assert estimate(Y, X[:2]).b == omission.short_b


@sampled(data_sets(least=2))
def test_the_formula_holds_in_every_sample(data):
    y, (*kept, omitted) = data
    omission = omitted_variable_bias([[1] * len(y), *kept], [omitted], y)
    assert Regression(y, kept).b == omission.short_b


@expectation
@pytest.mark.parametrize(
    ("beta2", "x2", "direction"),
    [
        (3, WITH_X1, +1),
        (3, AGAINST_X1, -1),
        (-3, WITH_X1, -1),
        (-3, AGAINST_X1, +1),
        (0, WITH_X1, 0),
        (3, UNRELATED, 0),
    ],
)
def test_the_bias_and_its_table_of_signs(beta2, x2, direction):
    ys = Model([X1, x2], (1, 2, beta2)).responses()
    bias = ys.map(lambda y: Regression(y, [X1]).b[1]).mean - 2
    assert bias == Omission([1, 2], [beta2], [simple_regression(X1, x2)]).bias[1]
    assert sign(bias) == sign(beta2 * covariance(X1, x2)) == direction


@counterexample
@expectation
def test_with_a_control_the_bias_can_go_against_the_table():
    x1, control, omitted = [0, 1, 3, 4], [0, 2, 3, 5], [0, 3, 3, 7]
    ys = Model([x1, control, omitted], (1, 2, 1, 3)).responses()
    assert covariance(x1, omitted) > 0  # and its coefficient is 3, so the table says "upward"
    assert ys.map(lambda y: Regression(y, [x1, control]).b[1]).mean < 2
