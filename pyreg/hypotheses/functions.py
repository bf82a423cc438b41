"""Read a function of the coefficients, such as "a / (1 - b)", and differentiate it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from ..errors import FormulaError, PyregError, quote, shorten
from ..exact import Number
from ..formula.design import variable
from ..formula.expression import MATH_FUNCTIONS, Node, Parser, node
from ..guard_digits import working_digits
from ..methods.derivatives import value_and_gradient
from ..numeric.arrays import Array
from ..numeric.pivots import to_decimal
from ..regression.by_term import UnknownTerm, find_term
from ..regression.inference import Inference
from .arithmetic import evaluate
from .restrictions import with_levels_quoted

_ARITHMETIC = ("+", "neg", "*", "/", "^", *MATH_FUNCTIONS)
_LARGEST_EXPONENT = 1000  # of ten; far past any float, and still quick as a Fraction


def parse_function(text: str, names: Sequence[str]) -> Node:
    """The expression, in which every coefficient has become one name however it was spelt."""
    if not isinstance(text, str):
        raise FormulaError('A function of the coefficients is text, such as "a / (1 - b)".')
    parser = Parser(with_levels_quoted(text, names))
    typed = parser.expression(loosest=2)  # up to, but not including, a comparison
    if parser.accept("=") or parser.accept("=="):
        raise FormulaError(
            f"{quote(text)} is an equation. Estimate the difference of its sides: "
            "the p-value then tests whether they are equal."
        )
    parser.expect("", "an operator such as +")
    function = _with_coefficients(typed, names)
    if all(part.op != "name" for part in function.walk()):
        raise FormulaError(f"{quote(text)} uses no coefficient. Name one as the table prints it.")
    return function


def _with_coefficients(part: Node, names: Sequence[str]) -> Node:
    """log(x) may name a coefficient, or ask for the log of x's. If it could be either, refuse."""
    if part.op == "()":
        return _with_coefficients(part.args[0], names)
    if part.op == "number":
        return part
    term = _term_spelt(part, names)
    if term is None and part.typed == "pi":
        return node("number", "pi", value=Fraction(math.pi))
    if part.op not in _ARITHMETIC:
        return variable(find_term(part.typed, names))
    try:
        args = [_with_coefficients(arg, names) for arg in part.args]
    except UnknownTerm:
        if term is None:
            raise
        return variable(term)
    if term is not None:
        raise FormulaError(
            f"{quote(part.typed)} could be the coefficient of that name, or arithmetic on other "
            f"coefficients. For the first, put it in backticks: `{shorten(term)}`. For the second, "
            "put the other coefficient in brackets of its own, as in (x)^2 or log((x))."
        )
    return node(part.op, part.typed, *args)


def _term_spelt(part: Node, names: Sequence[str]) -> str | None:
    try:
        return find_term(part.typed, names)
    except UnknownTerm:
        return None


def at_the_estimates(function: Node, inference: Inference) -> tuple[Fraction, list[Fraction]]:
    """The function's value, and its derivative in each coefficient."""
    with working_digits(inference.digits):
        numbers = [part for part in function.walk() if part.op == "number"]
        constants = {part.key: Array([to_decimal(part.value)]) for part in numbers}

        def g(b: Mapping[str, Number]) -> Number:
            return evaluate(function, constants | {variable(j).key: b[j] for j in b})

        b = {j: Array([to_decimal(value)]) for j, value in zip(inference.names, inference.b)}
        value, gradient = value_and_gradient(g, b)
        slopes = [gradient.get(j, 0) for j in inference.names]
        return _fraction(value, function.typed), [
            _fraction(slope, f"the derivative of {function.typed}") for slope in slopes
        ]


def _fraction(result: Array | int, what: str) -> Fraction:
    value = Decimal(result.rows[0] if isinstance(result, Array) else result)
    if not value:
        return Fraction(0)
    if not value.is_finite() or abs(value.adjusted()) > _LARGEST_EXPONENT:
        raise PyregError(
            f"At the estimates, {shorten(what)} is undefined or beyond the range of a float. Look "
            "for a division by zero, a log or a root of a negative number, or a huge power."
        )
    return Fraction(value)
