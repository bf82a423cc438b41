"""Lags, trends and autocorrelation follow an order of the rows, and someone must have stated it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ..errors import DataError, PyregError, counted
from ..tables.cells import RawColumn
from ..tables.numbers import scan
from ..tables.source import Source, each_column
from .design import Design, columns_in
from .evaluation import LAG_IS_MISSING, Evaluator
from .expression import LAGS, Node
from .timeline import FIRST_YEAR, LAST_YEAR

if TYPE_CHECKING:
    from datetime import datetime


def require_plain_order(table: Source, parts: Sequence[Node], what: str) -> str:
    """Without time= or consecutive=True, the table must leave no doubt of its order.

    If it has dates or years, some column of them must rise from each row to the next, and that
    column's name is returned. If it has none, it must hold only the numbers that these parts of a
    model use. `what` names the thing that needs the order.
    """
    found = each_column(table, table.names.names)
    columns = {name: column for name, column in found.items() if isinstance(column, RawColumn)}
    numeric = set(columns_in(parts)) - _columns_inside(parts, ["C"])
    if numeric.issuperset(found) and all(map(_holds_numbers, columns.values())):
        lagged = _columns_inside(parts, LAGS)  # these are series, even if they stay near 2000
        if not any(_times_in(column) for name, column in columns.items() if name not in lagged):
            return ""
    for name, column in columns.items():
        if (times := _times_in(column)) and _rise(times, are_numbers=not scan(column).words):
            return name
    raise PyregError(
        f"{what} needs the order of the rows. Name the period with time=, or pass "
        "consecutive=True if each row is the next period. In a panel, also name the unit with "
        "entity=."
    )


def _columns_inside(parts: Iterable[Node], functions: Collection[str]) -> set[str]:
    return {name for part in parts if part.op in functions for name in columns_in(part.walk())}


def _holds_numbers(column: RawColumn) -> bool:
    return not (column.style.is_category or scan(column).words)


def _times_in(column: RawColumn) -> list[datetime | None]:
    """Each row's date, or nothing if this is no column of dates or years."""
    numbers = scan(column)
    if not numbers.words and numbers.values.largest() < FIRST_YEAR:
        return []  # as for most columns, which are spared a slow reading as dates
    from ..tables.dates import read_dates, without_zone

    try:
        dates = [date and without_zone(date, in_utc=True) for date in read_dates(column)]
    except DataError:
        return []
    return dates if all(FIRST_YEAR <= date.year <= LAST_YEAR for date in dates if date) else []


def _rise(times: Sequence[datetime | None], are_numbers: bool) -> bool:
    """Plain numbers must also skip no year: 1700, 1710, 1750 could as well be areas or prices."""
    known = list(filter(None, times))
    if are_numbers and any(later.year > earlier.year + 1 for earlier, later in pairwise(known)):
        return False
    return len(known) == len(times) and all(earlier < later for earlier, later in pairwise(known))


def notes_on_lags(design: Design, rows: Evaluator, excluded: Collection[int]) -> Iterator[str]:
    """Where lags were lost to gaps in time, and where they came from rows `excluded` by where=."""
    if design.calendar and (count := len(_rows_after_gaps(rows))):
        yield (
            f"Gaps in time leave {counted(count, 'row')} without a lag, as a period is "
            f"{design.calendar.period}. If each row is the next period, as with working days, pass "
            "consecutive=True."
        )
    sources = rows.earlier.values()
    if excluded and (count := sum(any(s[row] in excluded for s in sources) for row in rows.kept)):
        yield (
            f"In {counted(count, 'row')}, a lag comes from a row that where= leaves out. "
            "To reach k periods back, write lag(x, k) or diff(x, k)."
        )


def _rows_after_gaps(rows: Evaluator) -> set[int]:
    """Those that lack a lag because their series skips that period, not because it ends there."""
    lacking = {row: rows.stamps[row] for row, why in rows.reasons.items() if why == LAG_IS_MISSING}
    in_order = sorted(filter(None, rows.stamps))
    first, last = dict(reversed(in_order)), dict(in_order)
    return {
        row
        for lag, earlier in rows.earlier.items()
        for row, stamp in lacking.items()
        if stamp and earlier[row] is None and first[stamp[0]] < stamp[1] - lag < last[stamp[0]]
    }
