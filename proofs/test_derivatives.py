"""Dual numbers give derivatives, and the delta method extends the t test to any smooth function.

**Statement.** Let ε² = 0, and let the estimates b have the covariance V.

1. If g is built from +, −, ×, ÷ and whole powers, then g(b + ε) = g(b) + g′(b)ε. With two layers
   of ε it gives the second derivatives, whose order does not matter.
2. For a linear function g(b) = c + a'b, the delta method's variance a'Va is the exact one, and so
   its t and p are those of the t test of c + a'β = 0.
3. For a ratio it gives (V₁₁ − 2gV₁₂ + g²V₂₂)/b₂², where g = b₁/b₂.

**Derivation.** The derivative is defined by g(b + h) = g(b) + g′(b)h + r(h)h², with r bounded near
zero. For a rational g, r is rational too, so the equation is an identity and holds for h = ε, where
the last term vanishes. Each rule of the chapter is this for one operation, and the chain rule
carries it to whatever is built from them. That is 1. The checks take g′ from the definition: they
form (g(b + h) − g(b))/h, cancel the h, and put h = 0.

The gradient of c + a'b is a wherever b is, so nothing is approximated, which is 2. That of b₁/b₂
is (1, −g)/b₂, and multiplying out a'Va gives 3.

**It is an approximation** for any other g. If b varies about 0 then b² varies too, but it is flat
at 0, where the delta method gives it no variance.
"""

from fractions import Fraction
from itertools import product

import pytest

import pyreg
from pyreg.inference import coefficient_covariance
from pyreg.least_squares import coefficients
from pyreg.matrix import Matrix, dot
from pyreg.methods.derivatives import (
    Dual,
    apply,
    delta_variance,
    second_derivatives,
    value_and_gradient,
)

from .expectations import MULTIPLE, Law
from .kinds import (
    close_to,
    counterexample,
    example,
    expectation,
    for_1_2_and_3_regressors,
    rounded,
    symbolic,
)
from .polynomial import Polynomial
from .rational import Rational, symbol
from .symbols import Y, design, estimate, unknowns

U, V, H = symbol("u"), symbol("v"), symbol("h")
FUNCTIONS = {
    "sum": lambda b: b["u"] + b["v"] + 3,
    "difference": lambda b: b["u"] - b["v"],
    "product": lambda b: -b["u"] * b["v"],
    "quotient": lambda b: b["u"] / b["v"],
    "powers": lambda b: apply("^", b["u"], 3) * apply("^", b["v"], -2),
    "composition": lambda b: 1 / (1 + b["u"] * b["u"] / (b["v"] - b["u"])),
}


def by_definition(g, j):
    """The limit of the difference quotient: cancel h from each factor, then put h = 0."""
    b, h = {"u": U, "v": V}, Polynomial.named("h")
    [prime_of_h] = h.terms
    quotient = (g(b | {j: b[j] + H}) - g(b)) / H
    limit, power_of_h = Rational(quotient.scale, {}), 0
    for factor, power in quotient.powers.items():
        while smaller := factor.quotient(h):
            factor, power_of_h = smaller, power_of_h + power
        without_h = {term: c for term, c in factor.terms.items() if term % prime_of_h}
        limit *= Rational(1, {Polynomial(without_h): power})
    assert power_of_h == 0
    return limit


@symbolic
@pytest.mark.parametrize("name", FUNCTIONS)
def test_what_stands_beside_epsilon_is_the_derivative(name):
    g = FUNCTIONS[name]
    value, gradient = value_and_gradient(g, {"u": U, "v": V})
    assert value == g({"u": U, "v": V})
    assert gradient == {j: by_definition(g, j) for j in "uv"}


@symbolic
def test_two_layers_give_the_second_derivatives():
    second = second_derivatives(FUNCTIONS["quotient"], {"u": U, "v": V})
    assert second == {("u", "v"): -1 / V**2, ("v", "u"): -1 / V**2, ("v", "v"): 2 * U / V**3}


@example
@rounded
@pytest.mark.parametrize("op", ["exp", "log", "log10", "sqrt", "abs", "sin", "cos", "atan"])
@pytest.mark.parametrize("u", [0.3, 2.5])
def test_the_table_of_functions_agrees_with_difference_quotients(op, u):
    h = 1e-5
    quotient = (apply(op, u + h) - apply(op, u - h)) / (2 * h)
    assert apply(op, Dual(u, {"u": 1})).slopes["u"] == close_to(quotient, 1e-8)


@example
@rounded
def test_a_power_by_its_exponent_and_the_pieces_of_a_kink():
    assert apply("^", 2.0, Dual(3.0, {"v": 1})).slopes["v"] == close_to(8 * apply("log", 2))
    assert apply("abs", Dual(-2.0, {"u": 1})).slopes == {"u": -1}
    assert apply(">", Dual(2.0, {"u": 1}), Dual(1.0, {"v": 1})).slopes == {"u": 0, "v": 0}


@symbolic
@for_1_2_and_3_regressors
def test_for_a_linear_function_the_delta_method_is_exact(k):
    a, b, c = unknowns("a", k + 1), unknowns("b", k + 1), symbol("c")
    cov = Matrix([symbol(f"V{min(i, j)}{max(i, j)}") for j in range(k + 1)] for i in range(k + 1))
    value, gradient = value_and_gradient(lambda b: c + dot(a, list(b.values())), dict(enumerate(b)))
    assert value == c + dot(a, b)
    pairs = product(range(k + 1), repeat=2)
    assert delta_variance([*gradient.values()], cov) == sum(
        a[i] * a[j] * cov[i, j] for i, j in pairs
    )


@expectation
def test_for_a_linear_function_it_is_the_variance_over_all_samples():
    def g(b):
        return 5 + 2 * b[1] - b[2] * Fraction(1, 3)

    b = MULTIPLE.responses().map(lambda y: coefficients(MULTIPLE.X, y))
    value, gradient = value_and_gradient(g, dict(enumerate(MULTIPLE.beta)))
    a = [gradient.get(j, 0) for j in range(len(MULTIPLE.beta))]
    assert (value, delta_variance(a, b.covariances)) == (g(MULTIPLE.beta), b.map(g).variance)


@example
@pytest.mark.parametrize(
    "options", [{}, {"cov": "HC1"}, {"cov": "HAC", "consecutive": True}, {"cluster": "firm"}]
)
@rounded
def test_for_a_linear_function_estimate_is_the_t_test(options):
    fit = pyreg.ols("invest ~ value + capital", "example:grunfeld", **options)
    result = pyreg.estimate(fit, "2 * value - capital / 3 - 0.1")
    test = fit.test("2 * value - capital / 3 = 0.1")
    assert (result.t, result.p, result.df) == (test.statistic, test.p, test.df)


@symbolic
def test_the_variance_of_a_ratio():
    fit = estimate(Y, design(1))
    cov = coefficient_covariance(fit._replace(residual_ss=symbol("e'e")))
    g, gradient = value_and_gradient(FUNCTIONS["quotient"], {"u": U, "v": V})
    expected = (cov[0, 0] - 2 * g * cov[0, 1] + g * g * cov[1, 1]) / V**2
    assert delta_variance([gradient["u"], gradient["v"]], cov) == expected


@counterexample
@expectation
def test_where_the_function_bends_the_variance_is_not_exact():
    """b is −1, 0 or 1 with equal chances, so b² varies. At the mean of b, b² is flat."""
    law = Law((value, Fraction(1, 3)) for value in (-1, 0, 1))
    true_variance = law.map(lambda b: b * b).variance
    _, gradient = value_and_gradient(lambda b: b["b"] * b["b"], {"b": 0})
    assert delta_variance([gradient["b"]], Matrix([[law.variance]])) == 0 < true_variance
