"""How can a computer do a course's algebra without rounding error?

Every number that can be typed or stored is a ratio of two integers: the text 0.1 is 1/10, and the
float 0.1 is 3602879701896397/2⁵⁵. Python's integers never overflow, so sums, products and
quotients of such ratios are exact. The book works in them throughout, and rounds once at the end.

The book's data are a table, with a row for each case and a column for each variable. It explains
one variable, the response, by others, the regressors. Σ adds over the rows, and log is the natural
logarithm. These letters keep their meaning throughout, and each is explained when it is needed:

    y, X        the response, and the regressors
    n, k        the numbers of rows and of regressors
    β, u, σ²    the true coefficients, the errors, and the errors' variance
    b, e, σ̂²    their estimates from the data, of which e are called the residuals
    ŷ, df, w    the fitted values, the degrees of freedom, and any weights

A line that starts with >>> is a worked example, small enough to check by hand, with its result
below it. There, `print(*values)` shows a list's items one by one, so that a fraction reads as 1/4.
In the code, `x: Number` and `-> Number` only say what kind of value goes in and comes out.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from .errors import PyregError

# Anything with + − × ÷: a Fraction, a Decimal, a float, or one of the symbols of proofs/.
Number: TypeAlias = Any


def exact(values: Iterable[Number]) -> list[Number]:
    """The values as integers and Fractions, each meaning just what it holds or spells.

    >>> print(*exact([2, "0.1", 0.25]))
    2 1/10 1/4
    """
    try:
        return [value if type(value) is int else _as_fraction(value) for value in values]
    except (ValueError, OverflowError):
        raise PyregError("Every value must be a finite number. Leave the others out.") from None


def ratio(top: Number, bottom: Number) -> Number:
    """top ÷ bottom. Python's own / would round the quotient of two integers to a float.

    >>> print(ratio(2, 6))
    1/3
    """
    if isinstance(top, int) and isinstance(bottom, int):
        return Fraction(top, bottom)
    return top / bottom


def rounded(value: Number) -> float:
    """The float nearest to an exact value: the one rounding that a result goes through.

    >>> rounded(Fraction(1, 10) + Fraction(2, 10)), 0.1 + 0.2
    (0.3, 0.30000000000000004)
    """
    try:
        nearest = float(value)
    except OverflowError:
        nearest = math.inf
    if value and not sys.float_info.min <= abs(nearest) < math.inf:
        raise PyregError(
            f"A result of about 1e{logarithm(abs(value)) / math.log(10):+.0f} does not fit in a "
            "float. Measure the variables in other units."
        )
    return nearest


def square_root(value: Number) -> Fraction:
    """√value to about 36 digits. Most roots are irrational, so here exactness ends.

    Scaling by 4ˢ scales the root by 2ˢ, and makes the integer square root as fine as we like.

    >>> print(square_root(Fraction(9, 4)), rounded(square_root(2)))
    3/2 1.4142135623730951
    """
    top, bottom = value.as_integer_ratio()
    s = max(0, 120 - (top.bit_length() - bottom.bit_length()) // 2)
    return Fraction(math.isqrt((top << 2 * s) // bottom), 1 << s)


def logarithm(value: Number) -> float:
    """The natural logarithm of a positive number, even of one that no float can hold.

    >>> round(logarithm(Fraction(10) ** 1000), 3)
    2302.585
    """
    top, bottom = value.as_integer_ratio()
    if abs(top.bit_length() - bottom.bit_length()) < 1000:
        return math.log(top / bottom)
    return math.log(top) - math.log(bottom)


def _as_fraction(value: Number) -> Number:
    value = built_in(value)
    return Fraction(value) if isinstance(value, (float, str, Decimal)) else value


def built_in(value: Number) -> Number:
    """A number or array of numpy's as Python's own. Its integers overflow past 2⁶³, silently."""
    return value.tolist() if hasattr(value, "tolist") else value
