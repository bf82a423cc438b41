"""An axis: the range that it spans, and round numbers or dates along it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Context, Decimal
from fractions import Fraction
from itertools import count
from typing import TypeAlias

Tick: TypeAlias = tuple[float, str]  # how far along the axis it is, from 0 to 1, and its label

_MARGIN = Fraction(1, 25)  # of the axis, left empty at each end
_SECONDS_IN_A_DAY = 86_400
_STEPS_IN_SECONDS = (1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, 12 * 3600)
_STEPS_IN_DAYS = (1, 2, 7, 14)
_STEPS_IN_MONTHS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 500, 5000)))


class Axis:
    """Maps values to positions along its length. Any range of finite floats can be drawn.

    >>> [label for _, label in Axis(0.02, 0.93).ticks(5)]
    ['0.0', '0.2', '0.4', '0.6', '0.8']
    """

    def __init__(self, low: float, high: float) -> None:
        # Values are measured in a unit near their own size, so that no difference can overflow.
        if low == high:
            self._unit = abs(low) / 2 or 1.0
            self._low, self._range = low / self._unit - 1, 2.0
        else:
            _, exponent = math.frexp(max(abs(low), abs(high)))
            self._unit = math.ldexp(1, exponent - 1)  # dividing by a power of two is exact
            self._low, self._range = low / self._unit, high / self._unit - low / self._unit
        # The ends of the whole axis, margins included, in the units of the data.
        unit = Fraction(self._unit)
        self._length = Fraction(self._range) * unit / (1 - 2 * _MARGIN)
        self._start = Fraction(self._low) * unit - _MARGIN * self._length
        self._end = self._start + self._length

    def positions(
        self, values: Iterable[float], start: float = 0, length: float = 1
    ) -> list[float]:
        first = start + float(_MARGIN) * length
        scale = float(1 - 2 * _MARGIN) * length / self._range
        return [first + scale * (value / self._unit - self._low) for value in values]

    def ticks(self, most: int) -> list[Tick]:
        """At the multiples of the smallest round step that gives no more than `most`."""
        digits = math.log10(self._length.numerator) - math.log10(self._length.denominator)
        for step in round_steps(math.floor(digits) - 2):
            multiples = self._multiples(Fraction(step))
            if len(multiples) <= most:
                break
        _, (digit,), power = step.as_tuple()
        values = [Decimal(f"{k * digit}e{power}") for k in multiples]
        magnitude = max((value.adjusted() for value in values if value), default=0)
        is_plain = -5 < magnitude < 7 or -5 < step.adjusted() < 4
        return [
            (self._share(Fraction(value)), f"{value:f}" if is_plain else _scientific(value))
            for value in values
        ]

    def date_ticks(self, most: int) -> list[Tick]:
        """For an axis whose values are day numbers, as `date.toordinal` gives them.

        >>> days = [date(2020, month, 15).toordinal() for month in (1, 8)]
        >>> [label for _, label in Axis(*days).date_ticks(4)]
        ['2020-03', '2020-05', '2020-07']
        """
        for seconds in (*_STEPS_IN_SECONDS, *(_SECONDS_IN_A_DAY * n for n in _STEPS_IN_DAYS)):
            step = Fraction(seconds, _SECONDS_IN_A_DAY)
            if len(self._multiples(step)) <= most:
                days = [k * step for k in self._multiples(step)]
                days = [day for day in days if 1 <= day < date.max.toordinal() + 1]
                return [(self._share(day), _moment(day, seconds)) for day in days]
        first = date.fromordinal(max(math.floor(self._start), 1))
        last = date.fromordinal(min(math.floor(self._end), date.max.toordinal()))
        # Months are counted from January of the year 0, so that whole years are multiples of 12.
        months = range(12 * first.year + first.month, 12 * last.year + last.month)
        for months_apart in _STEPS_IN_MONTHS:
            chosen = months[-months.start % months_apart :: months_apart]
            if len(chosen) <= most:
                break
        starts = [date(month // 12, month % 12 + 1, 1) for month in chosen]
        length = len("2020") if months_apart >= 12 else len("2020-01")
        return [(self._share(day.toordinal()), day.isoformat()[:length]) for day in starts]

    def _multiples(self, step: Fraction) -> range:
        """The whole numbers k for which k × step lies on the axis."""
        return range(math.ceil(self._start / step), math.floor(self._end / step) + 1)

    def _share(self, value: Fraction | int) -> float:
        return float((value - self._start) / self._length)


def round_steps(least_power: int) -> Iterator[Decimal]:
    """1, 2 and 5 times each power of ten, from this one upwards."""
    for power in count(least_power):
        for digit in (1, 2, 5):
            yield Decimal(f"{digit}e{power}")


def _scientific(value: Decimal) -> str:
    without_zeros = value.normalize(Context())  # the host's own context may have too few digits
    return f"{without_zeros:e}".replace("+", "") if value else "0"


def _moment(day: Fraction, step_in_seconds: int) -> str:
    """The date at midnight, and otherwise the time of day."""
    moment = datetime.min + timedelta(seconds=int((day - 1) * _SECONDS_IN_A_DAY))
    if day.denominator == 1:
        return moment.date().isoformat()
    return moment.time().isoformat("seconds" if step_in_seconds < 60 else "minutes")
