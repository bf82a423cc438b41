"""Which row comes a period before which: the order that lags and autocorrelation follow."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..errors import DataError, counted, quote, shorten
from ..numeric.groups import Stamp
from ..tables.cells import PLAIN, RawColumn, value_of
from ..tables.labels import read_labels
from ..tables.numbers import require_numbers, scan

if TYPE_CHECKING:
    from datetime import datetime

Time: TypeAlias = Fraction | int  # in a calendar's unit
FIRST_YEAR, LAST_YEAR = 1600, 2199  # no other number is taken for a year
_MICROSECONDS_IN_A_DAY = 86_400_000_000
_DAYS_IN_PERIODS = {28, 29, 30, 31, 89, 90, 91, 92, 365, 366}
_MONTH = "(0[1-9]|1[0-2])"
# With the year last (32024, 3.2024, 31032024), in two digits (240331), or with a time of day.
_DATE_IN_DIGITS = (
    r"\d{1,4}(19|20)\d\d|\d\d?\.(19|20)\d\d?"
    rf"|\d\d{_MONTH}[0-3]\d|(19|20)\d\d{_MONTH}[0-3]\d(\d\d)+"
)


class Calendar(NamedTuple):
    """Period p is the time `origin + p × step`."""

    unit: str  # "month", "week" (Stata's), "day", or "" for the column's own numbers
    origin: Fraction
    step: Fraction
    in_utc: bool = False  # not if all times share a time of day: summer time must then move none
    form: str = ""  # how codes such as 201901 were read: "ym", "yq", "serial" or "fractions"
    weekday: int | None = None  # to which weekly dates are moved; Monday is 0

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


def stamps_in_time_order(entities: Sequence[str | None], time: RawColumn) -> list[Stamp | None]:
    """The same once the rows are sorted by time, however far apart their times are."""
    return without_gaps(_stamps(entities, _times(entities, time, None)[1], time))


def without_gaps(stamps: Sequence[tuple[str, Time] | None]) -> list[Stamp | None]:
    """Each entity's times, numbered in order from 0.

    >>> without_gaps([("a", 7), ("a", 2), None, ("b", 5)])
    [('a', 1), ('a', 0), None, ('b', 0)]
    """
    in_order = sorted(filter(None, stamps))
    renumbered = dict(zip(in_order, stamps_in_row_order([entity for entity, _ in in_order])))
    return [renumbered[stamp] if stamp else None for stamp in stamps]


def stamps_by_time(
    entities: Sequence[str | None], time: RawColumn, calendar: Calendar | None = None
) -> tuple[list[Stamp | None], Calendar]:
    """Each row's entity and period. A period is the greatest step common to all the times."""
    found, times = _times(entities, time, calendar)
    stamps = _stamps(entities, times, time)
    known = {moment for _, moment in filter(None, stamps)}
    if calendar is None:
        origin = min(known, default=0)
        scale = math.lcm(*(moment.denominator for moment in known))
        step = math.gcd(*(int((moment - origin) * scale) for moment in known)) or scale
        calendar = found._replace(origin=Fraction(origin), step=Fraction(step, scale))
        if not found.unit:
            _require_true_step(calendar.step, sorted(known), times, time)
    # Whole numbers divide many times faster than fractions.
    start, length = (x if x.denominator > 1 else int(x) for x in (calendar.origin, calendar.step))
    periods = {}
    for moment in known:
        periods[moment], rest = divmod(moment - start, length)
        if rest or found.unit != calendar.unit:
            raise DataError(
                f"{time.cite(times.index(moment))}, which is not one of the fit's periods "
                f"(steps of {calendar.period})."
            )
    return [stamp and (stamp[0], periods[stamp[1]]) for stamp in stamps], calendar


def _times(
    entities: Sequence[str | None], time: RawColumn, learnt: Calendar | None
) -> tuple[Calendar, list[Time | None]]:
    """Each row's time, and a calendar that says in what unit. Its origin and step are not set."""
    calendar = Calendar("", Fraction(0), Fraction(1))
    time = time._replace(style=time.style._replace(value_labels=()))
    numbers = scan(time)
    if numbers.words and not numbers.count:
        return _from_dates(entities, time, calendar, learnt)
    require_numbers(time, numbers)
    labels = read_labels(time)
    values = {label: _number(label) for label in set(labels) if label}
    if _are_coded(time, values.values(), learnt):
        return _from_dates(entities, time, calendar, learnt)
    if not learnt and _may_be_serials(values.values()):
        serials = time._replace(style=time.style._replace(dates="serial"))
        found, times = _from_dates(entities, serials, calendar, None)
        if found.unit == "month" or found.weekday is not None:
            return found, times
    if (learnt.form == "fractions") if learnt else _are_twelfths(values.values()):
        calendar = calendar._replace(unit="month", form="fractions")
        # The quarter of a month keeps both the starts and the middles of months clear of an edge.
        values = {label: int(12 * year + Fraction(1, 4)) + 1 for label, year in values.items()}
    return calendar, [values[label] if label else None for label in labels]


def _number(label: str) -> Time:
    """A float's last digits are rounded away, so that steps of 0.1 are equal."""
    if label.isdecimal() and len(label) < 16:  # the usual case, and much quicker
        return int(label)
    value = value_of(label, PLAIN)
    if value is None:  # a Fraction such as 1/3, or a bool
        return Fraction(label) if "/" in label else int(label.lower() == "true")
    if value.denominator == 1:
        return value.numerator
    return Fraction(f"{float(value):.15g}") if 1e-300 < abs(value) < 1e15 else value


def _are_coded(time: RawColumn, values: Collection[Time], learnt: Calendar | None) -> bool:
    """Whether the numbers stand for dates, as 201901, 1990.1 and 20190131 do."""
    if learnt:
        return bool(learnt.unit) and learnt.form != "fractions"
    is_plain = all(value.denominator == 1 and value < 10_000 for value in values)
    if is_plain:  # years and counts, which need none of the rest
        return False
    from ..tables.dates import form_of_dates, typed_date

    if all(10**7 <= value < 10**8 for value in values):
        return all(typed_date(str(value)) for value in values)
    return form_of_dates(time) in ("ym", "yq")


def _may_be_serials(values: Collection[Time]) -> bool:
    """Whether these could be a spreadsheet's numbers for dates that lie weeks or months apart."""
    if not all(value.denominator == 1 and 10_000 <= value < 80_000 for value in values):
        return False
    gaps = {later - earlier for earlier, later in pairwise(sorted(set(values)))}
    return len(gaps) > 1 and min(gaps) >= 4


def _are_twelfths(years: Collection[Time]) -> bool:
    """Whether these are months as rounded fractions of a year: 1990, 1990.083, 1990.167."""
    if all((4 * year).denominator == 1 for year in years):  # quarters need no rounding
        return False
    if not all(FIRST_YEAR <= year < LAST_YEAR + 1 for year in years):
        return False
    first = min(years)
    months = [12 * (year - first) for year in years]
    are_distinct = len(set(map(round, months))) == len(months)
    return are_distinct and all(abs(float(month) - round(month)) < 0.11 for month in months)


def _require_true_step(
    step: Fraction, known: Sequence[Time], times: Sequence[Time | None], time: RawColumn
) -> None:
    """Where plain numbers lie unequally far apart, their common step may be no period.

    It is none for dates in digits. Nor is it for decimals, unless they are halves or quarters that
    mostly keep to it: one slip, as 1983.5 is among quarters, or some rounding would shorten it.
    """
    gaps = Counter(later - earlier for earlier, later in pairwise(known))
    if len(gaps) < 2:
        return
    counts_days = known[-1] > 10_000 and {gap / step for gap in gaps} <= _DAYS_IN_PERIODS
    # 9912 and 1912 could be years, but for the leap of 89 from each December to January.
    pattern = r"\d?\d" + _MONTH if 89 in gaps else _DATE_IN_DIGITS
    if counts_days or all(re.fullmatch(pattern, t) for t in set(read_labels(time)) if t):
        raise DataError(
            f"The times in {quote(time.name)} look like dates written as numbers, whose steps are "
            "not equal. Write them like 2024-03-31 or 2024-03, or number the periods."
        )
    if step.denominator > 4 or (step.denominator > 1 and gaps[step] < max(gaps.values())):
        # The likeliest slip has the fewest other times a step, or whole years, away from it.
        present, parts = set(known), Counter(t % 1 for t in known)
        company = {t: parts[t % 1] + len({t - step, t + step} & present) for t in reversed(known)}
        stray = min(company, key=company.__getitem__)
        raise DataError(
            f"{time.cite(times.index(stray))}, so the times are not equally spaced, or have been "
            "rounded. Correct it, give dates, number the periods, or pass consecutive=True."
        )


def _from_dates(
    entities: Sequence[str | None], time: RawColumn, calendar: Calendar, learnt: Calendar | None
) -> tuple[Calendar, list[Time | None]]:
    from ..tables.dates import CODED_FORMS, form_of_dates, read_dates, without_zone

    form = learnt.form if learnt and learnt.form in CODED_FORMS else form_of_dates(time)
    dates = read_dates(time._replace(style=time.style._replace(dates=form)))
    in_utc = learnt.in_utc if learnt else len({date.time() for date in dates if date}) > 1
    dates = [without_zone(date, in_utc) if date else None for date in dates]
    known = {date for date in dates if date}
    calendar = calendar._replace(unit="day", in_utc=in_utc, form=form)
    if learnt:
        calendar = calendar._replace(unit=learnt.unit or "day", weekday=learnt.weekday)
    elif len({date.time() for date in known}) == 1:
        calendar = _with_longest_unit(calendar, {(e, d) for e, d in zip(entities, dates) if d})
    times = {date: _in_units(date, calendar) for date in known}
    return calendar, [times[date] if date else None for date in dates]


def _with_longest_unit(calendar: Calendar, rows: set[tuple[str | None, datetime]]) -> Calendar:
    """Months or weeks, if the dates keep to one place in them and no entity has two in one.

    Weekends and holidays move a date by a few days, and that does not make the data daily.
    """
    from datetime import timedelta

    def has_one_in_each(longer: Calendar) -> bool:
        periods = {(entity, _in_units(date, longer)) for entity, date in rows}
        return len(periods) == len(rows) and len({period for _, period in periods}) > 1

    dates = sorted({date for _, date in rows})
    monthly = calendar._replace(unit="month")
    # A month that is too short for the usual day has its last day instead.
    days = [date.day for date in dates]
    last, weekdays = max(days), len({date.weekday() for date in dates})
    if all(date.day == last or (date + timedelta(days=1)).day == 1 for date in dates):
        return monthly
    if len({later - earlier for earlier, later in pairwise(dates)}) == 1:
        return calendar  # equal steps, such as 28 days, are taken as they are
    if all(date.timetuple().tm_yday in range(1, 359, 7) for date in dates) and weekdays > 1:
        return calendar._replace(unit="week")
    if last - min(days) <= 9 and has_one_in_each(monthly):
        return monthly
    [(weekday, count)] = Counter(date.weekday() for _, date in rows).most_common(1)
    weekly = calendar._replace(weekday=weekday)
    return weekly if 2 * count > len(rows) and has_one_in_each(weekly) else calendar


def _in_units(date: datetime, calendar: Calendar) -> Time:
    if calendar.unit == "month":
        return 12 * date.year + date.month
    if calendar.unit == "week":
        from ..tables.dates import stata_week

        return stata_week(date)
    day = date.toordinal() - 1  # day 0 is a Monday
    if calendar.weekday is not None:
        return day + (calendar.weekday - day + 3) % 7 - 3  # the nearest usual weekday
    seconds = 3600 * date.hour + 60 * date.minute + date.second
    microseconds = 1_000_000 * seconds + date.microsecond
    return day + Fraction(microseconds, _MICROSECONDS_IN_A_DAY) if microseconds else day


def _stamps(
    entities: Sequence[str | None], times: Sequence[Time | None], time: RawColumn
) -> list[tuple[str, Time] | None]:
    """Each row's entity and time, if it has both. No two rows may have the same."""
    stamps = [
        None if entity is None or moment is None else (entity, moment)
        for entity, moment in zip(entities, times)
    ]
    first_rows: dict[tuple[str, Time], int] = {}
    for row, stamp in enumerate(stamps):
        if stamp and first_rows.setdefault(stamp, row) != row:
            whose = f" for entity {quote(stamp[0])}" if stamp[0] else ""
            otherwise = "" if whose else ", or name the units with entity="
            raise DataError(
                f"The time {shorten(time.name)} = {shorten(time.cells[row])} is repeated{whose}, "
                f"in {time.place(first_rows[stamp])} and {time.place(row)}. Remove one{otherwise}."
            )
    return stamps
