"""What lessons share: a result whose numbers a program can read, and steps written as on paper."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..errors import PyregError
from ..exact import Number, rounded
from ..guard_digits import working_digits
from ..numeric.solver import to_decimal
from .document import Block, Lines, Printable
from .numbers import number

DIGITS = 6
_LONGEST_LINE = 78
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Lesson(Printable):
    """Its public attributes are its numbers, and `to_dict` gives just those."""

    _blocks: list[Block]

    def blocks(self) -> list[Block]:
        return list(self._blocks)

    def to_dict(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items() if name[0] != "_"}


def _plain(value: Any) -> Any:
    if isinstance(value, Printable):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    try:
        return rounded(value) if isinstance(value, Fraction) else value
    except PyregError:  # no float holds it
        return math.nan


def subscript(letter: str, index: int) -> str:
    return letter + str(index).translate(_SUBSCRIPTS)


def decimal(value: Number) -> str:
    """To six digits, even for a sum of squares that is past the range of floats."""
    if isinstance(value, float) or not value or 1e-300 < abs(value) < 1e300:
        return number(float(value), DIGITS)
    with working_digits(DIGITS):
        return f"{to_decimal(Fraction(value)).normalize():e}"


def fraction_or_decimal(value: Number, data_are_whole: bool = False) -> str:
    """A fraction where it is short. But if the data have decimals, 3/2 is better left as 1.5.

    >>> fraction_or_decimal(Fraction(3, 2)), fraction_or_decimal(Fraction(4, 3))
    ('1.5', '4/3')
    """
    if isinstance(value, Fraction) and abs(value.numerator) < 10_000 and value.denominator < 200:
        is_a_finite_decimal = 10**9 % value.denominator == 0
        if data_are_whole or not is_a_finite_decimal:
            return str(value)
    return decimal(value)


def step(formula: str, template: str, *values: Number, data_are_whole: bool = False) -> str:
    """Formula, numbers substituted, result. The values fill the template; the last is the result.

    >>> step("b = Sxy / Sxx", "{} / {}", -3, 2, Fraction(-3, 2), data_are_whole=True)
    'b = Sxy / Sxx = (-3) / 2 = -3/2 = -1.5'
    """
    *operands, result = (fraction_or_decimal(value, data_are_whole) for value in values)
    operands = [f"({text})" if text.startswith("-") or "/" in text else text for text in operands]
    parts = [template.format(*operands), result] if template else [result]
    if "/" in result:
        parts.append(decimal(values[-1]))
    working = " = ".join(parts)
    one_line = f"{formula} = {working}"
    return one_line if len(one_line) <= _LONGEST_LINE else f"{formula}\n    = {working}"


def lines(*steps: str) -> Lines:
    """A block of steps, of which a long one takes two lines."""
    return Lines("\n".join(steps).split("\n"))
