"""Find the rows that add up others, and so are no observations. There are two rules.

1. A row labelled Total or the like is passed over if it adds up the rows above or below it. If it
   does not, but stands last or dwarfs the other rows, it is in doubt.
2. Any other row is in doubt if it is the sum of all the rest, and chance cannot explain that.

A row in doubt is refused, unless `totals=` says what to do with it.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress, islice
from operator import add, countOf, sub
from typing import NamedTuple

from ...errors import DataError, quote
from ..column import RawColumn
from ..numbers import scan
from .blocks import mentions
from .records import Record

_TOTAL = r"(?i)(.*\W)?(sub)?tota(ls?|le|al)(\W.*)?"
_MEANS = ("average", "avg", "mean")
# These words are also names and ratings, so they count only at either end of the table.
_SUMMARIES = frozenset(
    [
        *("sum", "summe", "gesamt", "insgesamt", "all", "overall", "count", "n", "median", *_MEANS),
        *("min", "minimum", "max", "maximum", "sd", "std", "stdev", "std dev", "std. dev."),
        "variance",
    ]
)
LAST_ROWS = 3  # an unlabelled total may have a row or two, such as means, beside it at the end


class Total(NamedTuple):
    line: int
    doubt: str = ""  # why it may be an observation after all


class _Row(NamedTuple):
    line: int
    values: list[float]  # in the columns of numbers, with 0 for a gap
    label: str = ""
    lacks_name: bool = False  # the table's first column of text is empty here


class _Sums(NamedTuple):
    rows: int
    totals: list[float]

    def plus(self, other: _Sums) -> _Sums:
        return _Sums(self.rows + other.rows, list(map(add, self.totals, other.totals)))

    def without(self, row: _Row) -> _Sums:
        return _Sums(self.rows - 1, list(map(sub, self.totals, row.values)))


def mentions_total(text: str) -> bool:
    return mentions(text, "otal") or mentions(text, "OTAL")


def labels_at_the_ends(first: list[Record], last: list[Record]) -> dict[int, str]:
    """The labels of the first row and of a run of last rows, if no other row has the same."""
    sample = {row.line: row for row in first + last}

    def label_of(row: Record) -> str:
        label = next((cell for cell in row.filled if _word(cell) in _SUMMARIES), "")
        label = label or next(filter(_says_total, row.filled), "")
        return label if label and sum(label in r.filled for r in sample.values()) == 1 else ""

    labels = {row.line: label for row in first[:1] if (label := label_of(row))}
    for row in reversed(last):
        if not (label := label_of(row)):
            break
        labels[row.line] = label
    is_a_name = [_word(label) for label in labels.values()] in (["max"], ["min"], ["n"])
    return {} if is_a_name else labels


def has_outsized_value(column: RawColumn) -> bool:
    """Whether one value dwarfs the rest of a block, as a total of the whole file would."""
    try:
        values = scan(column).values.numerators
    except DataError:  # that is for the reader of this column to report
        return False
    total = sum(values)
    top = max(values, default=0) if total >= 0 else min(values)
    if 3 * abs(top) < abs(total) or abs(top) <= 1:
        return False
    # Two values of half its size clear it, and they are usually among the first few.
    rivals = (value for value in values if 2 * abs(value) > abs(top))
    return len(list(islice(rivals, 2))) < 2


class Survey:
    """What one pass over a file's blocks must keep, to apply the rules at the end."""

    def __init__(self, width: int, at_the_ends: dict[int, str]) -> None:
        self._at_the_ends = at_the_ends
        self._labelled: list[_Row] = []
        # The rest is of the rows without a label. Labelled rows part them into runs.
        self._runs = [_Sums(0, [0.0] * width)]
        self._first: _Row | None = None
        self._largest: dict[int, _Row] = {}  # in each column
        self._last: list[_Row] = []
        self._sizes = [[0.0, 0.0] for _ in range(width)]  # each column's two largest
        self._nonzero = [0] * width
        self._units = [1.0] * width  # of each column's last digit
        self._nameless = 0

    def add(self, numeric: Sequence[RawColumn], text: Sequence[RawColumn]) -> None:
        lines = numeric[0].places
        columns = [self._floats(j, column) for j, column in enumerate(numeric)]
        names = text[0].cells if text else ["name"] * len(lines)
        self._nameless += countOf(names, "")

        def row_at(i: int, label: str = "") -> _Row:
            return _Row(lines[i], [values[i] for values in columns], label, not names[i])

        labels, start = self._labels([*numeric, *text]), 0
        for i in [*sorted(labels), len(lines)]:
            run = _Sums(i - start, [sum(values[start:i]) for values in columns])
            self._runs[-1], start = self._runs[-1].plus(run), i + 1
            if i in labels:
                self._labelled.append(row_at(i, labels[i]))
                self._runs.append(_Sums(0, [0.0] * len(columns)))
                for values in columns:
                    values[i] = 0.0
        others = [i for i in range(len(lines)) if i not in labels]
        if others and not self._first:
            self._first = row_at(others[0])
        self._last = [*self._last, *map(row_at, others[-LAST_ROWS:])][-LAST_ROWS:]
        for j, values in enumerate(columns):
            self._nonzero[j] += len(values) - countOf(values, 0.0)
            ordered = sorted(values)
            largest = sorted(map(abs, ordered[:2] + ordered[2:][-2:]))[-2:]
            if largest and largest[-1] > max(self._sizes[j][-1], self._units[j]):
                self._largest[j] = row_at(values.index(max(ordered[0], ordered[-1], key=abs)))
            self._sizes[j] = sorted(self._sizes[j] + largest)[-2:]

    def totals(self) -> list[Total]:
        rows, totals = zip(*self._runs)
        grand = _Sums(sum(rows), list(map(sum, zip(*totals))))
        return sorted({*self._labelled_totals(grand), *self._unlabelled_totals(grand)})

    def _floats(self, j: int, column: RawColumn) -> list[float]:
        try:
            values = scan(column).values
            self._units[j] = min(self._units[j], 1 / values.denominator)
            return values.floats()
        except ValueError:  # numbers past the limits, which matter only if the column is used
            return [0.0] * len(column.cells)

    def _labels(self, columns: Sequence[RawColumn]) -> dict[int, str]:
        """The label of each row of the block that has one."""
        lines, ends = columns[0].places, self._at_the_ends
        labels = {lines.index(line): label for line, label in ends.items() if line in lines}
        for column in columns:
            if mentions_total("".join(column.cells)):
                words = set(filter(_says_total, set(column.cells)))
                rows = compress(range(len(lines)), map(words.__contains__, column.cells))
                labels.update({i: column.cells[i].strip() for i in rows})
        return labels

    def _labelled_totals(self, grand: _Sums) -> Iterable[Total]:
        adding = {
            row.line
            for i, row in enumerate(self._labelled)
            if any(self._adds_up(row, sums) for sums in (*self._runs[i : i + 2], grand))
            or (_word(row.label) in _MEANS and self._is_mean(row, grand))
        }
        counts = Counter(row.label for row in self._labelled)
        last_data = self._last[-1].line if self._last else 0
        has_total_below = any(line > last_data for line in adding)
        for row in self._labelled:
            is_last = row.line in self._at_the_ends and row.line > last_data
            larger = sum(abs(v) > sizes[-1] for v, sizes in zip(row.values, self._sizes))
            dwarfs = counts[row.label] == 1 and 2 * larger > sum(map(bool, row.values))
            if row.line in adding or (is_last and has_total_below):
                yield Total(row.line)
            elif is_last or dwarfs or 2 * len(adding) > len(self._labelled):
                yield Total(row.line, f"it is labelled {quote(row.label)}, but does not add up")

    def _unlabelled_totals(self, grand: _Sums) -> Iterable[Total]:
        doubt = "it is the sum of the other rows"
        suspects = {row.line: row for row in (self._first, *self._largest.values()) if row}
        for row in suspects.values():
            if self._is_sum_beyond_chance(row, grand.without(row)):
                yield Total(row.line, doubt)
        above = grand
        for count in range(1, len(self._last) + 1):
            ending = self._last[-count:]
            above = above.without(ending[0])
            for row in ending:
                if self._is_sum_beyond_chance(row, above):
                    yield Total(row.line, doubt)
                    means = (r for r in ending if r is not row and self._is_mean(r, above))
                    yield from (Total(r.line, "it is the mean of the other rows") for r in means)
                    return

    def _matches(self, row: _Row, sums: _Sums, most_error: float) -> list[int]:
        """The columns in which the row equals the sums, to within the rounding of their parts."""
        matches = []
        for j, (value, total) in enumerate(zip(row.values, sums.totals)):
            error, unit = abs(value - total), self._units[j]
            if value and error <= most_error * abs(value):
                rounding = max(unit * math.sqrt(sums.rows), _last_digit(value) / 2)
                if error <= rounding + 1e-9 * abs(value):
                    matches.append(j)
        return matches

    def _adds_up(self, row: _Row, sums: _Sums) -> bool:
        """One column is enough, as rates may stand beside a sum, unless it has a single digit."""
        matches = self._matches(row, sums, most_error=0.12)
        if sums.rows > 1 and any(abs(row.values[j]) >= 10 * self._units[j] for j in matches):
            return True
        return bool(matches) and len(matches) == sum(map(bool, row.values))

    def _is_mean(self, row: _Row, sums: _Sums) -> bool:
        pairs = [(v, total / max(1, sums.rows)) for v, total in zip(row.values, sums.totals) if v]
        near = [abs(v - mean) <= _last_digit(v) / 2 + 1e-9 * abs(v) for v, mean in pairs]
        return 2 * sum(near) >= max(1, len(near))

    def _is_sum_beyond_chance(self, row: _Row, sums: _Sums) -> bool:
        """Small numbers match by chance, so a match counts if it stands out or has three digits.

        It takes two such columns, and half of those that could count, or four. One is enough if it
        towers over its column, or if the row lacks the name that the others have.
        """
        rough = self._matches(row, sums, most_error=0.06)
        close = self._matches(row, sums, most_error=0.002) if rough else []
        counted = []
        for j in filter(self._could_be_summed, rough):
            size, (second, largest) = abs(row.values[j]), self._sizes[j]
            rival = second if size == largest else largest
            has_three_digits = size >= 100 * self._units[j]
            if has_three_digits and size >= 10 * rival:
                return True
            if size >= 2 * rival or (has_three_digits and j in close):
                counted.append(j)
        firm = [j for j in counted if abs(row.values[j]) >= 10 * self._units[j]]
        if firm and row.lacks_name and self._nameless <= LAST_ROWS:
            return True
        if row not in (self._first, *self._last):  # there are many more rows in the middle
            firm = [j for j in firm if j in close]
        if not firm or len(counted) < 2:
            return False
        could_count = sum(self._could_be_summed(j) for j, value in enumerate(row.values) if value)
        return len(counted) >= min(could_count / 2, 4)

    def _could_be_summed(self, j: int) -> bool:
        """Not a column of dummies, nor one with hardly any values."""
        return self._nonzero[j] > 3 and self._sizes[j][-1] > self._units[j]


def _word(cell: str) -> str:
    return cell.strip(" :*").lower()


def _says_total(cell: str) -> bool:
    return len(cell) < 60 and mentions_total(cell) and bool(re.fullmatch(_TOTAL, cell.strip()))


def _last_digit(value: float) -> float:
    """The unit of the value's last decimal place: 0.01 for 1.25, and 1 for 120."""
    return next((10.0**-places for places in range(16) if round(value, places) == value), 0.0)
