"""Which row comes a period before which: the order that lags and autocorrelation follow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..errors import DataError, counted, quote, shorten
from ..tables.cells import value_of
from ..tables.column import PLAIN, RawColumn
from ..tables.labels import read_labels
from ..tables.numbers import require_numbers, scan

Stamp: TypeAlias = tuple[str, int]  # an entity, and a period counted from 0
_MICROSECONDS_IN_A_DAY = 86_400_000_000


class Calendar(NamedTuple):
    """Period p is the time `origin + p × step`, in months, days or ("") the column's own units."""

    unit: str
    origin: Fraction
    step: Fraction
    in_utc: bool  # not if all times share a time of day: summer time must then move none

    @property
    def period(self) -> str:
        """The length of a period, in words."""
        if self.unit == "month" and self.step % 3 == 0:
            unit, months = ("year", 12) if self.step % 12 == 0 else ("quarter", 3)
            return counted(self.step // months, unit)
        if self.unit and self.step.denominator == 1:
            return counted(self.step.numerator, self.unit)
        return f"{float(self.step):g} {self.unit}".strip()


def stamps_in_row_order(entities: Sequence[str | None]) -> list[Stamp | None]:
    """Without a time column, an entity's rows are consecutive periods."""
    seen: dict[str | None, int] = {}
    stamps: list[Stamp | None] = []
    for entity in entities:
        seen[entity] = seen.get(entity, -1) + 1
        stamps.append(None if entity is None else (entity, seen[entity]))
    return stamps


def stamps_by_time(
    entities: Sequence[str | None], time: RawColumn, calendar: Calendar | None = None
) -> tuple[list[Stamp | None], Calendar]:
    """Each row's entity and period. A period is the greatest step common to all the times."""
    unit, ticks, scale, in_utc = _ticks(time, calendar)
    known = {tick for tick in ticks if tick is not None}
    if calendar is None:
        origin = min(known, default=0)
        step = math.gcd(*(tick - origin for tick in known)) or scale
        calendar = Calendar(unit, Fraction(origin, scale), Fraction(step, scale), in_utc)
    periods = {}
    for tick in known:
        periods[tick], rest = divmod(Fraction(tick, scale) - calendar.origin, calendar.step)
        if rest or unit != calendar.unit:
            raise DataError(
                f"{time.cite(ticks.index(tick))}, which is not one of the fit's periods "
                f"(steps of {calendar.period})."
            )
    stamps = [
        None if entity is None or tick is None else (entity, periods[tick])
        for entity, tick in zip(entities, ticks)
    ]
    _refuse_repeats(stamps, time)
    return stamps, calendar


def earlier_rows(stamps: Sequence[Stamp | None], lag: int) -> list[int | None]:
    """For each row, the row of the same entity `lag` periods before it, or None at a gap.

    >>> earlier_rows([("a", 0), ("a", 1), ("a", 3), ("b", 2)], 1)
    [None, 0, None, None]
    """
    row_of = {stamp: row for row, stamp in enumerate(stamps)}
    return [row_of.get((stamp[0], stamp[1] - lag)) if stamp else None for stamp in stamps]


def _ticks(time: RawColumn, calendar: Calendar | None) -> tuple[str, list[int | None], int, bool]:
    """The unit, each time as a whole number of ticks, the ticks in a unit, and the clock."""
    numbers = scan(time)
    if numbers.count or not numbers.words:
        require_numbers(time, numbers)
        # Labels read a float as the decimal it prints as, so that steps of 0.1 are equal.
        labels = read_labels(time)
        values = {label: value_of(label, PLAIN) or 0 for label in set(labels) if label}
        scale = math.lcm(*(value.denominator for value in values.values()))
        ticks = {label: int(value * scale) for label, value in values.items()}
        return "", [ticks[label] if label else None for label in labels], scale, False
    from datetime import datetime, timedelta

    from ..tables.dates import on_one_clock, read_dates

    dates = read_dates(time)
    in_utc = calendar.in_utc if calendar else len({date.time() for date in dates if date}) > 1
    dates = on_one_clock(dates, in_utc)
    known = {date for date in dates if date}
    # Monthly dates fall on one day of the month, or on the last day of a month too short for it.
    day = max(date.day for date in known)
    is_monthly = len({date.time() for date in known}) == 1 and all(
        date.day == day or (date + timedelta(days=1)).day == 1 for date in known
    )
    if is_monthly and (calendar is None or calendar.unit == "month"):
        return "month", [12 * d.year + d.month if d else None for d in dates], 1, in_utc
    tick = timedelta(microseconds=1)
    return (
        "day",
        [(d - datetime.min) // tick if d else None for d in dates],
        _MICROSECONDS_IN_A_DAY,
        in_utc,
    )


def _refuse_repeats(stamps: Sequence[Stamp | None], time: RawColumn) -> None:
    first_rows: dict[Stamp, int] = {}
    for row, stamp in enumerate(stamps):
        if stamp and first_rows.setdefault(stamp, row) != row:
            whose = f" for entity {quote(stamp[0])}" if stamp[0] else ""
            remedy = "Remove one of the rows" + (
                "" if stamp[0] else ", or name the units with entity="
            )
            raise DataError(
                f"The time {shorten(time.name)} = {shorten(time.cells[row])} is repeated{whose}, "
                f"in {time.place(first_rows[stamp])} and {time.place(row)}. {remedy}."
            )
