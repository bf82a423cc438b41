"""Read a column of dates, or of codes for periods, as people write them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from ..errors import DataError, quote
from .cells import RawColumn
from .labels import read_labels
from .numbers import scan

FIRST_SHORT_YEAR = 1940  # a year written in two digits lies in the century that starts here
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # from which a spreadsheet counts its days
CODED_FORMS = ("ym", "yq", "serial")  # in which a plain number stands for a date

_YEAR = r"(1[6-9]\d\d|2[01]\d\d)"
_THREE_PARTS = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b"
_CLOCK = r"(?i)(.*?),? (\d\d?):(\d\d)(?::(\d\d))? ?([AP]M)?"
# A year and a part of it: 201901, 20191, 2019.1 or 2019:01.
_CODE = _YEAR + r"([-.:]?)(\d{1,3})"
# The periods that are written with their year, each with its length in months.
_PERIODS = {
    r"(?P<year>\d{4})[-:/. ]?Q(?P<part>[1-4])": 3,
    r"(?P<part>Q[1-4]|[1-4]Q)[-:/ ]?(?P<year>\d{4}|\d\d)": 3,
    r"(?P<year>\d{4})[-:/. ]?(?P<part>I{1,3}|IV)": 3,
    r"(?P<year>\d{4})[- ]?[HS](?P<part>[12])": 6,
    r"(FY ?|YR)?(?P<year>\d{4})(?P<part>)": 12,
    r"(FY ?|YR)?(?P<year>\d{4})([-/]|[- ]?M)(?P<part>\d\d?)": 1,
    r"(?P<part>\d\d?)[-/](?P<year>\d{4})": 1,
}
_ROMAN = {"I": 1, "II": 2, "III": 3, "IV": 4}
_STATA_WEEK = r"(\d{4})w(0?[1-9]|[1-4]\d|5[012])"
# In English, whatever the locale of the calling program.
_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: f"M{n}" for n, name in enumerate(_NAMES.split(), 1) for end in (3, 4, 9)}
_WITH_MONTHS = ("%d M%m %Y", "M%m %d %Y", "M%m %Y", "%Y M%m", "%d M%m %y", "M%m %y")
_ADVICE = "Write dates like 2024-03-31, 2024-03, 2024Q1 or 2024-W09."


def read_dates(column: RawColumn) -> list[datetime | None]:
    """Each cell's date. A year, quarter, month or week stands for its first day."""
    labels = read_labels(column)
    form = form_of_dates(column)
    dates: dict[str | None, datetime] = {}
    for row, label in enumerate(labels):
        if not label or label in dates:
            continue
        cell = column.cells[row]
        try:
            if hasattr(cell, "start_time"):  # a pandas Period knows when its fiscal year starts
                dates[label] = cell.start_time.to_pydatetime()
            else:
                dates[label] = _date(label, form)
        except DataError as doubt:
            raise DataError(f"{column.cite(row)}, {doubt}") from None
        except (ValueError, OverflowError):
            is_serial = label.isdigit() and len(label) == 5
            what = "may be a spreadsheet's number for a date" if is_serial else "is not a date"
            raise DataError(f"{column.cite(row)}, which {what}. {_ADVICE}") from None
    years = {date.year for label, date in dates.items() if str(date.year) not in str(label)}
    if years and form != "serial" and max(years) - min(years) >= 95:
        raise DataError(
            f"Column {quote(column.name)} has years of two digits that run through "
            f"{FIRST_SHORT_YEAR % 100}, so their century is unclear. Write them in four digits."
        )
    return list(map(dates.get, labels))


def stata_week(date: datetime) -> int:
    """Counted from the year 0. A year has 52: the first starts on 1 January, the last is long."""
    return 52 * date.year + min((date.timetuple().tm_yday - 1) // 7, 51)


def start_of_stata_week(week: int) -> datetime:
    return datetime(week // 52, 1, 1) + timedelta(weeks=week % 52)


def typed_date(text: str, form: str = "") -> datetime | None:
    """The date that a condition's text names, or None if it names none."""
    try:
        return _date(text.strip(), order_of_dates(text, [{text}]) or form)
    except DataError as doubt:
        raise DataError(f"The condition has {quote(text)}, {doubt}") from None
    except (ValueError, OverflowError):
        return None


def order_against(column: RawColumn, text: str) -> list[int | None]:
    """−1, 0 or 1 for each date, as it lies before, within or after the period that the text names.

    >>> order_against(RawColumn.of("d", ["2020-01-31", "2020-02-29", "2020-03-01"]), "2020-02")
    [-1, 0, 1]
    """
    if re.fullmatch(_YEAR + r"\.\d+", text) and not scan(column).words:  # such as 1957.25
        gaps = [float(label) - float(text) if label else None for label in read_labels(column)]
        return [None if gap is None else (gap > 0) - (gap < 0) for gap in gaps]
    named = typed_date(text, form_of_dates(column))
    if named is None:
        raise DataError(f"{quote(text)} is not a date, and other text has no order. {_ADVICE}")
    months = _months_in_period(text.strip().upper())

    def period(date: datetime) -> Any:
        date = without_zone(date, in_utc=named.tzinfo is not None)
        if months:
            return date.year, (date.month - 1) // months
        if re.fullmatch(_STATA_WEEK, text):
            return stata_week(date)
        if re.search(r"\d[- ]?[Ww]\d", text):
            return date.isocalendar()[:2]
        return date if ":" in text else date.date()

    dates, own = read_dates(column), period(named)
    periods = {date: period(date) for date in set(dates) if date}
    signs = {date: (found > own) - (found < own) for date, found in periods.items()}
    return [signs[date] if date else None for date in dates]


def _months_in_period(text: str) -> int:
    """Of a year, half, quarter or month; 0 for anything shorter."""
    for pattern, months in _PERIODS.items():
        if re.fullmatch(pattern, text):
            return months
    return 1 if len(re.findall(r"\d+|[A-Z]{3,}|W", text)) == 2 else 0


def without_zone(date: datetime, in_utc: bool) -> datetime:
    """The time in UTC, or else as the local clock showed it."""
    local = date.replace(tzinfo=None)
    return local - (date.utcoffset() or timedelta()) if in_utc else local


def date_part(moment: datetime, part: str) -> int:
    """The year, quarter (1 to 4), month (1 to 12) or weekday (Monday is 1)."""
    if part == "quarter":
        return (moment.month + 2) // 3
    return moment.isoweekday() if part == "weekday" else int(getattr(moment, part))


def order_of_dates(first: str, parts: Iterable[Collection[str]]) -> str:
    """The order of day and month, which a part above 12 anywhere in the column settles.

    With years of two digits, 20/01/31 could also have its year first. That is ruled out once the
    first parts are as varied as the last, as days are.

    >>> order_of_dates("1/2/2020", [{"1/2/2020"}, {"1/13/2020"}])
    'mdy'
    """
    if not re.match(_THREE_PARTS, first):
        return ""
    seen: set[tuple[int, ...]] = set()
    for part in parts:
        matches = filter(None, (re.match(_THREE_PARTS, text) for text in part))
        seen.update(tuple(map(int, match.groups())) for match in matches)
        if any(middle > 12 for _, middle, _ in seen):
            return "mdy"
        if any(start > 12 and end > 31 for start, _, end in seen):
            return "dmy"
    starts, ends = {start for start, _, _ in seen}, {end for _, _, end in seen}
    return "dmy" if 12 < max(starts) <= 31 and len(starts) >= len(ends) else ""


def form_of_dates(column: RawColumn) -> str:
    """The column's choice of dates=. Codes such as 201901 are "ym" (months) or "yq" (quarters)."""
    if column.style.dates in CODED_FORMS:
        return column.style.dates
    labels = read_labels(column)
    codes = [re.fullmatch(_CODE, label) for label in set(labels) if label]
    if not codes or None in codes:
        return column.style.dates
    years, (mark, *_), digits = zip(*(code.groups() for code in codes if code))
    is_one_year, width = len(set(years)) == 1, max(map(len, digits))
    # Beside 1990.09, the number 1990.1 is 1990.10.
    parts = {int(part.ljust(width, "0") if mark == "." else part) for part in digits}
    if mark == "-":  # 2019-4 is April, unless every year ends with it
        return "yq" if width == 1 and max(parts) == 4 and not is_one_year else ""
    if not mark and min(map(len, digits)) < width:  # 20199 and then 201910
        return "ym" if min(parts) >= 1 and max(parts) <= 12 else ""
    if min(parts) < 1 or max(parts) > (366 if width == 3 and not mark else 53):
        return ""
    if width == 1 and max(parts) <= 4 and (is_one_year or max(parts) > 2):
        return "yq"
    if width == 1 and max(parts) > 4:
        return "ym" if mark == ":" else ""
    if width == 2 and max(parts) <= 12 and (is_one_year or max(parts) > 4):
        return "ym"
    if is_one_year or (mark == "." and max(parts) > 12):
        return ""  # within one year, or as fractions of a year, these are right as plain numbers
    row = next(row for row, label in enumerate(labels) if label)
    raise DataError(
        f"{column.cite(row)}, which looks like a year and a part of it, but which part is unclear. "
        'Pass dates="ym" for months or dates="yq" for quarters, or write weeks like 2024-W09.'
    )


def _date(text: str, form: str) -> datetime:
    """Raises a DataError if the text has two readings, and a ValueError if it has none."""
    if form == "serial" and text.isdigit():
        return SPREADSHEET_EPOCH + timedelta(int(text))
    text = text.replace(" UTC", "Z")
    if re.match(r"\d{4}-\d\d-\d\d([T ]\d\d[-+:.\dZ]*)?$", text):
        # Python 3.10 reads neither a Z nor any fraction of a second but 3 or 6 digits long.
        text = re.sub(r"\.\d+", lambda part: f"{part[0]:0<7.7}", text.replace("Z", "+00:00"))
        return datetime.fromisoformat(text)
    if match := re.fullmatch(_CLOCK, text):
        hour = int(match[2])
        if match[5]:
            hour = hour % 12 + (12 if match[5].upper() == "PM" else 0)
        day = _date(match[1], form)
        return day.replace(hour=hour, minute=int(match[3]), second=int(match[4] or 0))
    if match := re.fullmatch(_THREE_PARTS, text):
        return _from_three_parts(match[1], match[2], match[3], form)
    if form in ("ym", "yq") and (match := re.fullmatch(_CODE, text)):
        is_month_after_point = form == "ym" and match[2] == "."
        part = int(match[3].ljust(2, "0") if is_month_after_point else match[3])
        return datetime(int(match[1]), part if form == "ym" else 3 * part - 2, 1)
    for pattern, months in _PERIODS.items():
        if match := re.fullmatch(pattern, text.upper()):
            earlier_parts = int(_ROMAN.get(match["part"], match["part"].strip("Q")) or 1) - 1
            return datetime(_full_year(match["year"]), 1 + months * earlier_parts, 1)
    if match := re.fullmatch(_STATA_WEEK, text):
        return start_of_stata_week(52 * int(match[1]) + int(match[2]) - 1)
    if match := re.fullmatch(r"(\d{4})(?:W|[- ][Ww])(\d\d?)", text):
        return datetime.fromisocalendar(int(match[1]), int(match[2]), 1)
    if match := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|" + _YEAR + r"(\d\d)(\d\d)", text):
        year, month, day_of_month = map(int, filter(None, match.groups()))
        return datetime(year, month, day_of_month)
    return _with_named_month(text)


def _from_three_parts(start: str, middle: str, end: str, order: str) -> datetime:
    if order == "ymd" and len(end) == 2:
        start, end = end, start
    elif order == "mdy":
        start, middle = middle, start
    elif order != "dmy" and (int(start) != int(middle) or int(start) > 12):
        raise DataError(
            'a date whose parts could be swapped. Pass dates="dmy", dates="mdy" or dates="ymd", '
            "or write it like 2024-03-31."
        )
    return datetime(_full_year(end), int(middle), int(start))


def _with_named_month(text: str) -> datetime:
    """31 March 2024, Mar 31, 2024, 31mar2024, Mar-24 and the like."""
    text = re.sub(r"^(mon|tues|wednes|thurs|fri|satur|sun)day", "", text.lower())
    words = " ".join(_MONTHS.get(word, word) for word in re.findall(r"\d+|[^-\d\s,./]+", text))
    for form in _WITH_MONTHS:
        with suppress(ValueError):
            date = datetime.strptime(words, form)
            return date.replace(year=_full_year(f"{date:%y}")) if "%y" in form else date
    raise ValueError(text)


def _full_year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    return FIRST_SHORT_YEAR + (int(digits) - FIRST_SHORT_YEAR) % 100
