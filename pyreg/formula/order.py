"""Lags, trends and autocorrelation follow an order of the rows, and someone must have stated it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

from ..errors import DataError, PyregError, counted
from ..tables.cells import RawColumn
from ..tables.numbers import scan
from ..tables.source import Source, each_column
from .design import Design, columns_in
from .evaluation import LAG_IS_MISSING, Evaluator
from .expression import Node


def require_plain_order(table: Source, parts: Iterable[Node], what: str) -> None:
    """Without time= or consecutive=True, only two kinds of table leave no doubt of their order.

    One holds nothing but the numbers that these parts of a model use. In the other, some column of
    dates rises from each row to the next. `what` names the thing that needs the order.
    """
    parts = list(parts)
    categories = [inner for part in parts if part.op == "C" for inner in part.walk()]
    numeric = set(columns_in(parts)) - set(columns_in(categories))
    found = each_column(table, table.names.names)
    columns = [column for column in found.values() if isinstance(column, RawColumn)]
    if numeric.issuperset(found) and all(map(_holds_numbers, columns)):
        return
    if not any(map(_holds_rising_dates, columns)):
        raise PyregError(
            f"{what} needs the order of the rows. Name the period with time=, or pass "
            "consecutive=True if each row is the next period. In a panel, also name the unit with "
            "entity=."
        )


def _holds_numbers(column: RawColumn) -> bool:
    return not (column.style.is_category or scan(column).words)


def _holds_rising_dates(column: RawColumn) -> bool:
    """Years count as dates, but other numbers of four digits do not."""
    from ..tables.dates import read_dates, without_zone

    try:
        dates = read_dates(column)
    except DataError:
        return False
    moments = [without_zone(date, True) for date in dates if date and 1600 <= date.year < 2200]
    return len(moments) == len(dates) and all(a < b for a, b in pairwise(moments))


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
