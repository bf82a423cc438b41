"""Numbers as a reader wants them."""

from __future__ import annotations

import math
from collections.abc import Iterable

UNDEFINED = "undefined"


class Rounded(str):
    """A number's text that remembers the number, so that a table saved as CSV loses no digits."""

    value: float


def shown_as(text: str, value: float) -> str:
    cell = Rounded(text)
    cell.value = value
    return cell


def number(value: float, digits: int = 5) -> str:
    """To so many significant digits, and without an exponent at everyday sizes.

    >>> [number(x) for x in (0.54135925, 82517.228, 1234567.8, 2.5e-9, 3.0)]
    ['0.54136', '82517', '1234568', '2.5e-09', '3']
    """
    if math.isnan(value):
        text = UNDEFINED
    elif math.isinf(value):
        text = "infinite"
    elif 10**digits - 1 <= abs(value) < 1e10:
        text = f"{value:.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}"  # adding zero turns -0.0 into 0.0
    return shown_as(text, value)


def fixed(value: float, places: int = 2) -> str:
    """To so many decimal places, as statistics are quoted."""
    if abs(value) < 1e7:
        return shown_as(f"{value:.{places}f}", value)
    return number(value, 3)


def four_digits(value: float) -> str:
    """Four significant digits, trailing zeros included, as a paper prints an estimate."""
    return f"{value:#.4g}" if 0 < abs(value) < 999 else number(value, 4)


def to_places(value: float, places: int) -> str:
    """So many decimal places, except that a small number is never shown as zero.

    >>> [to_places(x, 2) for x in (1.005001, -0.00048, 0.0)]
    ['1.01', '-0.0005', '0.00']
    """
    if math.isnan(value) or abs(value) >= 1e15:
        return number(value)
    text = f"{value + 0.0:.{places}f}"
    return f"{value:.1g}" if value and not float(text) else text


def whole_number(count: int) -> str:
    """With commas between the thousands."""
    return shown_as(f"{count:,}", count)


def p_value(p: float) -> str:
    """Never zero: a p-value too small for a float is shown as a bound.

    >>> [p_value(p) for p in (0.04321, 2.78e-22, 0.0)]
    ['0.0432', '2.8e-22', '<1e-300']
    """
    if p < 1e-300:
        return shown_as("<1e-300", p)
    if p < 1e-3:
        return shown_as(f"{p:.1e}", p)
    return fixed(p, 4)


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
        if text:
            text += f" - {term}" if factor < 0 else f" + {term}"
        else:
            text = f"-{term}" if factor < 0 else term
    return text or "0"
