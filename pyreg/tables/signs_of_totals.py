"""Quick signs that a table may have a row of totals. Most have none, and are spared the search."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from itertools import filterfalse, islice

from ..errors import DataError
from ..numeric.packing import most_bits
from .column import MISSING_MARKS, RawColumn
from .numbers import scan

ROWS_AT_AN_END = 100  # that are looked at for notes and labels
MEANS = ("average", "avg", "mean")
# These words are also names and ratings, so they count only at either end of the table.
_SUMMARIES = frozenset(
    [
        *("sum", "summe", "gesamt", "insgesamt", "all", "overall", "count", "n", "median", *MEANS),
        *("min", "minimum", "max", "maximum", "sd", "std", "stdev", "std dev", "std. dev."),
        "variance",
    ]
)
_TOTAL = r"(?i)(.*\W)?(sub)?tota(ls?|le|al)(\W.*)?"


def mentions(text: str, word: str) -> bool:
    """Looking for one character is many times quicker, and rules out most blocks of numbers."""
    return max(word) in text and word in text


def mentions_total(text: str) -> bool:
    return mentions(text, "otal") or mentions(text, "OTAL") or mentions(text, "otaal")


def says_total(cell: str) -> bool:
    return len(cell) < 60 and mentions_total(cell) and bool(re.fullmatch(_TOTAL, cell.strip()))


def word_in(cell: str) -> str:
    return cell.strip(" :*").lower()


def labels_at_the_ends(rows: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """The labels of the first row and of a run of last rows, if no other row has the same.

    `rows` has the cells of a table's first and last rows, by their place.
    """

    def label_of(place: int) -> str:
        label = next((cell for cell in rows[place] if word_in(cell) in _SUMMARIES), "")
        label = label or next(filter(says_total, rows[place]), "")
        is_unique = label and sum(label in cells for cells in rows.values()) == 1
        return label.strip() if is_unique else ""

    places = sorted(rows)
    first = {place: label for place in places[:1] if (label := label_of(place))}
    last = {}
    for place in reversed(places):
        if not (label := label_of(place)):
            break
        last[place] = label
    return _unless_a_name(first) | _unless_a_name(last)


def _unless_a_name(labels: dict[int, str]) -> dict[int, str]:
    """With no other summary beside it, Max is a person and N is the north."""
    return {} if list(map(word_in, labels.values())) in (["max"], ["min"], ["n"]) else labels


def shows_sign_of_total(column: RawColumn, is_whole: bool = True) -> bool:
    """Whether a value is half of the column's sum, or dwarfs the others as a larger sum would.

    In one block of a long file only the second counts. Half of a block's sum is mere chance, and
    among many blocks it would nearly always be found.
    """
    try:
        values, bound = _numbers_in(column)
        total = sum(values)
        if not values or abs(total) > 4 * bound:
            return False
        top = max(values) if total >= 0 else min(values)
        if abs(top) == 1:  # dummies
            return False
        is_half = any(16 * abs(total - 2 * v) < abs(v) for v in (top, values[0], values[-1]))
        is_below_subtotals = top == values[-1] and 16 * abs(total - 3 * top) < abs(top)
        if is_whole and (is_half or is_below_subtotals):
            return True
        # Two values of half its size clear it, and they are usually among the first few.
        rivals = (value for value in values if 2 * abs(value) > abs(top))
        return 3 * abs(top) > abs(total) and len(list(islice(rivals, 2))) < 2
    except (DataError, OverflowError):  # that is for the reader of this column to report
        return False


def _numbers_in(column: RawColumn) -> tuple[Sequence[float], float]:
    """The values on any one scale, and a bound on their size where that comes cheaply."""
    cells, style = column.cells, column.style
    if style.cell_type is int and style.missing is MISSING_MARKS:
        return cells, math.inf
    if style.cell_type is float and style.missing is MISSING_MARKS:
        return list(filterfalse(math.isnan, cells)) if math.isnan(sum(cells)) else cells, math.inf
    if not style.file and not holds_numbers(column):
        return (), 0
    values = scan(column).values
    # The sums of a fit need this bound too, so it is kept.
    values.bits_bound = values.bits_bound or most_bits(values.numerators)
    return values.numerators, 1 << values.bits_bound


def holds_numbers(column: RawColumn) -> bool:
    """Going by its first cells."""
    try:
        start = scan(column.part(slice(20)))
    except DataError:
        return False
    return start.count >= len(start.words)
