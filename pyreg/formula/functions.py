"""The operations of a formula in which rounding matters: logs, roots, quotients, sums and means.

Each rounds a value at most once, and records how far that and the input's own error can have
moved it.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from ..exact import rounded
from ..numeric.column import Column, common_multiple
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
        # A relative error in x is an absolute error in log x.
        rounding = Rounding.of(name, DOUBLE, Fraction(_relative_error(x) + DOUBLE))
        return Column.from_floats(_logs(x, function), rounding)
    # An absolute error in x is a relative one in exp x. It moves sin, cos and atan by no more
    # than itself, as their slopes are at most 1.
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
    error = Fraction(0)  # summed over the rows, as is the size
    for part, relative in zip(parts, relatives):
        error += part.rounding.absolute * len(part)
        if relative:
            error += relative * abs(part).total()
    size = abs(result).total()
    if size and error <= size * min(10**6 * max(relatives), Fraction(1, 1000)):
        result.rounding = Rounding.of(name, float(error / size))
    else:
        # The parts nearly cancel. An error stated as a share of so little would be far too large
        # for later blocks of rows in which they do not, so state it as an amount.
        result.rounding = Rounding({}, sum(part.largest_error() for part in parts))
    return result


def stacked(parts: Sequence[Column], name: str) -> Column:
    """One column after another, for a result that takes each row from one of them."""
    common = reduce(common_multiple, (part.denominator for part in parts))
    result = Column([value for part in parts for value in part.over(common)], common)
    if any(part.rounding != EXACT for part in parts):
        relative = max(part.rounding.relative for part in parts)
        result.rounding = Rounding.of(name, relative, max(part.rounding.absolute for part in parts))
    return result


def extreme(function: str, a: Column, b: Column, name: str) -> Column:
    """The lesser or the greater of two values in each row."""
    both, n = stacked([a, b], name), len(a)
    choose = min if function == "pmin" else max
    values = list(map(choose, both.numerators[:n], both.numerators[n:]))
    return Column(values, both.denominator, both.rounding)


def summaries(
    function: str, x: Column, labels: Sequence[str], name: str
) -> tuple[list[str], Column]:
    """The groups that have this summary, and its values. `name` identifies their rounding.

    >>> summaries("mean", Column([1, 2, 6]), "aab", "mean(x)")
    (['a', 'b'], Column([3/2, 6]))
    """
    from ..descriptive import mean, stdev

    groups: dict[str, list[int]] = defaultdict(list)
    for label, numerator in zip(labels, x.numerators):
        groups[label].append(numerator)
    if function in ("min", "max"):
        extremes = list(map(min if function == "min" else max, groups.values()))
        return list(groups), Column(extremes, x.denominator, x.rounding)
    if function == "mean":
        means = Column.from_fractions([mean(group) / x.denominator for group in groups.values()])
        means.rounding = Rounding({}, x.largest_error())
        return list(groups), means
    spreads = {
        label: stdev([Fraction(numerator, x.denominator) for numerator in group])
        for label, group in groups.items()
        if len(group) > 1
    }
    rounding = Rounding.of(name, DOUBLE, x.largest_error())
    return list(spreads), Column.from_floats(list(spreads.values()), rounding)


def quotient(top: Column, bottom: Column, name: str) -> Column:
    _require(bottom, bool, "it divides by zero")
    common = common_multiple(top.denominator, bottom.denominator)
    values = _mapped(_divide, top.over(common), bottom.over(common))
    relative = DOUBLE + top.rounding.relative + _relative_error(bottom)
    absolute = top.rounding.absolute / _median_size(bottom) if top.rounding.absolute else 0
    return Column.from_floats(values, Rounding.of(name, relative, absolute))


def power(base: Column, exponent: Column, name: str) -> Column:
    """A power that is negative, fractional or itself a variable."""
    exponents = exponent.floats()
    values = _mapped(math.pow, base.floats(), exponents)
    error = DOUBLE + max(map(abs, exponents), default=0) * (_relative_error(base) + DOUBLE / 8)
    return Column.from_floats(values, Rounding.of(name, min(error, 1e-8)))


def _divide(a: int, b: int) -> float:
    """`rounded` tells a true zero from a value too small for a float."""
    return a / b or rounded(Fraction(a, b))


def _logs(x: Column, function: str) -> list[float]:
    if function == "log":
        return x.logs()
    if x.bits() < 1000:  # every value fits a float, and this way the log10 of 1000 is just 3
        return list(map(math.log10, x.floats()))
    return [log / math.log(10) for log in x.logs()]


def _mapped(function: Callable[..., float], *columns: Iterable[float]) -> list[float]:
    """The function of each row. If it fails, the count of values so far is the row at fault."""
    values: list[float] = []
    try:
        values.extend(map(function, *columns))
    except OverflowError:
        raise Undefined(len(values), "the result is too large for a float") from None
    except ValueError:
        raise Undefined(len(values), "the result is not a real number within range") from None
    return values


def _require(x: Column, holds: Callable[[int], bool], reason: str) -> None:
    if not all(map(holds, x.numerators)):
        raise Undefined(list(map(holds, x.numerators)).index(False), reason)


def _median_size(x: Column) -> Fraction:
    """The typical size of the values other than zero; or 1, if there are none."""
    sizes = sorted(abs(value) for value in x.numerators if value)
    return Fraction(sizes[len(sizes) // 2], x.denominator) if sizes else Fraction(1)


def _relative_error(x: Column) -> float:
    """The error as a share of a typical value.

    As a share of the smallest, one value near zero would make the whole column look like noise.
    """
    if not x.rounding.absolute:
        return x.rounding.relative
    return x.rounding.relative + float(min(x.rounding.absolute / _median_size(x), Fraction(1)))
