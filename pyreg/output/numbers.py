"""Numbers as a reader wants them."""

from __future__ import annotations

import math
from collections.abc import Iterable

UNDEFINED = "undefined"


def number(value: float, digits: int = 5) -> str:
    """To so many significant digits, and without an exponent at everyday sizes.

    >>> [number(x) for x in (0.54135925, 82517.228, 1234567.8, 2.5e-9, 3.0)]
    ['0.54136', '82517', '1234568', '2.5e-09', '3']
    """
    if not math.isfinite(value):
        return UNDEFINED if math.isnan(value) else "infinite"
    if 10**digits - 1 <= abs(value) < 1e10:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def fixed(value: float, places: int = 2) -> str:
    """To so many decimal places, as statistics are quoted."""
    return f"{value:.{places}f}" if abs(value) < 1e7 else number(value, 3)


def p_value(p: float) -> str:
    """Never zero: a p-value too small for a float is shown as a bound.

    >>> [p_value(p) for p in (0.04321, 2.78e-22, 0.0)]
    ['0.0432', '2.8e-22', '<1e-300']
    """
    if p < 1e-300:
        return "<1e-300"
    return f"{p:.1e}" if p < 1e-3 else fixed(p, 4)


def percent(share: float) -> str:
    return f"{100 * share:g}%"


def linear_sum(parts: Iterable[tuple[float, str]], digits: int = 5) -> str:
    """Factors and names, written as a sum. A part with no name is a constant.

    >>> linear_sum([(1, ""), (-1, "female"), (0.25, "x")])
    '1 - female + 0.25 x'
    """
    text = ""
    for factor, name in parts:
        size = number(abs(factor), digits)
        term = name if name and size == "1" else f"{size} {name}".rstrip()
        text += (" - " if factor < 0 else " + ") + term if text else "-" * (factor < 0) + term
    return text or "0"
