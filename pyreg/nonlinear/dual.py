"""How can a program differentiate a formula without algebra, and without approximating?

Let ε be so small that ε² = 0. Then (u + u′ε)(v + v′ε) = uv + (u′v + uv′)ε: multiplying two such
dual numbers carries out the product rule. Every other operation has a rule of the same kind, so
evaluating a formula at b + ε gives its value and, beside ε, its derivative. With one ε for each
parameter it gives the gradient, and if the two parts are themselves dual, second derivatives too.

    >>> b, x = Dual(Array([3.0]), {"b": ONES}), Array([1.0, 2.0])
    >>> f = b * b * x
    >>> f.value.rows, f.slopes["b"].rows
    ([9.0, 18.0], [6.0, 12.0])
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable
from decimal import Decimal
from functools import cached_property
from typing import Any

from ..exact import Number
from ..formula.expression import COMPARISONS


class Quantity:
    """Something to do arithmetic on: a column of numbers, or a dual number."""

    @cached_property
    def log(self) -> Any:
        """The slope of xᵇ needs the same log x at every step."""
        return apply("log", self)

    def __add__(self, other: Quantity) -> Any:
        return apply("+", self, other)

    def __sub__(self, other: Quantity) -> Any:
        return apply("-", self, other)

    def __neg__(self) -> Any:
        return apply("neg", self)

    def __mul__(self, other: Quantity) -> Any:
        return other if self is ONES else self if other is ONES else apply("*", self, other)

    def __truediv__(self, other: Quantity) -> Any:
        return apply("/", self, other)


class Array(Quantity):
    """A number for each row, or a single one that stands for all rows."""

    def __init__(self, rows: list[Number]) -> None:
        self.rows = rows

    def spread(self, length: int) -> list[Number]:
        return self.rows * length if len(self.rows) == 1 else self.rows


class Dual(Quantity):
    """value + Σ slopes[j] εⱼ. A slope that is left out is zero."""

    def __init__(self, value: Any, slopes: dict[Hashable, Any]) -> None:
        self.value, self.slopes = value, slopes


ZEROS, ONES = Array([0.0]), Array([1.0])

# For each operation f(u) or f(u, v), its derivative in each argument.
_PARTIALS: dict[str, tuple[Callable[..., Any], ...]] = {
    "+": (lambda f, u, v: ONES, lambda f, u, v: ONES),
    "-": (lambda f, u, v: ONES, lambda f, u, v: -ONES),
    "*": (lambda f, u, v: v, lambda f, u, v: u),
    "/": (lambda f, u, v: ONES / v, lambda f, u, v: -f / v),
    "^": (lambda f, u, v: v * apply("^", u, v - ONES), lambda f, u, v: f * u.log),
    "neg": (lambda f, u: -ONES,),
    "exp": (lambda f, u: f,),
    "log": (lambda f, u: ONES / u,),
    "log10": (lambda f, u: Array([1 / math.log(10)]) / u,),
    "sqrt": (lambda f, u: ONES / (f + f),),
    "abs": (lambda f, u: apply(">=", u, ZEROS) - apply("<", u, ZEROS),),
    "sin": (lambda f, u: apply("cos", u),),
    "cos": (lambda f, u: -apply("sin", u),),
    "atan": (lambda f, u: ONES / (ONES + u * u),),
    **dict.fromkeys(COMPARISONS, (lambda f, u, v: ZEROS * f,) * 2),
}
OPERATIONS = frozenset(_PARTIALS)


def apply(op: str, *args: Quantity) -> Any:
    """The chain rule: f(u + u′ε, v + v′ε) = f(u, v) + (∂f/∂u × u′ + ∂f/∂v × v′)ε."""
    values = [arg.value if isinstance(arg, Dual) else arg for arg in args]
    if Dual not in map(type, args):
        return _row_by_row(op, values)
    f = apply(op, *values)
    slopes: dict[Hashable, Any] = {}
    for arg, derivative in zip(args, _PARTIALS[op]):
        if isinstance(arg, Dual):
            outer = derivative(f, *values)
            for j, inner in arg.slopes.items():
                slopes[j] = slopes[j] + outer * inner if j in slopes else outer * inner
    return Dual(f, slopes)


# The rest is plain arithmetic on columns of floats or of Decimals.

_ON_FLOATS: dict[str, Callable[..., Number]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv},
    **{"^": math.pow, "neg": operator.neg, "abs": abs, "==": operator.eq, "!=": operator.ne},
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{name: getattr(math, name) for name in ("exp", "log", "log10", "sqrt", "sin", "cos", "atan")},
}
_ON_DECIMALS = _ON_FLOATS | {"^": operator.pow, "log": Decimal.ln}
_ON_DECIMALS |= {name: getattr(Decimal, name) for name in ("exp", "log10", "sqrt")}


def _row_by_row(op: str, columns: list[Any]) -> Array:
    length = max(len(column.rows) for column in columns)
    args = [column.spread(length) for column in columns]
    kind = Decimal if isinstance(args[0][0], Decimal) else float
    try:
        rows = list(map((_ON_DECIMALS if kind is Decimal else _ON_FLOATS)[op], *args))
        if op == "*" and math.isnan(sum(rows)):
            raise ArithmeticError
    except (ArithmeticError, ValueError):
        rows = [kind(_limit(op, *map(float, row))) for row in zip(*args)]
    return Array(rows if type(rows[0]) is kind else list(map(kind, rows)))


def _limit(op: str, u: float, *v: float) -> float:
    """Infinity or nan where Python would raise, and zero times anything is zero.

    So 1/(1 + e¹⁰⁰⁰) is 0, and at x = 0 the slope of xᵇ, which is xᵇ log x, is 0 too.
    """
    if op == "*" and not (u and v[0]):
        return 0.0
    try:
        return float(_ON_FLOATS[op](u, *v))
    except ZeroDivisionError:
        return u * math.inf if u else math.nan
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan if u else math.inf if op == "^" else -math.inf
