"""Gauss–Newton is least squares repeated, and damping makes its step safe.

**Statement.** In the model y = f(x, β) + u, let J hold the derivatives of f at a guess b, and have
full rank. Let g = J'e and H = J'J − Σe ∂²f/∂b∂b'. Let the step d(λ) solve (J'J + λD)d = g, where D
is diagonal and positive.

1. If the model is linear, one undamped step from any guess lands on the OLS estimate, and e'e falls
   by just what was promised. The next step is zero.
2. The gradient of e'e is −2J'e, and its second derivatives are 2H. So at a minimum J'e = 0, the
   step is zero, and H is positive semidefinite.
3. Unless g = 0, d(λ) points downhill for every λ ≥ 0: d'g > 0.
4. Its length, measured by d'Dd, falls as λ grows, and λd(λ) tends to D⁻¹g, the steepest way down.

**Derivation.** In a linear model J = X and e = y − Xb, so b + d = b + (X'X)⁻¹X'(y − Xb), which is
(X'X)⁻¹X'y. That is 1. Differentiating Σ(y − f)² once gives −2Σe ∂f/∂b, and again gives
2J'J − 2Σe ∂²f/∂b∂b', which is 2.

Write A for J'J + λD. Then d'g = d'Ad = |Jd|² + λd'Dd, a sum of squares, which is 3. Differentiating
Ad = g by λ gives ∂d/∂λ = −A⁻¹Dd, so the derivative of d'Dd is −2(Dd)'A⁻¹(Dd), which is negative.
And λd = D⁻¹(g − J'Jd), where d tends to zero. That is 4.

**Downhill is not enough.** The whole undamped step may overshoot and raise e'e. And J'e = 0 holds
at a maximum too, which only H tells from a minimum.
"""

from fractions import Fraction

import pytest

import pyreg
from pyreg.elimination import solve
from pyreg.matrix import Matrix, dot, quadratic_form
from pyreg.methods.derivatives import Dual, second_derivatives, value_and_gradient
from pyreg.methods.gauss_newton import (
    damped,
    gauss_newton,
    gauss_newton_step,
    hessian,
    newton_step,
    next_damping,
    promised_fall,
)
from pyreg.moments import sums_of_products

from .kinds import counterexample, example, for_1_2_and_3_regressors, rounded, symbolic
from .rational import symbol
from .symbols import Y, combination, design, estimate, sums, unknowns

LAMBDA = symbol("λ")


def linearised(f, b, xs, ys):
    """The sums of the regression of e on J, and Σe ∂²f/∂b∂b′, for the model f(b, x)."""
    rows = [value_and_gradient(lambda b, x=x: f(b, x), b) for x in xs]
    seconds = [second_derivatives(lambda b, x=x: f(b, x), b) for x in xs]
    e = [y - value for y, (value, _) in zip(ys, rows)]
    J = [[gradient[j] for _, gradient in rows] for j in b]
    curvature = Matrix([dot(e, [s.get((j, k), 0) for s in seconds]) for k in b] for j in b)
    return sums_of_products(J, e), curvature


@symbolic
@for_1_2_and_3_regressors
def test_on_a_linear_model_one_step_gives_ols(k):
    X, guess = design(k), unknowns("b", k + 1)
    at_guess, ols = sums(Y - combination(X, guess), X), estimate(Y, X)
    d = gauss_newton_step(at_guess)
    assert [b + change for b, change in zip(guess, d)] == list(ols.b)


@symbolic
def test_on_a_linear_model_the_promise_is_kept_and_the_next_step_is_zero():
    X, guess, d = design(1), unknowns("b", 2), unknowns("d", 2)
    e = Y - combination(X, guess)
    after = e - combination(X, d)
    assert promised_fall(sums(e, X), d) == e @ e - after @ after
    assert not any(gauss_newton_step(sums(Y - combination(X, estimate(Y, X).b), X)))


@symbolic
def test_the_derivatives_of_the_sum_of_squares():
    """For Michaelis and Menten's ax/(c + x), on any two rows."""
    b, xs, ys = {"a": symbol("a"), "c": symbol("c")}, unknowns("x", 2), unknowns("y", 2)

    def f(b, x):
        return b["a"] * x / (b["c"] + x)

    def residual_ss(b):
        return sum((f(b, x) - y) * (f(b, x) - y) for x, y in zip(xs, ys))

    at_b, curvature = linearised(f, b, xs, ys)
    _, gradient = value_and_gradient(residual_ss, b)
    assert [gradient[j] for j in b] == [-2 * total for total in at_b.Xty]
    second = second_derivatives(residual_ss, b)
    assert Matrix([second[j, k] for k in b] for j in b) == 2 * hessian(at_b, curvature)


@symbolic
def test_newtons_step_solves_its_equations_and_without_curvature_is_gauss_newtons():
    at_b, c = sums(Y, design(1)), unknowns("c", 3)
    H = hessian(at_b, Matrix([[c[0], c[1]], [c[1], c[2]]]))
    assert list(H @ newton_step(at_b, H)) == list(at_b.Xty)
    straight = hessian(at_b, Matrix([[0, 0], [0, 0]]))
    assert newton_step(at_b, straight) == gauss_newton_step(at_b)


@symbolic
def test_a_damped_step_points_downhill_and_turns_to_the_steepest_way():
    J, D = design(1), unknowns("D", 2)
    at_b = sums(Y, J)
    d = gauss_newton_step(damped(at_b, [LAMBDA * scale for scale in D]))
    Jd, length = combination(J, d), dot(D, [change * change for change in d])
    assert dot(d, at_b.Xty) == Jd @ Jd + LAMBDA * length
    for scale, change, g, x in zip(D, d, at_b.Xty, J):
        assert LAMBDA * change == (g - x @ Jd) / scale


@symbolic
def test_damping_shortens_the_step():
    """The derivative of d'Dd by λ is minus a positive definite form. Dual numbers take it."""
    at_b, D = sums(Y, design(1)), unknowns("D", 2)
    charged = damped(at_b, [LAMBDA * scale for scale in D])
    d = gauss_newton_step(charged)
    Dd = [scale * change for scale, change in zip(D, d)]

    [[p, q], [_, r]] = damped(at_b, [Dual(LAMBDA, {"λ": 1}) * scale for scale in D]).XtX
    g, h = at_b.Xty
    by_cramers_rule = [(r * g - q * h) / (p * r - q * q), (p * h - q * g) / (p * r - q * q)]
    assert [change.value for change in by_cramers_rule] == list(d)
    slopes = [change.slopes["λ"] for change in by_cramers_rule]
    assert slopes == [-entry for entry in solve(charged.XtX, Dd)]


@counterexample
def test_a_whole_step_may_raise_the_sum_of_squares_and_a_damped_one_lowers_it():
    def at(b):
        return linearised(lambda b, x: b["b"] * b["b"] * x, {"b": b}, [1, 2], [4, 8])[0]

    guess = Fraction(1, 2)
    [whole] = gauss_newton_step(at(guess))
    [short] = gauss_newton_step(damped(at(guess), at(guess).XtX.diagonal))
    assert short == whole / 2
    assert at(guess + short).yty < at(guess).yty < at(guess + whole).yty


@counterexample
def test_orthogonal_residuals_do_not_make_a_minimum():
    """b²x is fitted worst, among its neighbours, at b = 0."""
    at_zero, curvature = linearised(lambda b, x: b["b"] * b["b"] * x, {"b": 0}, [1, 2], [4, 8])
    assert list(at_zero.Xty) == [0]
    assert quadratic_form(hessian(at_zero, curvature), [1]) < 0


@example
@pytest.mark.parametrize(
    ("gain", "factor"),
    [(0, 2), (Fraction(1, 4), Fraction(9, 8)), (Fraction(1, 2), 1), (3, Fraction(1, 5))],
)
def test_the_damping_falls_as_the_promise_is_better_kept(gain, factor):
    assert next_damping(7, fall=gain * 6, promised=6) == 7 * factor


@example
@rounded
def test_at_the_estimates_of_a_fit_the_residuals_are_orthogonal_to_the_derivatives():
    data = {"x": [1, 2, 3, 5, 8, 13], "y": [3, 4, 6, 6, 8, 8]}
    fit = pyreg.nls("y ~ a*x / (c + x)", data, {"a": 1, "c": 1})
    b = {name: Fraction(value) for name, value in fit.coef.items()}
    at_b, _ = linearised(lambda b, x: b["a"] * x / (b["c"] + x), b, data["x"], data["y"])
    assert promised_fall(at_b, gauss_newton_step(at_b)) < Fraction(1, 10**26) * at_b.yty


def saturation(b):
    return [b["a"] * x / (b["c"] + x) for x in (1, 2, 3, 5, 8, 13)]


@example
@rounded
@pytest.mark.parametrize("damping", [0, 1])
@pytest.mark.parametrize("start", [{"a": 5, "c": 1}, {"a": 20, "c": 30}, {"a": 0, "c": 4}])
def test_every_step_goes_downhill_and_the_last_is_near_the_fit(start, damping):
    data = {"x": [1, 2, 3, 5, 8, 13], "y": [3, 4, 6, 6, 8, 8]}
    path = [gauss_newton(saturation, start, data["y"], damping, steps) for steps in range(25)]
    heights = [guess.ss for guess in path]
    assert heights == sorted(heights, reverse=True)
    fit = pyreg.nls("y ~ a*x / (c + x)", data, {"a": 1, "c": 1})
    assert {j: float(b) for j, b in path[-1].b.items()} == pytest.approx(dict(fit.coef), rel=1e-4)


@counterexample
def test_the_minimum_that_it_finds_may_be_merely_local():
    """A step from the first start jumps a pole of the curve, into another valley."""
    y = [3, 4, 6, 6, 8, 8]
    local, lowest = (gauss_newton(saturation, {"a": a, "c": 1}, y) for a in (1, 5))
    assert local.is_near_minimum
    assert local.ss > 10 * lowest.ss


@example
@rounded
def test_on_a_line_a_damping_of_one_goes_half_way_and_then_falls_to_a_fifth():
    def slope_after(steps, **options):
        guess = gauss_newton(lambda b: [b["b"], b["b"] * 2], {"b": 0}, [6, 12], 1, steps, **options)
        return float(guess.b["b"])

    assert [slope_after(1), slope_after(2)] == pytest.approx([3, 3 + 3 / 1.2])
    assert slope_after(1, undamped=["b"]) == pytest.approx(6)


@example
@rounded
def test_the_damping_answers_to_failures_and_to_promises_half_kept():
    """Solving b² = 4, a step with the damping λ is (4 − b²) / 2b(1 + λ)."""

    def after(steps, start):
        return float(gauss_newton(lambda b: [b["b"] * b["b"]], {"b": start}, [4], 1, steps).b["b"])

    def stepped(b, damping):
        return b + (4 - b * b) / (2 * b * (1 + damping))

    assert after(1, start=0.25) == pytest.approx(stepped(0.25, damping=1 * 2 * 4))  # two failures
    b = stepped(0.42, damping=1)
    before = (4 - 0.42**2) ** 2
    damping = next_damping(1, fall=before - (4 - b * b) ** 2, promised=before * 3 / 4)
    assert after(2, start=0.42) == pytest.approx(stepped(b, damping))
