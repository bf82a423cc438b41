"""An axis: the range that it spans, and round numbers along it."""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction


class Axis:
    """Maps values to shares of its length. Exact ticks keep any range of floats in reach.

    >>> [label for _, label in Axis(0.02, 0.93).ticks(5)]
    ['0.0', '0.2', '0.4', '0.6', '0.8']
    """

    def __init__(self, low: float, high: float) -> None:
        if low == high:
            half = abs(low) / 2 or 1.0
            self._unit, self._low, self._range = half, low / half - 1, 2.0
        else:  # in units of a power of two, no difference overflows or vanishes
            self._unit = math.ldexp(1, math.frexp(max(abs(low), abs(high)))[1] - 1)
            self._low, self._range = low / self._unit, high / self._unit - low / self._unit

    def positions(
        self, values: Iterable[float], start: float = 0, length: float = 1
    ) -> list[float]:
        """The data lie from 0.04 to 0.96 of the length, which leaves a margin."""
        first, scale = start + 0.04 * length, 0.92 * length / self._range
        return [first + scale * (value / self._unit - self._low) for value in values]

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """The share and label of the multiples of 1, 2 or 5 times a power of ten."""
        low, size = (Fraction(value) * Fraction(self._unit) for value in (self._low, self._range))
        start, length = low - size / 23, size * 25 / 23
        least = math.floor(math.log10(length.numerator) - math.log10(length.denominator)) - 2
        for power, digit in ((p, d) for p in range(least, least + 4) for d in (1, 2, 5)):
            step = digit * Fraction(10) ** power
            multiples = range(math.ceil(start / step), math.floor((start + length) / step) + 1)
            if len(multiples) <= most:
                break
        values = [Decimal(f"{k * digit}e{power}") for k in multiples]
        size_of_largest = max((value.adjusted() for value in values if value), default=0)
        is_plain = -5 < size_of_largest < 7 or -5 < power < 4
        labels = [f"{value:f}" if is_plain else _scientific(value) for value in values]
        return [(float((k * step - start) / length), label) for k, label in zip(multiples, labels)]


def _scientific(value: Decimal) -> str:
    mantissa, exponent = f"{value:e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    return f"{mantissa}e{int(exponent)}" if value else "0"
