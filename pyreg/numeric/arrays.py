"""Columns of floats or of Decimals, for formulas whose values cannot be exact, such as a·eᵇˣ.

A search for the best parameters tries wild ones on the way. So nothing here raises an error: what
is undefined comes out as nan and what is too large as infinite, and the caller looks for those.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property
from typing import Any

from ..exact import Number

_ON_FLOATS: dict[str, Callable[..., Number]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,  # Python's ** would give a negative number a complex root
    "neg": operator.neg,
    "abs": abs,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    **{name: getattr(math, name) for name in ("exp", "log", "log10", "sqrt", "sin", "cos", "atan")},
}
_ON_ANY_NUMBERS = _ON_FLOATS | {"^": operator.pow}
# Decimals have no sin, cos or atan of their own, so those keep only a float's digits.
_ON_DECIMALS = _ON_ANY_NUMBERS | {
    "exp": Decimal.exp,
    "log": Decimal.ln,
    "log10": Decimal.log10,
    "sqrt": Decimal.sqrt,
}


class Array:
    """A number for each row, or a single one that stands for all rows.

    >>> (1 / Array([0.0, 2.0]) + Array([1.0])).rows
    [inf, 1.5]
    """

    def __init__(self, rows: list[Number]) -> None:
        self.rows = rows

    def spread(self, length: int) -> list[Number]:
        return self.rows * length if len(self.rows) == 1 else self.rows

    @cached_property
    def logs(self) -> Array:
        """Kept, because the slope of xᵇ needs the same log x at every step of a search."""
        return _row_by_row("log", self)

    def __add__(self, other: Any) -> Any:
        return _operator("+", self, other)

    def __sub__(self, other: Any) -> Any:
        return _operator("-", self, other)

    def __mul__(self, other: Any) -> Any:
        return self if other == 1 else _operator("*", self, other)

    def __truediv__(self, other: Any) -> Any:
        return _operator("/", self, other)

    def __rtruediv__(self, other: Any) -> Any:
        return _operator("/", other, self)

    def __neg__(self) -> Array:
        return _row_by_row("neg", self)

    __radd__, __rmul__ = __add__, __mul__


def calculate(op: str, *args: Array | Number) -> Any:
    """An operation, named as in a formula, on Arrays or on single numbers.

    >>> calculate("^", 2, 3), calculate("^", Array([1.0, 2.0]), 3).rows
    (8, [1.0, 8.0])
    """
    if Array not in map(type, args):
        return _ON_ANY_NUMBERS[op](*args)
    return args[0].logs if op == "log" else _row_by_row(op, *args)


def _operator(op: str, left: Any, right: Any) -> Any:
    """An operand of another type, such as a dual number, is left to do the operation itself."""
    if isinstance(left, Array | int | float) and isinstance(right, Array | int | float):
        return _row_by_row(op, left, right)
    return NotImplemented


def _row_by_row(op: str, *args: Any) -> Array:
    arrays = [arg for arg in args if isinstance(arg, Array)]
    length, kind = max(len(array.rows) for array in arrays), type(arrays[0].rows[0])
    columns = [
        arg.spread(length) if isinstance(arg, Array) else [kind(arg)] * length for arg in args
    ]
    operation = _ON_DECIMALS[op] if kind is Decimal else _ON_FLOATS[op]
    try:
        rows = list(map(operation, *columns))
        needs_limits = op == "*" and math.isnan(sum(rows))
    except (ArithmeticError, ValueError):
        needs_limits = True
    if needs_limits:
        rows = [_limit(op, *map(float, row)) for row in zip(*columns)]
    # A comparison has given True and False, and a limit a float.
    return Array(rows if type(rows[0]) is kind else list(map(kind, rows)))


def _limit(op: str, u: float, *v: float) -> float:
    """Infinity or nan where Python would raise, and zero times anything is zero.

    So 1/(1 + e¹⁰⁰⁰) is 0, and at x = 0 the slope of xᵇ, which is xᵇ log x, is 0 too.
    """
    if op == "*" and 0 in (u, *v):
        return 0.0
    try:
        return float(_ON_FLOATS[op](u, *v))
    except ZeroDivisionError:
        return u * math.inf if u else math.nan
    except OverflowError:
        return math.inf
    except ValueError:
        if u != 0:
            return math.nan
        return math.inf if op == "^" else -math.inf  # a negative power of zero, or its log
