"""The operations of a formula in which rounding matters: logs, roots, quotients and sums.

Each rounds a value at most once, and records how far that and the input's own error can have
moved it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from ..exact import logarithm, rounded
from ..numeric.column import Column
from ..numeric.tolerances import DOUBLE, EXACT, Rounding


class Undefined(Exception):
    """The operation has no value in this row."""

    def __init__(self, row: int, reason: str) -> None:
        self.row, self.reason = row, reason


def function_of(function: str, x: Column, name: str) -> Column:
    """One of the functions of one argument. `name` identifies the result's rounding."""
    if function == "abs":
        return abs(x)
    if function == "sqrt":
        return power(x, Column.constant(Fraction(1, 2), len(x)), name)
    if function in ("log", "log10"):
        _require(x, lambda value: value > 0, "a logarithm needs a value above zero")
        rounding = Rounding.of(name, DOUBLE, Fraction(_relative_error(x) + DOUBLE))
        return Column.from_floats(_logs(x, function), rounding)
    error = min(x.largest_error() + Fraction(DOUBLE) * x.largest(), Fraction(1))
    values = _mapped(getattr(math, function), x.floats())
    if function == "exp":
        return Column.from_floats(values, Rounding.of(name, DOUBLE + float(error)))
    return Column.from_floats(values, Rounding.of(name, DOUBLE, error))


def total(parts: Sequence[Column], name: str) -> Column:
    """The sum is exact, but where its parts cancel, their errors are a larger share of it."""
    result = reduce(add, parts)
    if all(part.rounding == EXACT for part in parts):
        return result
    relatives = [Fraction(part.rounding.relative) for part in parts]
    error = sum(
        part.rounding.absolute * len(part) + (relative and relative * abs(part).total())
        for part, relative in zip(parts, relatives)
    )
    size = abs(result).total()
    if size and error <= size * min(10**6 * max(relatives), Fraction(1, 1000)):
        result.rounding = Rounding.of(name, float(error / size))
    else:  # next to nothing is left, and a share of that would mislead beside other rows
        result.rounding = Rounding({}, sum(part.largest_error() for part in parts))
    return result


def quotient(top: Column, bottom: Column, name: str) -> Column:
    _require(bottom, bool, "it divides by zero")
    common = math.lcm(top.denominator, bottom.denominator)
    values = _mapped(
        lambda a, b: a / b or rounded(Fraction(a, b)), top.over(common), bottom.over(common)
    )
    relative = DOUBLE + top.rounding.relative + _relative_error(bottom)
    absolute = top.rounding.absolute and top.rounding.absolute / _typical(bottom)
    return Column.from_floats(values, Rounding.of(name, relative, absolute))


def power(base: Column, exponent: Column, name: str) -> Column:
    """A power that is negative, fractional or itself a variable."""
    exponents = exponent.floats()
    values = _mapped(math.pow, base.floats(), exponents)
    error = DOUBLE + max(map(abs, exponents), default=0) * (_relative_error(base) + DOUBLE / 8)
    return Column.from_floats(values, Rounding.of(name, min(error, 1e-8)))


def _logs(x: Column, function: str) -> list[float]:
    log = getattr(math, function)
    if x.bits() < 1000:
        return list(map(log, x.floats()))
    per_natural_log = log(math.e)
    return [
        log(float(value)) if 1e-300 < value < 1e300 else logarithm(value) * per_natural_log
        for value in x.fractions()
    ]


def _mapped(function: Callable[..., float], *columns: Iterable[float]) -> list[float]:
    values: list[float] = []
    try:
        values.extend(map(function, *columns))
    except OverflowError:
        raise Undefined(len(values), "the result is too large for a float") from None
    except ValueError:
        raise Undefined(
            len(values), "the result is not a real number that a float can hold"
        ) from None
    return values


def _require(x: Column, holds: Callable[[int], bool], reason: str) -> None:
    if not all(map(holds, x.numerators)):
        raise Undefined(list(map(holds, x.numerators)).index(False), reason)


def _typical(x: Column) -> Fraction:
    """The median size, so that one value that nearly cancels does not blur the whole column."""
    sizes = sorted(map(abs, filter(None, x.numerators))) or [x.denominator]
    return Fraction(sizes[len(sizes) // 2], x.denominator)


def _relative_error(x: Column) -> float:
    absolute = x.rounding.absolute and min(x.rounding.absolute / _typical(x), Fraction(1))
    return x.rounding.relative + float(absolute)
