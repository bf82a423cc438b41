"""How precise is a function of the estimates, such as the turning point −b₁/2b₂ of a parabola?

In a large sample b is close to β, and over so short a distance any smooth function g is as good
as straight. If a holds its derivatives, g(b) − g(β) ≈ a'(b − β). That is a combination of the
coefficients, whose variance we know:

    Var g(b) ≈ a'Va.

This is the delta method. All it needs is the derivatives, and a program can find those without
algebra and without approximating. Let ε be so small that ε² = 0, and call u + u′ε a dual number.
Then

    (u + u′ε)(v + v′ε) = uv + (u′v + uv′)ε,

so multiplying two of them carries out the product rule. Every other operation has a rule of the
same kind. Evaluating a formula at b + ε therefore gives its value and, beside ε, its derivative.
With an ε for each coefficient, one evaluation gives all the derivatives.

Theory: proofs/test_derivatives.py.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

from ..exact import Number
from ..inference import covariance_of_combinations
from ..matrix import Matrix, Vector
from ..numeric.arrays import calculate

Function: TypeAlias = Callable[[Mapping[str, Number]], Number]  # of coefficients, given by name


class Dual:
    """value + Σ slopes[j] εⱼ. A slope that is left out is zero.

    The parts may be single numbers, or Arrays with a number for each row of the data.

    >>> b = Dual(3, {"b": 1})
    >>> square = b * b
    >>> square.value, square.slopes
    (9, {'b': 6})
    """

    def __init__(self, value: Number, slopes: dict[str, Number]) -> None:
        self.value, self.slopes = value, slopes

    def __add__(self, other: Number) -> Number:
        return apply("+", self, other)

    def __sub__(self, other: Number) -> Number:
        return apply("-", self, other)

    def __mul__(self, other: Number) -> Number:
        return apply("*", self, other)

    def __truediv__(self, other: Number) -> Number:
        return apply("/", self, other)

    def __rtruediv__(self, other: Number) -> Number:
        return apply("/", other, self)

    def __neg__(self) -> Number:
        return apply("neg", self)

    __radd__, __rmul__ = __add__, __mul__


# The table from calculus. For each operation f(u) or f(u, v): ∂f/∂u, and then ∂f/∂v.
DERIVATIVES: dict[str, list[Callable[..., Number]]] = {
    "+": [lambda f, u, v: 1, lambda f, u, v: 1],
    "-": [lambda f, u, v: 1, lambda f, u, v: -1],
    "*": [lambda f, u, v: v, lambda f, u, v: u],
    "/": [lambda f, u, v: 1 / v, lambda f, u, v: -f / v],
    "^": [lambda f, u, v: v * apply("^", u, v - 1), lambda f, u, v: f * apply("log", u)],
    "neg": [lambda f, u: -1],
    "exp": [lambda f, u: f],
    "log": [lambda f, u: 1 / u],
    "log10": [lambda f, u: 1 / (u * math.log(10))],
    "sqrt": [lambda f, u: 1 / (2 * f)],
    "abs": [lambda f, u: apply(">=", u, 0) - apply("<", u, 0)],
    "sin": [lambda f, u: apply("cos", u)],
    "cos": [lambda f, u: -apply("sin", u)],
    "atan": [lambda f, u: 1 / (1 + u * u)],
}
# A comparison is 1 or 0, and so is flat everywhere but at its step.
for comparison in ("==", "!=", "<", "<=", ">", ">="):
    DERIVATIVES[comparison] = [lambda f, u, v: 0 * f, lambda f, u, v: 0 * f]


def apply(op: str, *args: Number) -> Number:
    """The chain rule: f(u + u′ε, v + v′ε) = f(u, v) + (∂f/∂u × u′ + ∂f/∂v × v′)ε.

    >>> root = apply("sqrt", Dual(4, {"b": 1}))
    >>> root.value, root.slopes
    (2.0, {'b': 0.25})
    """
    if Dual not in map(type, args):
        return calculate(op, *args)
    values = [arg.value if isinstance(arg, Dual) else arg for arg in args]
    f = apply(op, *values)
    slopes: dict[str, Number] = {}
    for arg, derivative in zip(args, DERIVATIVES[op]):
        if isinstance(arg, Dual):
            outer = derivative(f, *values)
            for j, inner in arg.slopes.items():
                slopes[j] = slopes[j] + outer * inner if j in slopes else outer * inner
    return Dual(f, slopes)


def value_and_gradient(g: Function, b: Mapping[str, Number]) -> tuple[Number, dict[str, Number]]:
    """g(b), and its derivative in each coefficient that it uses: the parts of g(b + ε).

    >>> value_and_gradient(lambda b: b["x"] * b["x"] * b["y"], {"x": 3, "y": 5})
    (45, {'x': 30, 'y': 9})
    """
    result = g({j: Dual(value, {j: 1}) for j, value in b.items()})
    return (result.value, result.slopes) if isinstance(result, Dual) else (result, {})


def second_derivatives(g: Function, b: Mapping[str, Number]) -> dict[tuple[str, str], Number]:
    """∂²g/∂bⱼ∂bₖ. Take the gradient at b + ε, and each derivative comes with slopes of its own.

    A pair is left out if the form of g makes its derivative zero for every b.

    >>> second = second_derivatives(lambda b: b["x"] * b["x"] * b["y"], {"x": 3, "y": 5})
    >>> second["x", "x"], second["x", "y"], ("y", "y") in second
    (10, 6, False)
    """
    _, gradient = value_and_gradient(g, {k: Dual(value, {k: 1}) for k, value in b.items()})
    return {
        (j, k): second
        for j, first in gradient.items()
        if isinstance(first, Dual)
        for k, second in first.slopes.items()
    }


def delta_variance(gradient: Vector, V: Matrix) -> Number:
    """a'Va: the variance of g(b) in a large sample, if a is its gradient and V is that of b.

    If g is linear, no approximation is made. If g bends much within a few standard errors of b,
    as a ratio does whose denominator might be zero, the result is not to be trusted.

    >>> _, a = value_and_gradient(lambda b: b["x"] * b["y"], {"x": 3, "y": 5})
    >>> delta_variance([a["x"], a["y"]], V=Matrix([[1, 0], [0, 2]]))  # 5² × 1 + 3² × 2
    43
    """
    return covariance_of_combinations(V, Matrix([gradient]))[0, 0]
