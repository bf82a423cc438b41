"""What the plots share: bins, places along an axis, and groups of rows."""

from __future__ import annotations

import math
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from ..formula.timeline import Calendar
from ..output.axis import round_steps
from ..output.figure import Bars

MOST_BINS_BY_DEFAULT = 50


def bin_edges(values: Sequence[float], bins: int | None = None) -> list[float]:
    """Whole numbers in a short range get a bin each. Otherwise the width is a round number.

    It is near Freedman and Diaconis's 2 IQR / n^(1/3), which an outlier cannot inflate.

    >>> bin_edges([0, 1, 1, 3])
    [-0.5, 0.5, 1.5, 2.5, 3.5]
    >>> bin_edges([0.5, 1.1, 1.2, 1.9, 2.4, 3.3])
    [0.0, 1.0, 2.0, 3.0, 4.0]
    """
    ordered, n = sorted(values), len(values)
    low, high = Fraction(ordered[0]), Fraction(ordered[-1])
    if bins is not None and low < high:
        return [float(low + (high - low) * k / bins) for k in range(bins + 1)]
    are_whole = all(value == int(value) for value in ordered)
    if low == high or (are_whole and high - low < 30):
        return [float(low + k - Fraction(1, 2)) for k in range(int(high - low) + 2)]
    middle_half = Fraction(ordered[3 * n // 4]) - Fraction(ordered[n // 4])
    wanted = 2 * (middle_half or (high - low) / 4) / Fraction(n ** (1 / 3))
    least = max(wanted * 2 / 3, (high - low) / MOST_BINS_BY_DEFAULT, 1 if are_whole else 0)
    power = math.floor(math.log10(least.numerator) - math.log10(least.denominator))
    width = next(Fraction(step) for step in round_steps(power) if Fraction(step) >= least)
    first, last = math.floor(low / width), math.floor(high / width) + 1
    largest = Fraction(sys.float_info.max)
    return [float(min(max(k * width, -largest), largest)) for k in range(first, last + 1)]


def histogram(values: Sequence[float], edges: Sequence[float], label: str = "") -> Bars:
    """A bin holds its left edge and not its right, except that the last bin holds both."""
    bins = len(edges) - 1
    found = Counter(min(max(bisect_right(edges, value), 1), bins) for value in values)
    return Bars(edges, [found[place] for place in range(1, bins + 1)], label)


def evenly_spaced(low: float, high: float, steps: int = 80) -> list[float]:
    return [low + (high - low) * step / steps for step in range(steps + 1)]


def position_of(period: int, calendar: Calendar | None) -> float:
    """A day's number, as `date.toordinal` gives it, or else a time in the column's own units.

    Without a calendar, the periods count from 1.
    """
    if calendar is None:
        return period + 1.0
    time = calendar.origin + period * calendar.step
    if calendar.unit == "month":
        year, month = divmod(int(time) - 1, 12)
        return date(year, month + 1, 1).toordinal()
    if calendar.unit == "week":
        from ..tables.dates import start_of_stata_week

        return start_of_stata_week(int(time)).toordinal()
    if calendar.unit == "day":
        return float(time + 1)  # a calendar counts days from 0, and `toordinal` from 1
    return float(time)


class Group(NamedTuple):
    """A plot without groups has one, with no label and no colour of its own."""

    label: str  # for the legend
    colour: int | None
    rows: Sequence[int]


def group_label(name: str, level: str) -> str:
    """A word such as "north" explains itself in a legend, but a number or a "yes" does not."""
    if level in ("0", "1") and any(sign in name for sign in "<>="):
        return name if level == "1" else f"not {name}"
    explains_itself = level[:1].isalpha() and level.lower() not in ("yes", "no", "true", "false")
    return level if explains_itself else f"{name} = {level}"


def side_by_side(place: int, count: int) -> tuple[float, float]:
    """The shift and half-width of one group's share of the room above a category's name."""
    half_width = 0.3 / count
    return (2 * place + 1 - count) * half_width, half_width
