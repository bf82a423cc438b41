"""Read a column of dates, as people write them."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from ..errors import DataError
from .column import RawColumn
from .labels import read_labels

_QUARTER = r"(\d{4})[-: ]?[Qq]([1-4])|[Qq]([1-4])[-: ]?(\d{4})"
_MONTH = r"(\d{4})[-/Mm](\d\d?)"
_YEAR_FIRST = r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
_YEAR_LAST = r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: 0?0:00(?::00)?)?"
_NAMED_MONTHS = (
    "%d %b %Y",
    "%d %B %Y",
    "%d-%b-%Y",
    "%b %d, %Y",
    "%B %d, %Y",
    "%b %Y",
    "%B %Y",
    "%b-%Y",
    "%b %d %Y",
    "%B %d %Y",
    "%d%b%Y",
)


def read_dates(column: RawColumn) -> list[datetime | None]:
    """Each cell's date. A year, quarter or month stands for its first day."""
    labels = read_labels(column)
    first_rows = {label: row for row, label in reversed(list(enumerate(labels))) if label}
    order = column.style.dates
    day_first = order == "dmy" if order else _is_day_first(column, first_rows)
    dates: dict[str | None, datetime | None] = {None: None}
    for label, row in first_rows.items():
        try:
            dates[label] = _date(label, day_first)
        except (ValueError, OverflowError):
            raise DataError(
                f"{column.cite(row)}, which is not a date. "
                "Write dates like 2024-03-31, 2024-03 or 2024Q1."
            ) from None
    return list(map(dates.__getitem__, labels))


def on_one_clock(dates: list[datetime | None], in_utc: bool) -> list[datetime | None]:
    """Without their zones: in UTC, or else as the local clock showed them."""
    return [
        date and date.replace(tzinfo=None) - in_utc * (date.utcoffset() or timedelta())
        for date in dates
    ]


def _is_day_first(column: RawColumn, first_rows: dict[str, int]) -> bool:
    """A part above 12 anywhere in the column settles the order of day and month."""
    matches = [match for label in first_rows if (match := re.fullmatch(_YEAR_LAST, label))]
    if any(int(match[1]) > 12 for match in matches):
        return True
    swappable = [first_rows[match[0]] for match in matches if int(match[1]) != int(match[2])]
    if swappable and all(int(match[2]) <= 12 for match in matches):
        raise DataError(
            f"{column.cite(min(swappable))}, a date whose day and month could be swapped. "
            'Pass dates="dmy" or dates="mdy", or write the year first: 2024-03-31.'
        )
    return False


def _date(text: str, day_first: bool) -> datetime:
    if match := re.fullmatch(_QUARTER, text):
        return datetime(int(match[1] or match[4]), 3 * int(match[2] or match[3]) - 2, 1)
    if match := re.fullmatch(_MONTH, text):
        return datetime(int(match[1]), int(match[2]), 1)
    if match := re.fullmatch(_YEAR_FIRST, text):
        return datetime(int(match[1]), int(match[2]), int(match[3]))
    if match := re.fullmatch(_YEAR_LAST, text):
        day, month = (match[1], match[2]) if day_first else (match[2], match[1])
        return datetime(int(match[3]), int(month), int(day))
    if re.match(r"\d{4}-\d\d-\d\d", text):
        # Python 3.10 reads neither a Z nor any fraction of a second but 3 or 6 digits long.
        text = re.sub(r"\.\d+", lambda part: f"{part[0]:0<7.7}", text.replace("Z", "+00:00"))
        return datetime.fromisoformat(text)
    for form in _NAMED_MONTHS:
        try:
            return datetime.strptime(text, form)
        except ValueError:
            continue
    raise ValueError(text)


def date_part(moment: datetime, part: str) -> int:
    """The year, quarter (1 to 4), month (1 to 12) or weekday (Monday is 1)."""
    if part == "quarter":
        return (moment.month + 2) // 3
    return moment.isoweekday() if part == "weekday" else int(getattr(moment, part))
