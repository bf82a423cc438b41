"""Is a category really the units of a panel, though entity= does not say so?

Then the rows are not one series, and a lag taken in row order would reach into another unit.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby

from ..errors import DataError, PyregError, shorten
from ..formula.rows import Rows
from ..tables.labels import read_labels
from ..tables.source import Source, each_column

_SEASONS = (2, 4, 5, 6, 7, 12, 24, 52, 53)  # the lengths of a calendar's cycles


def lags_across(unit: str) -> PyregError:
    return PyregError(
        f"Lags would follow row order, and run from one {shorten(unit)} into the next. Name a "
        "panel's unit with entity=, or the period of one series with time=."
    )


def are_stacked(labels: Sequence[Hashable]) -> bool:
    """Whether each level fills one stretch of rows, and they are too many or too even for regimes.

    >>> are_stacked("aabbcc"), are_stacked("aaabcc"), are_stacked("abcdabcd")
    (True, False, False)
    """
    sizes = list(Counter(labels).values())
    if len(sizes) < 3 or not _is_sorted_by(labels):
        return False
    return len(sizes) > 3 or sizes[0] <= sizes[1] == sizes[2]  # lags shorten the first


def require_no_units(rows: Rows, table: Source) -> None:
    """Refuse a category that is stacked, or that makes a grid of the rows with another column."""
    for factor in rows.design.formula.factors:
        labels = rows.categories.get(factor.key)
        if labels and (are_stacked(labels) or _has_periods(labels, rows, table)):
            raise lags_across(factor.typed)


def _has_periods(labels: Sequence[str], rows: Rows, table: Source) -> bool:
    """Whether some column repeats its values for each level, as a year does for each firm.

    The rows must be sorted by one of the two. Quarters within years look just like firms within
    years, so a category with as many levels as a calendar has seasons is taken for those.
    """
    levels, by_level = len(set(labels)), _is_sorted_by(labels)
    if levels < 2 or (not by_level and (levels in _SEASONS or not _take_turns(labels))):
        return False

    for column in each_column(table, table.names.named()).values():
        if isinstance(column, DataError):
            continue
        every_row = read_labels(column)
        periods = [every_row[row] for row in rows.evaluator.kept]
        recur = 3 * len(set(periods)) <= 2 * len(periods)
        is_grid = recur and len(set(zip(labels, periods))) == len(labels)
        if is_grid and (by_level or _is_sorted_by(periods)):
            return True
    return False


def _is_sorted_by(labels: Sequence[Hashable]) -> bool:
    return sum(1 for _ in groupby(labels)) == len(set(labels))


def _take_turns(labels: Sequence[Hashable]) -> bool:
    """Whether no two rows in a row have the same level."""
    return sum(1 for _ in groupby(labels)) == len(labels)
