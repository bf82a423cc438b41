"""Run one formula on floats where they suffice, and on Decimals where they do not.

A support module for special.py, outside the reading order. At ten million degrees of freedom a
tail area is the exponential of a difference of terms near 10⁸, which costs a float 8 of its 16
digits; and the square of t = 10²⁰⁰ is no float at all. Decimals have digits and range to spare.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    DivisionByZero,
    InvalidOperation,
    localcontext,
)
from functools import lru_cache
from typing import TypeVar

from .exact import Number

Result = TypeVar("Result")

_DIGITS = 38
_HALF_LOG_TWO_PI = Decimal("0.91893853320467274178032973640561763986")
# The coefficients B₂ₘ / (2m(2m − 1)) of Stirling's series.
_STIRLING = ((1, 12), (-1, 360), (1, 1260), (-1, 1680), (1, 1188), (-691, 360360), (1, 156))


def working_digits(digits: int) -> AbstractContextManager[Context]:
    """Decimal arithmetic at this precision, whatever the calling program has set."""
    traps = [DivisionByZero, InvalidOperation]
    return localcontext(Context(digits, ROUND_HALF_EVEN, MIN_EMIN, MAX_EMAX, traps=list(traps)))


def with_enough_digits(formula: Callable[..., Result], reach: float, *arguments: float) -> Result:
    """The formula of positive arguments: in floats up to `reach`, where they keep 11 digits."""
    if min(arguments) >= 1e-3 and max(arguments) <= reach:
        return formula(*arguments)
    with working_digits(_DIGITS):
        return formula(*map(Decimal, arguments))


def tolerance(like: Number) -> Number:
    """The relative change below which an expansion in this number type has converged."""
    return 1e-15 if isinstance(like, float) else Decimal("1e-20")


def exp(x: Number) -> Number:
    return math.exp(x) if isinstance(x, float) else x.exp()


def log(x: Number) -> Number:
    return math.log(x) if isinstance(x, float) else x.ln()


def log1p(x: Number) -> Number:
    """log(1 + x), without first rounding 1 + x to a float."""
    return math.log1p(x) if isinstance(x, float) else (1 + x).ln()


def log_beta(a: Number, b: Number) -> Number:
    """log B(a, b). Its three terms nearly cancel when a or b is large."""
    if isinstance(a, float) and a + b > 600:
        with working_digits(_DIGITS):
            return float(log_beta(Decimal(a), Decimal(b)))
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b)


def log_gamma(x: Number) -> Number:
    return math.lgamma(x) if isinstance(x, float) else _stirling(x)


@lru_cache(maxsize=64)
def _stirling(x: Decimal) -> Decimal:
    """log Γ(x), after Γ(x) = Γ(x + 1)/x has moved x up to where the series is accurate."""
    shift = Decimal(1)
    while x < 25:
        shift *= x
        x += 1
    series = sum(top / (bottom * x ** (2 * m + 1)) for m, (top, bottom) in enumerate(_STIRLING))
    return (x - Decimal("0.5")) * x.ln() - x + _HALF_LOG_TWO_PI + series - shift.ln()
