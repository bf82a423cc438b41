"""Find the rows that sum up others, and so are no observations.

A row is passed over unasked only if its whole label is a word for total, and it is the sum of all
the other rows. These are refused, unless `totals=` says what to do with them:

1. Any other row whose whole label is a word for total.
2. A row labelled like "North total" that is the sum of the rows since the last total.
3. Near an end of the table, the sum of the rows before or after it, or their mean if so labelled.

All else is data. A sum must hold, to rounding, in every column used in which the row has a number.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from heapq import nlargest
from typing import NamedTuple

from ..errors import DataError, counted, quote
from .cells import RawColumn
from .numbers import scan

NEAR_AN_END = 5  # rows
SHORT_TABLE = 100  # rows; of a longer table, so many at each end are looked at first
FEWEST_ADDED = 4  # rows, for a sum that has no label

_TOTAL = r"(grand |sub-? ?)?(tota(ls?|le|al|ux)|sum(me)?|(ins)?gesamt)"
_SUBTOTAL = r"(sub)?total [^,]+|[^,]+ (sub)?total"
_MEAN = r"(.* )?(means?|averages?|avg\.?)( .*)?"
_STATISTIC = r"n|count|median|min(imum)?|max(imum)?|variance|sd|std?\.? ?(dev\.?)?|standard dev.*"


class Rows(NamedTuple):
    """Some rows of a table."""

    used: Sequence[RawColumn]
    text: Sequence[Sequence[str]]  # the cells of each column that may hold a row's label


class _Sums(NamedTuple):
    """Of some rows, column by column."""

    counts: list[int]
    totals: list[float]
    two_largest: list[list[float]]  # in size

    @staticmethod
    def of(columns: Iterable[Sequence[float | None]]) -> _Sums:
        present = [[value for value in column if value is not None] for column in columns]
        largest = [nlargest(2, map(abs, values)) for values in present]
        return _Sums(list(map(len, present)), list(map(sum, present)), largest)

    def plus(self, other: _Sums) -> _Sums:
        return _Sums(
            [a + b for a, b in zip(self.counts, other.counts)],
            [a + b for a, b in zip(self.totals, other.totals)],
            [sorted(a + b)[-2:] for a, b in zip(self.two_largest, other.two_largest)],
        )


class _Row(NamedTuple):
    place: int
    values: list[float | None]
    labels: list[str]

    def label_like(self, pattern: str) -> str:
        return next((label for label in self.labels if _reads(label, pattern)), "")

    def is_sum(self, of: _Sums) -> bool:
        return self._equals(of.totals, [count + 1 for count in of.counts])

    def is_mean(self, of: _Sums) -> bool:
        means = [total / max(1, count) for total, count in zip(of.totals, of.counts)]
        return max(of.counts) > 1 and self._equals(means, [1] * len(means))

    def stands_out(self, among: _Sums) -> bool:
        """Whether, in some column that is no dummy, it exceeds any two of them together."""
        pairs = zip(self.values, among.two_largest)
        return any(value and value != 1 and abs(value) > sum(two) for value, two in pairs)

    def is_exact_sum(self, of: _Sums) -> bool:
        """In two columns or more, as a total of gains and losses may be without standing out."""
        pairs = zip(self.values, of.totals)
        return sum(v not in (0, 1) and math.isclose(v or math.nan, t) for v, t in pairs) > 1

    def _equals(self, targets: list[float], roundings: list[int]) -> bool:
        """To within a tenth of itself, and the usual error of so many roundings to its digits."""
        cells = [(v, t, n) for v, t, n in zip(self.values, targets, roundings) if v is not None]
        return any(self.values) and all(
            abs(value - target) <= min(math.sqrt(n) * _last_digit(value) / 2, abs(value) / 10)
            or math.isclose(value, target, rel_tol=1e-6, abs_tol=0 if value else 1e-9)
            for value, target, n in cells
        )


def mentions_total(text: str) -> bool:
    """A quick look at a mass of text, which spares most tables the search for labels."""
    if not any(letter in text for letter in "tTuU"):
        return False
    text = text.lower()
    return "tota" in text or "gesamt" in text or bool(re.search(r"sum(?<!\wsum)(me)?\b", text))


def find_totals(
    blocks: Iterable[Rows],
    ends: Rows,
    has_label: bool,
    option: str | None,
    lines_below: int | None = None,
) -> list[int]:
    """The places of the rows to pass over.

    `ends` has the table's first and last rows, and `has_label` says if any row `mentions_total`.
    `lines_below` counts the notes under a file's table, which `footer=` would have to include.
    """
    columns, count = list(map(_floats, ends.used)), len(ends.used[0].places)
    near = [i for i in range(count) if min(i, count - 1 - i) < NEAR_AN_END]
    outer = [_row(ends, columns, i) for i in near]
    # A label that other rows have too is a category, as "average" is among ratings.
    means = {
        row.place
        for row in outer
        if (label := row.label_like(_MEAN)) and sum(cells.count(label) for cells in ends.text) == 1
    }
    if not (outer and (has_label or means or _may_hold_a_sum(outer, columns))):
        return []

    labelled, inner = _labelled_totals(blocks, {row.place for row in outer}, len(columns))
    data = [row for row in outer if row.place not in labelled]
    doubts = {
        place: f"it is labelled {quote(row.label_like(_TOTAL) or row.label_like(_SUBTOTAL))}, "
        "but is not the sum of all the other rows"
        for place, row in labelled.items()
    }
    ending: list[_Row] = []  # the last rows, from a summary of those above them on
    for apart in _sets_apart(outer):
        rest = _with(inner, [row for row in data if row not in apart])
        is_lone_end = count <= SHORT_TABLE and apart in (outer[:1], outer[-1:])
        found = _summaries(apart, rest, means, is_lone_end)
        doubts |= found
        if found and not ending and apart[-1] is outer[-1]:
            ending = apart
    is_plain = len(doubts) == len(labelled) == 1 and all(
        row.label_like(_TOTAL) and row.is_sum(_with(inner, data)) for row in labelled.values()
    )
    if doubts and not is_plain and option != "drop":
        raise _refusal(ends.used[0], doubts, ending, lines_below)
    return sorted(doubts)


def _may_hold_a_sum(outer: list[_Row], columns: list[list[float | None]]) -> bool:
    """A sum by rule 3 must show in the rows at the ends, so few tables need be read through."""

    def sums(rows: slice) -> _Sums:
        return _Sums.of(values[rows] for values in columns)

    count = len(columns[0])
    added = max(2, count - NEAR_AN_END)  # a sum includes so many of the first rows, or of the last
    first, last = sums(slice(added)), sums(slice(-added, None))
    if any(row.stands_out(first) or row.stands_out(last) for row in outer):
        return True
    return count <= SHORT_TABLE and (
        outer[0].is_exact_sum(sums(slice(1, None))) or outer[-1].is_exact_sum(sums(slice(-1)))
    )


def _labelled_totals(
    blocks: Iterable[Rows], outer: set[int], width: int
) -> tuple[dict[int, _Row], _Sums]:
    """The rows of rules 1 and 2, and the sums of all others but those at the `outer` places."""
    labelled: dict[int, _Row] = {}
    inner = since_total = nothing = _Sums.of([[]] * width)
    above: dict[int, str] = {}  # the last cell so far in each column of text
    for block in blocks:
        columns, places = list(map(_floats, block.used)), block.used[0].places
        singled_out = {places.index(place) for place in outer.intersection(places)}
        for j, cells in enumerate(block.text):
            words = set(cells) if mentions_total(" ".join(cells)) else set()
            totals = {word for word in words if _reads(word, _TOTAL)}
            subtotals = {word for word in words if _reads(word, _SUBTOTAL)}
            for i, cell in enumerate(cells if totals or subtotals else ()):
                repeats = cell == (cells[i - 1] if i else above.get(j))
                if cell in totals or (cell in subtotals and not repeats):
                    singled_out.add(i)
            above[j] = cells[-1] if cells else above.get(j, "")
        start = 0
        for i in [*sorted(singled_out), len(places)]:
            between = _Sums.of(values[start:i] for values in columns)
            inner, since_total, start = inner.plus(between), since_total.plus(between), i + 1
            if i == len(places):
                break
            row = _row(block, columns, i)
            if row.label_like(_TOTAL) or (row.label_like(_SUBTOTAL) and row.is_sum(since_total)):
                labelled[row.place], since_total = row, nothing
                continue
            since_total = _with(since_total, [row])
            if row.place not in outer:
                inner = _with(inner, [row])
    return labelled, inner


def _sets_apart(outer: list[_Row]) -> Iterator[list[_Row]]:
    """The rows that might sum up the rest: the last few, the first few, or any one of them.

    Each list starts with the row that stands next to the rest.
    """
    for count in range(1, NEAR_AN_END + 1):
        yield from (outer[-count:], outer[:count][::-1])
    yield from ([row] for row in outer[1:-1])


def _summaries(
    apart: list[_Row], rest: _Sums, means: set[int], is_lone_end: bool
) -> dict[int, str]:
    """Those of the rows apart that sum up the rest, by rule 3, and any statistics beside them."""

    def is_sum(row: _Row) -> bool:
        is_marked = row.stands_out(rest) or (is_lone_end and row.is_exact_sum(rest))
        return max(rest.counts) >= FEWEST_ADDED and is_marked and row.is_sum(rest)

    def doubt(row: _Row) -> str:
        if is_sum(row):
            return "it is the sum of other rows"
        if row.is_mean(rest):
            return "it is the mean of other rows"
        label = row.label_like(_STATISTIC)
        return label and f"it is labelled {quote(label)}, beside a sum or a mean"

    has_mean = any(row.place in means and row.is_mean(rest) for row in apart)
    has_sum = any(is_sum(row) and all(map(doubt, apart[:i])) for i, row in enumerate(apart))
    return {row.place: doubt(row) for row in apart if doubt(row)} if has_mean or has_sum else {}


def _refusal(
    column: RawColumn, doubts: dict[int, str], ending: list[_Row], lines_below: int | None
) -> DataError:
    first = min(doubts)
    where = column._replace(places=[first]).place(0)
    message = f"{where[0].upper()}{where[1:]} looks like a totals row: {doubts[first]}. "
    if any(row.place not in doubts for row in ending):  # totals="drop" would leave these in
        step = "remove them" if lines_below is None else f"pass footer={len(ending) + lines_below}"
        message += f"If the last {counted(len(ending), 'row')} are no observations, {step}. "
    return DataError(
        message + 'Pass totals="drop" to leave out only the totals and means, '
        'or totals="keep" if they are observations.'
    )


def _row(rows: Rows, columns: list[list[float | None]], i: int) -> _Row:
    labels = [cells[i] for cells in rows.text]
    return _Row(rows.used[0].places[i], [values[i] for values in columns], labels)


def _with(sums: _Sums, rows: list[_Row]) -> _Sums:
    return sums.plus(_Sums.of(zip(*(row.values for row in rows)))) if rows else sums


def _reads(label: str, pattern: str) -> bool:
    return len(label) < 60 and bool(re.fullmatch(pattern, label.strip().strip(" :*").lower()))


def _floats(column: RawColumn) -> list[float | None]:
    """None where a cell holds no number."""
    try:
        numbers = scan(column)
        values: list[float | None] = list(numbers.values.floats())
    except (ValueError, OverflowError):  # numbers past the limits are for the fit to report
        return [None] * len(column.cells)
    for row in numbers.missing + numbers.words:
        values[row] = None
    return values


def _last_digit(value: float) -> float:
    """The unit of the last decimal place, among the seven digits that any float holds.

    >>> _last_digit(1.25), _last_digit(1200.0)
    (0.01, 1.0)
    """
    return 10.0 ** min(0, int(Decimal(f"{value:.7g}").as_tuple().exponent))
