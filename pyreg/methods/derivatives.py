"""How precise is a function of the estimates, such as the turning point −b₁/(2b₂) of a parabola?

In a large sample b is close to β, and over so short a distance any smooth function g is as good
as straight. If a, the gradient, holds its derivatives, then g(b) − g(β) ≈ a'(b − β). That is a
combination of the coefficients. If V is their covariance matrix, we know its variance:

    Var g(b) ≈ a'Va.

This is the delta method. All it needs is the derivatives, and a program can find those without
algebra and without approximating. Let ε be so small that ε² = 0, and call v + v′ε a dual number.
Then

    (v + v′ε)(z + z′ε) = vz + (v′z + vz′)ε,

so multiplying two of them carries out the product rule. Every other operation has a rule of the
same kind. Evaluating a formula at b + ε therefore gives its value and, beside ε, its derivative.
With an ε for each coefficient, one evaluation gives all the derivatives.

Theory: proofs/test_derivatives.py.

The parabola 4x − x² turns at x = 2. If its two coefficients have variances of 1/4 and 1/16, and no
covariance, the turning point has a variance of 5/16.

>>> def turning_point(b):
...     return -b["x"] / (2 * b["x²"])
>>> value, a = value_and_gradient(turning_point, {"x": 4, "x²": -1})
>>> value, a
(2.0, {'x': 0.5, 'x²': 2.0})
>>> delta_variance([a["x"], a["x²"]], V=Matrix([[1 / 4, 0], [0, 1 / 16]]))
0.3125
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

from ..exact import Number
from ..matrix import Matrix, Vector, quadratic_form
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

    def __rsub__(self, other: Number) -> Number:
        return apply("-", other, self)

    def __mul__(self, other: Number) -> Number:
        return apply("*", self, other)

    def __truediv__(self, other: Number) -> Number:
        return apply("/", self, other)

    def __rtruediv__(self, other: Number) -> Number:
        return apply("/", other, self)

    def __neg__(self) -> Number:
        return apply("neg", self)

    __radd__, __rmul__ = __add__, __mul__


# The table from calculus. For each operation f(v) or f(v, z): ∂f/∂v, and then ∂f/∂z.
DERIVATIVES: dict[str, list[Callable[..., Number]]] = {
    "+": [lambda f, v, z: 1, lambda f, v, z: 1],
    "-": [lambda f, v, z: 1, lambda f, v, z: -1],
    "*": [lambda f, v, z: z, lambda f, v, z: v],
    "/": [lambda f, v, z: 1 / z, lambda f, v, z: -f / z],
    "^": [lambda f, v, z: z * apply("^", v, z - 1), lambda f, v, z: f * apply("log", v)],
    "neg": [lambda f, v: -1],
    "exp": [lambda f, v: f],
    "log": [lambda f, v: 1 / v],
    "log10": [lambda f, v: 1 / (v * math.log(10))],
    "sqrt": [lambda f, v: 1 / (2 * f)],
    "abs": [lambda f, v: apply(">=", v, 0) - apply("<", v, 0)],
    "sin": [lambda f, v: apply("cos", v)],
    "cos": [lambda f, v: -apply("sin", v)],
    "atan": [lambda f, v: 1 / (1 + v * v)],
}
# A comparison is 1 or 0, and so is flat everywhere but at its step.
for comparison in ("==", "!=", "<", "<=", ">", ">="):
    DERIVATIVES[comparison] = [lambda f, v, z: 0 * f, lambda f, v, z: 0 * f]


def apply(op: str, *args: Number) -> Number:
    """The chain rule: f(v + v′ε, z + z′ε) = f(v, z) + (∂f/∂v × v′ + ∂f/∂z × z′)ε.

    >>> root = apply("sqrt", Dual(4, {"b": 1}))
    >>> root.value, root.slopes
    (2.0, {'b': 0.25})
    """
    if Dual not in map(type, args):
        return calculate(op, *args)  # plain arithmetic
    values = [arg.value if isinstance(arg, Dual) else arg for arg in args]
    f = apply(op, *values)
    slopes: dict[str, Number] = {}
    for arg, derivative in zip(args, DERIVATIVES[op]):
        if isinstance(arg, Dual):
            outer = derivative(f, *values)
            for j, inner in arg.slopes.items():
                term = outer * inner
                slopes[j] = slopes[j] + term if j in slopes else term
    return Dual(f, slopes)


def value_and_gradient(g: Function, b: Mapping[str, Number]) -> tuple[Number, dict[str, Number]]:
    """g(b), and its derivative in each coefficient that it uses: the parts of g(b + ε).

    >>> value_and_gradient(lambda b: b["x"] * b["x"] * b["y"], {"x": 3, "y": 5})
    (45, {'x': 30, 'y': 9})
    """
    result = g({j: Dual(value, {j: 1}) for j, value in b.items()})
    return (result.value, result.slopes) if isinstance(result, Dual) else (result, {})


def second_derivatives(g: Function, b: Mapping[str, Number]) -> dict[tuple[str, str], Number]:
    """∂²g/∂bⱼ∂bᵢ. Take the gradient at b + ε, and each derivative comes with slopes of its own.

    A pair is left out if the form of g makes its derivative zero for every b.

    >>> second = second_derivatives(lambda b: b["x"] * b["x"] * b["y"], {"x": 3, "y": 5})
    >>> second["x", "x"], second["x", "y"], ("y", "y") in second
    (10, 6, False)
    """
    _, gradient = value_and_gradient(g, {i: Dual(value, {i: 1}) for i, value in b.items()})
    return {
        (j, i): second
        for j, first in gradient.items()
        if isinstance(first, Dual)
        for i, second in first.slopes.items()
    }


def delta_variance(gradient: Vector, V: Matrix) -> Number:
    """a'Va: the variance of g(b) in a large sample, if a is its gradient and V is that of b.

    If g is linear, no approximation is made. If g bends much within a few standard errors of b,
    as a ratio does whose denominator might be zero, the result is not to be trusted.

    >>> _, a = value_and_gradient(lambda b: b["x"] * b["y"], {"x": 3, "y": 5})
    >>> delta_variance([a["x"], a["y"]], V=Matrix([[1, 0], [0, 2]]))  # 5² × 1 + 3² × 2
    43
    """
    return quadratic_form(V, gradient)
