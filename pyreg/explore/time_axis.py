"""Where the periods of a calendar lie along a figure's horizontal axis."""

from __future__ import annotations

from datetime import date

from ..formula.timeline import Calendar


def position_of(period: int, calendar: Calendar) -> float:
    """A day's number, as `date.toordinal` gives it, or else a time in the column's own units."""
    time = calendar.origin + period * calendar.step
    if calendar.unit == "month":
        year, month = divmod(int(time) - 1, 12)
        return date(year, month + 1, 1).toordinal()
    if calendar.unit == "day":
        return float(time + 1)  # a calendar counts days from 0, and `toordinal` from 1
    return float(time)
