"""Find the rows that sum up others, and so are no observations.

A row is passed over unasked only if its whole label is a word for total, and it is exactly the sum
of all the other rows. These are in doubt, and are refused unless `totals=` says what to do:

1. Any other row with such a label, and a "North total" that is the sum of the rows since the last.
2. Near an end, the sum of the rows before it, after it or around it, or their mean if so labelled.

All else is data. A sum must hold in every column used in which the row has a number.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ..errors import DataError, listing, quote
from ..numeric.tolerances import written_rounding
from .cells import MISSING_MARKS, RawColumn
from .numbers import scan

NEAR_AN_END = 5  # rows
SHORT_TABLE = 100  # rows; of a longer table, so many at each end are looked at first
FEWEST_ADDED = 4  # rows, for a sum that has no label

_TOTAL = r"(grand |sub-? ?)?(tota(ls?|le|al|ux)|sum(me)?|(ins)?gesamt)"
_SUBTOTAL = r"(sub)?total [^,]+|[^,]+ (sub)?total"
_MEAN = r"(.* )?(means?|averages?|avg\.?)( .*)?"

Values: TypeAlias = Sequence[float | None]  # with None where a cell holds no number


class Rows(NamedTuple):
    """Some rows of a table."""

    used: Sequence[RawColumn]
    text: Sequence[Sequence[str]]  # the cells of each column that may hold a row's label


class _Sum(NamedTuple):
    """Of some numbers in one column."""

    added: int = 0
    total: float = 0.0
    two_largest: Sequence[float] = ()  # in size

    def plus(self, values: Values) -> _Sum:
        numbers = [value for value in values if value is not None]
        sizes = sorted([*self.two_largest, *map(abs, numbers)])
        return _Sum(self.added + len(numbers), self.total + sum(numbers), sizes[-2:])


class _Row(NamedTuple):
    place: int
    values: Values
    label: str  # the cell that calls it a total or a mean, if any does

    def is_sum(self, sums: list[_Sum]) -> bool:
        return any(self.values) and all(
            _agree(value, of.total, roundings=of.added + 1) for value, of in self._beside(sums)
        )

    def is_mean(self, sums: list[_Sum]) -> bool:
        return any(self.values) and all(
            of.added > 1 and _agree(value, of.total / of.added) for value, of in self._beside(sums)
        )

    def is_exact_sum(self, sums: list[_Sum]) -> bool:
        """As exact as a sum of floats can be."""
        return any(self.values) and all(
            abs(value - of.total) <= 1e-12 * max([abs(value), *of.two_largest])
            for value, of in self._beside(sums)
        )

    def exceeds_any_two(self, sums: list[_Sum]) -> bool:
        return any(abs(value) > sum(of.two_largest) for value, of in self._beside(sums))

    def _beside(self, sums: list[_Sum]) -> Iterator[tuple[float, _Sum]]:
        return ((value, of) for value, of in zip(self.values, sums) if value is not None)


def is_word_for_total(label: str) -> bool:
    return _reads(label, _TOTAL)


def mentions_total(text: str) -> bool:
    """A quick look at a mass of text, which spares most tables the search for labels."""
    if not any(letter in text for letter in "tTuU"):
        return False
    text = text.lower()
    return "tota" in text or "gesamt" in text or bool(re.search(r"sum(?<!\wsum)(me)?\b", text))


def find_totals(blocks: Iterable[Rows], ends: Rows, has_label: bool, drop: bool) -> list[int]:
    """The places of the rows to pass over, which with `drop` include those in doubt.

    `ends` has the table's first and last rows, and `has_label` says if any row `mentions_total`.
    """
    places = ends.used[0].places
    is_short = len(places) <= SHORT_TABLE
    if not (has_label or _may_hold_a_summary(ends, is_short)):
        return []
    near = {*places[:NEAR_AN_END], *places[-NEAR_AN_END:]}
    labelled, outer, middle = _read_through(blocks, near, len(ends.used))

    summaries = _summaries(outer, middle, labelled, is_short)
    doubts = labelled | {row.place: row for row in outer if row.place in summaries}
    if not doubts:
        return []

    last = doubts[max(doubts)]
    data = [row for row in outer if row.place not in doubts and any(row.values)]
    is_sum_of_all = last.is_exact_sum(_with_rows(middle, data))
    if len(doubts) == 1 and is_sum_of_all and is_word_for_total(last.label):
        return [last.place]
    # A row like "% change" or "SD" is not among those summed up, so dropping totals is not enough.
    unsummed = [] if is_sum_of_all else [r for r in summaries.get(last.place, []) if r in data]
    if unsummed or not drop:
        raise _refusal(ends.used[0], [doubts[place] for place in sorted(doubts)], unsummed)
    return sorted(doubts)


def _summaries(
    outer: list[_Row], middle: list[_Sum], labelled: dict[int, _Row], is_short_table: bool
) -> dict[int, list[_Row]]:
    """The rows of rule 2, by place, each with the rows that were set apart from those it sums up.

    The last few rows are set apart, or the first few, or any one. Only the one that stands next
    to the rest may be their sum.
    """
    counts = range(1, NEAR_AN_END + 1)
    at_an_end = [rows for count in counts for rows in (outer[-count:], outer[:count][::-1])]
    found: dict[int, list[_Row]] = {}
    for apart in filter(None, at_an_end + [[row] for row in outer[1:-1]]):
        rest = [row for row in outer if row not in apart and row.place not in labelled]
        sums, nearest = _with_rows(middle, rest), apart[0]
        is_marked = nearest.place in labelled or _is_beyond_chance(nearest, sums, is_short_table)
        if is_marked and nearest.is_sum(sums):
            found.setdefault(nearest.place, apart)
        for row in apart:
            if _reads(row.label, _MEAN) and row.is_mean(sums):
                found.setdefault(row.place, apart)
    return found


def _is_beyond_chance(row: _Row, sums: list[_Sum], is_short_table: bool) -> bool:
    """Numbers also add up by chance, so a sum must be large, or else exact in two columns."""
    numbers = [value for value in row.values if value]
    are_single_digits = all(value in range(-9, 10) for value in numbers)
    adds_enough = any(of.added >= FEWEST_ADDED and all(of.two_largest) for of in sums)
    if are_single_digits or not adds_enough:
        return False
    is_exact = is_short_table and len(numbers) > 1 and row.is_exact_sum(sums)
    return is_exact or row.exceeds_any_two(sums)


def _may_hold_a_summary(ends: Rows, is_short_table: bool) -> bool:
    """A quick look at the ends for what rule 2 needs, which spares most tables the search."""
    rows = range(len(ends.used[0].places))
    near = {*rows[:NEAR_AN_END], *rows[-NEAR_AN_END:]}
    if any(_reads(cells[i], _MEAN) for cells in ends.text for i in near):
        return True
    if not is_short_table:
        columns = list(map(_floats, ends.used))
        middle = [_Sum().plus(values[NEAR_AN_END:-NEAR_AN_END]) for values in columns]
        return any(_Row(i, [c[i] for c in columns], "").exceeds_any_two(middle) for i in near)
    values = _floats(ends.used[0])
    for i in near:
        before, after = sum(filter(None, values[:i])), sum(filter(None, values[i + 1 :]))
        value = values[i]
        if value is None or any(
            _agree(value, s, len(rows)) for s in (before, after, before + after)
        ):
            return True
    return False


def _read_through(
    blocks: Iterable[Rows], near: set[int], width: int
) -> tuple[dict[int, _Row], list[_Row], list[_Sum]]:
    """The rows of rule 1, those `near` an end, and the sums of all others."""
    labelled, outer = {}, []
    middle = since_total = nothing = [_Sum()] * width
    for block in blocks:
        columns, places = list(map(_floats, block.used)), block.used[0].places
        singled_out = {*_labelled_rows(block), *map(places.index, near.intersection(places))}
        start = 0
        for i in [*sorted(singled_out), len(places)]:
            if between := [values[start:i] for values in columns if start < i]:
                middle = list(map(_Sum.plus, middle, between))
                since_total = list(map(_Sum.plus, since_total, between))
            if i == len(places):
                break
            row, start = _row(block, columns, i), i + 1
            is_subtotal = _reads(row.label, _SUBTOTAL) and row.is_sum(since_total)
            if is_subtotal or is_word_for_total(row.label):
                labelled[row.place], since_total = row, nothing
            else:
                since_total = _with_rows(since_total, [row])
            if row.place in near:
                outer.append(row)
            elif row.place not in labelled:
                middle = _with_rows(middle, [row])
    return labelled, outer, middle


def _labelled_rows(block: Rows) -> Iterator[int]:
    """A run of rows labelled "Total population" is a series, so only its first is looked at."""
    for cells in block.text:
        if mentions_total(" ".join(cells)):
            totals = set(filter(is_word_for_total, set(cells)))
            subtotals = {word for word in set(cells) if _reads(word, _SUBTOTAL)}
            for i, (above, cell) in enumerate(zip(["", *cells], cells)):
                if cell in totals or (cell in subtotals and cell != above):
                    yield i


def _refusal(column: RawColumn, doubts: list[_Row], unsummed: list[_Row]) -> DataError:
    first, unit = doubts[0], "line" if column.style.file else "row"
    where = column._replace(places=[first.place]).place(0)
    if is_word_for_total(first.label):
        cause = f"it is labelled {quote(first.label)}, but is not the sum of all the other rows"
    else:
        cause = f"it is the {'mean' if _reads(first.label, _MEAN) else 'sum'} of other rows"
    message = f"{where[0].upper()}{where[1:]} looks like a totals row: {cause}. "
    rows = unsummed or doubts
    cited = f"{unit}{'s' if rows[1:] else ''} {listing(row.place for row in rows)}"
    if unsummed:
        return DataError(
            f"{message}It does not cover {cited}, which may be no data either. Remove the "
            f"{unit}s that are no observations (footer= leaves out a file's last lines), or pass "
            'totals="keep" and choose the rows with where=.'
        )
    remedy = f'totals="drop" to leave out {cited}, or totals="keep" if every row is an observation'
    return DataError(f"{message}Pass {remedy}.")


def _row(rows: Rows, columns: list[Values], i: int) -> _Row:
    cells = [column[i] for column in rows.text if column[i].lower() != column[i].upper()]  # words
    labels = (cell for kind in (_TOTAL, _SUBTOTAL, _MEAN) for cell in cells if _reads(cell, kind))
    return _Row(rows.used[0].places[i], [values[i] for values in columns], next(labels, ""))


def _with_rows(sums: list[_Sum], rows: list[_Row]) -> list[_Sum]:
    return list(map(_Sum.plus, sums, zip(*(row.values for row in rows)))) if rows else sums


def _reads(label: str, pattern: str) -> bool:
    return 0 < len(label) < 60 and bool(re.fullmatch(pattern, label.strip().strip(" :*").lower()))


def _floats(column: RawColumn) -> Values:
    try:
        if column.style.cell_type in (int, float) and column.style.missing is MISSING_MARKS:
            return [float(cell) if math.isfinite(cell) else None for cell in column.cells]
        numbers = scan(column)
        values: list[float | None] = list(numbers.values.floats())
    except (ValueError, OverflowError):  # numbers past the limits are for the fit to report
        return [None] * len(column.cells)
    for row in numbers.missing + numbers.words:
        values[row] = None
    return values


def _agree(value: float, target: float, roundings: int = 1) -> bool:
    """To within a tenth of the value, and the usual error of so many roundings to its digits.

    >>> _agree(19, 18, roundings=6), _agree(19, 18), _agree(3.67, 11 / 3)
    (True, False, True)
    """
    gap = abs(value - target)
    if not (math.isfinite(gap) and gap <= (abs(value) / 10 or 1e-9)):
        return False
    return gap <= max(math.sqrt(roundings) * written_rounding(value), 1e-6 * abs(value))
