"""Numbers and steps, written as on paper."""

from __future__ import annotations

from fractions import Fraction

from ..exact import Number
from ..guard_digits import working_digits
from ..numeric.pivots import to_decimal
from ..output.numbers import number

DIGITS = 6
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def subscript(letter: str, index: int) -> str:
    return letter + str(index).translate(_SUBSCRIPTS)


def decimal(value: Number) -> str:
    """Also for a sum of squares that is past the range of floats."""
    if isinstance(value, float) or not value or 1e-300 < abs(value) < 1e300:
        return number(float(value), DIGITS)
    with working_digits(DIGITS):
        return f"{to_decimal(Fraction(value)).normalize():e}"


class Pen:
    """Writes a fraction where it is short. With decimal data, 3/2 is better left as 1.5."""

    def __init__(self, data_are_whole: bool) -> None:
        self.data_are_whole = data_are_whole

    def __call__(self, value: Number) -> str:
        if isinstance(value, Fraction) and abs(value.numerator) < 10_000:
            terminates = 10**9 % value.denominator == 0
            if value.denominator < 200 and (self.data_are_whole or not terminates):
                return str(value)
        return decimal(value)

    def step(self, formula: str, template: str, *values: Number) -> str:
        """Formula, numbers substituted, result. The last of the values is the result.

        >>> Pen(True).step("b = Sxy / Sxx", "{} / {}", -3, 2, Fraction(-3, 2))
        'b = Sxy / Sxx = (-3) / 2 = -3/2 = -1.5'
        """
        *operands, result = map(self, values)
        operands = [f"({text})" if text[0] == "-" or "/" in text else text for text in operands]
        ends = [result, decimal(values[-1])] if "/" in result else [result]
        rest = " = ".join(filter(None, [template.format(*operands), *ends]))
        line = f"{formula} = {rest}"
        return line if len(line) <= 78 else f"{formula}\n    = {rest}"
