"""`pyreg.estimate`: any function of a fit's coefficients, with its standard error."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

from ..errors import FormulaError, PyregError, quote, require_level, shorten
from ..exact import Number
from ..formula.design import variable
from ..formula.expression import MATH_FUNCTIONS, Node, Parser, node
from ..guard_digits import working_digits
from ..methods.derivatives import apply, value_and_gradient
from ..numeric.arrays import Array
from ..numeric.solver import to_decimal
from ..output.document import Block, Heading, Paragraph, Printable
from .estimates import ByTerm, Inference, UnknownTerm, find_term
from .fit import Fit, require_fit
from .hypotheses import parse_restrictions, with_levels_quoted
from .printout import estimates_table
from .unit_root import require_no_unit_root


class Estimated(Printable):
    """One quantity that is computed from the coefficients. Its `t` and `p` test it against zero.

    It is made from the quantity's value and its derivative in each coefficient.
    """

    def __init__(
        self,
        name: str,
        inference: Inference,
        value: Number,
        gradient: Sequence[Number],
        level: float = 0.95,
    ) -> None:
        self.name, self.level = name, level
        self.covariance, self.df = inference.covariance, inference.df
        self.figures = inference.delta_method(value, gradient, level)
        self.estimate, self.se, self.t, self.p, self.interval = self.figures

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, **self.figures._asdict(), "level": self.level}

    def blocks(self) -> list[Block]:
        return Estimates("A function of the coefficients", [self]).blocks()


class Estimates(Printable, ByTerm[Estimated]):
    """Several such quantities of one fit, by name, which print as one table."""

    def __init__(self, title: str, rows: Sequence[Estimated], notes: Sequence[str] = ()) -> None:
        self.title, self.notes = title, notes
        super().__init__([row.name for row in rows], rows)

    def to_dict(self) -> dict[str, Any]:
        return {name: row.to_dict() for name, row in self.items()}

    def blocks(self) -> list[Block]:
        first = next(iter(self.values()))
        figures = {name: row.figures for name, row in self.items()}
        method = f"Standard errors: {first.covariance.description}, by the delta method."
        if not any(row.se for row in self.values()):
            method = "The fit leaves no error for a standard error to measure."
        table = estimates_table(figures, first.df, first.level)
        return [Heading(self.title), table, *map(Paragraph, [method, *self.notes])]


def estimate(fit: Fit, function: str, level: float = 0.95) -> Estimated:
    """A function of the coefficients, with its standard error, interval and p-value.

    Each name stands for its coefficient, and a name with signs in it may go in backticks. The
    standard error comes from the fit's own covariance, by the delta method.

    >>> import pyreg
    >>> fit = pyreg.ols("y ~ x + x^2", {"x": [0, 1, 2, 3, 4], "y": [0, 4, 5, 4, 0]})
    >>> estimate(fit, "-x / (2 * `x^2`)").estimate  # where the parabola turns
    2.0
    """
    inference = require_fit(fit, "estimate").inference
    require_level(level)
    value, gradient = at_the_estimates(parse_function(function, inference.names), inference)
    if fit.lagged_response:  # its p tests that the function is zero, which may be a unit root
        with suppress(FormulaError):  # one that is not linear is no such hypothesis
            R, r = parse_restrictions(function, fit)
            require_no_unit_root(fit, R, r)
    result = Estimated(" ".join(function.split()), inference, value, gradient, level)
    if not result.se and not inference.is_exact:
        raise PyregError(
            f"The delta method gives {quote(function)} no variance: it is flat at the estimates, "
            "or the covariance is singular. Estimate another function, or use another covariance."
        )
    return result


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
    term = None
    with suppress(UnknownTerm):
        term = find_term(part.typed, names)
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


def at_the_estimates(function: Node, inference: Inference) -> tuple[Fraction, list[Fraction]]:
    """The function's value, and its derivative in each coefficient."""
    with working_digits(inference.digits):
        numbers = [part for part in function.walk() if part.op == "number"]
        constants = {part.key: Array([to_decimal(part.value)]) for part in numbers}

        def g(b: Mapping[str, Number]) -> Number:
            return evaluate(function, constants | {variable(j).key: b[j] for j in b})

        b = {j: Array([to_decimal(value)]) for j, value in zip(inference.names, inference.b)}
        value, gradient = value_and_gradient(g, b)
        slopes, what = [gradient.get(j, 0) for j in b], f"the derivative of {function.typed}"
        return _fraction(value, function.typed), [_fraction(slope, what) for slope in slopes]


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


def evaluate(
    part: Node,
    known: Mapping[str, Number],
    then: Callable[[Node, Number], Number] | None = None,
) -> Number:
    """`known` has the innermost parts' values by their keys. `then` may alter each result."""
    part = part.bare()
    if part.key in known:
        value = known[part.key]
    else:
        args = [evaluate(arg, known, then) for arg in part.args]
        value = reduce(add, args) if part.op == "+" else apply(part.op, *args)
    return then(part, value) if then else value
