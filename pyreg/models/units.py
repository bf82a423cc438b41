"""Is a category really the units of a panel, though entity= does not say so?

Then the rows are not one series, and a lag taken in row order would reach into another unit.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise

from ..errors import DataError, PyregError, shorten
from ..formula.rows import Rows
from ..tables.labels import read_labels
from ..tables.source import Source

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

    for periods in _first_rows_of_each_column(table, rows.evaluator.kept):
        recur = 3 * len(set(periods)) <= 2 * len(periods)
        cells = list(zip(labels, periods))
        if by_level and recur and _rise_within_levels(cells):
            return True
        if not by_level and recur and _is_sorted_by(periods) and len(set(cells)) == len(cells):
            return True
    return False


def _first_rows_of_each_column(table: Source, kept: Sequence[int]) -> Iterator[list[str]]:
    """The labels in the rows used. The first block is enough to show how a table is laid out."""
    for name in table.names.named():
        try:
            first_block = next(table.select([name]).pieces())
            labels = read_labels(first_block()[name])
        except DataError:  # a column that the model does not use need not be readable
            continue
        if in_block := [labels[row] or "" for row in kept[: bisect_left(kept, len(labels))]]:
            yield in_block


def _rise_within_levels(cells: Sequence[tuple[str, str]]) -> bool:
    """Of two whole numbers or ISO dates, the later is the longer or else the later as text."""
    return all(
        level != next_level or (len(period), period) < (len(next_period), next_period)
        for (level, period), (next_level, next_period) in pairwise(cells)
    )


def _is_sorted_by(labels: Sequence[Hashable]) -> bool:
    return sum(1 for _ in groupby(labels)) == len(set(labels))


def _take_turns(labels: Sequence[Hashable]) -> bool:
    """Whether no two rows in a row have the same level."""
    return sum(1 for _ in groupby(labels)) == len(labels)
