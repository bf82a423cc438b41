"""Least squares is right on average.

**Statement.** Let X have full rank.

1. b is linear in y: the coefficients of y + cz are those of y plus c times those of z.
2. If y = Xβ + u and E(u | X) = 0, then E(b | X) = β. The errors need not be normal, or independent,
   or of equal variance.
3. An irrelevant regressor, one whose true coefficient is zero, adds no bias. But if the errors are
   uncorrelated with one variance σ², it never lowers the true variance of another coefficient.

**Derivation.** b = Ay, where A = (X'X)⁻¹X' depends on X alone. That is 1. Since AX = I,

    b = A(Xβ + u) = β + Au.

Given X, the matrix A is a constant, so E(b | X) = β + A E(u | X) = β. Averaging over X as well
changes nothing.

With an irrelevant regressor the model is still true, with one βⱼ equal to zero, so 2 applies. The
cost is in precision. Var(bⱼ) is σ² over the residual sum of squares of xⱼ on the other regressors,
and one more regressor can only shrink that sum. It stays the same just when the newcomer has a
coefficient of zero in that regression. This is the true variance: the estimated one has σ̂² in it,
and may go either way.

**If a regressor is correlated with the error,** E(Au) is not zero, and b credits x with what u
did. **Zero correlation is not enough** either, because A is not linear in X: when a regressor is
last period's y, each error is uncorrelated with its own row, and yet b is biased.
"""

from fractions import Fraction

from pyreg.least_squares import coefficients
from pyreg.testing.strategies import data_sets, factors, picks, with_column

from .expectations import COIN, MULTIPLE, SIMPLE, error, for_each_model, independent
from .kinds import counterexample, expectation, for_1_2_and_3_regressors, sampled, symbolic
from .rational import symbol
from .routes import Regression, plus, times
from .symbols import Y, combination, design, estimate, unknowns, variable


@symbolic
@for_1_2_and_3_regressors
def test_b_is_linear_in_y_and_misses_beta_by_a_linear_function_of_the_errors(k):
    X, u, c, beta = design(k), variable("u"), symbol("c"), unknowns("β", k + 1)
    Au = estimate(u, X).b
    assert estimate(Y + c * u, X).b == plus(estimate(Y, X).b, times(c, Au))
    assert estimate(combination(X, beta) + u, X).b == plus(beta, Au)


@sampled(with_column(data_sets(), lambda n: picks(range(-9, 10), n)), factors)
def test_b_is_linear_in_y(drawn, c):
    (y, xs), z = drawn
    of_y, of_z = Regression(y, xs).b, Regression(z, xs).b
    assert Regression(plus(y, times(c, z)), xs).b == plus(of_y, times(c, of_z))


@expectation
@for_each_model
def test_b_is_unbiased(model):
    assert model.responses().map(lambda y: Regression(y, model.xs).b).means == model.beta


@expectation
def test_b_is_unbiased_under_correlated_errors_of_unequal_variance():
    shocks = independent([error(size) for size in (1, 5, 2, 9)])
    errors = shocks.map(lambda v: [sum(v[: i + 1]) for i in range(4)])
    assert SIMPLE.responses(errors).map(lambda y: Regression(y, SIMPLE.xs).b).means == SIMPLE.beta


@expectation
def test_an_irrelevant_regressor_adds_variance_and_no_bias():
    ys, xs = MULTIPLE.responses(), [*MULTIPLE.xs, [0, 3, 1, 4, 4]]
    lean = ys.map(lambda y: coefficients(MULTIPLE.X, y))
    padded = ys.map(lambda y: Regression(y, xs).b)
    assert padded.means == (*MULTIPLE.beta, 0)
    assert all(padded[j].variance > lean[j].variance for j in range(3))


@symbolic
@for_1_2_and_3_regressors
def test_one_more_regressor_adds_a_square_to_each_true_variance(k):
    """The rise is δⱼ² Var(bₖ), where δ holds the newcomer's coefficients on the old regressors."""
    X = design(k)
    lean, padded = (estimate(Y, columns).XtX_inverse for columns in (X[:k], X))
    for j, delta in enumerate(estimate(X[k], X[:k]).b):
        assert padded[j, j] == lean[j, j] + delta**2 * padded[k, k]


@sampled(data_sets(least=2))
def test_one_more_regressor_never_lowers_a_true_variance(data):
    y, (*xs, extra) = data
    lean, padded = Regression(extra, xs), Regression(y, [*xs, extra])
    for j, delta in enumerate(lean.b):
        rise = padded.estimate.XtX_inverse[j, j] - lean.estimate.XtX_inverse[j, j]
        assert rise > 0 if delta else rise == 0


@counterexample
@expectation
def test_a_regressor_correlated_with_the_error_biases_the_slope():
    """One shock moves both x and u. Each error still has mean zero, but not given x."""
    shocks = independent([COIN] * 4)

    def slope(u):
        x = plus([0, 3, 6, 9], u)
        return Regression(plus(times(2, x), u), [x]).b[1]

    assert shocks.means == (0, 0, 0, 0)
    assert shocks.map(slope).mean > 2


@counterexample
@expectation
def test_a_lagged_response_biases_the_slope_though_it_is_uncorrelated_with_the_error():
    rho, shocks = Fraction(1, 2), independent([COIN] * 4)

    def series(u):
        y = [0]
        for shock in u:
            y.append(rho * y[-1] + shock)
        return y

    lag_times_error = shocks.map(lambda u: [y * shock for y, shock in zip(series(u), u)])
    assert lag_times_error.means == (0, 0, 0, 0)
    slopes = shocks.map(series).map(lambda y: Regression(y[1:], [y[:-1]]).b[1])
    assert slopes.mean < rho
