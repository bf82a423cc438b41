"""Find the rows that add up others, and so are no observations. There are two rules.

1. A row labelled Total or the like is passed over if it adds up the rows above or below it. If it
   does not, but stands last or dwarfs the other rows, it is in doubt.
2. Any other row is in doubt if it is the sum of all the rest, against long odds. Told to drop
   totals, pyreg asks for no odds of a row that is the sum in every column.

A row in doubt is refused, unless `totals=` says what to do with it. A search reads every column, so
a table is searched only if it shows one of the signs in `signs_of_totals`.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from itertools import compress
from operator import add, countOf, sub
from typing import NamedTuple

from ..errors import DataError, quote
from .column import RawColumn
from .numbers import scan
from .signs_of_totals import MEANS, mentions_total, says_total, word_in

LONG_ODDS = 25_000  # to one, against a row being the sum of the others by chance
LAST_ROWS = 3  # an unlabelled total may have a row or two, such as means, beside it at the end
DIGITS_COMPARED = 7  # which even a float of single precision holds


class _Row(NamedTuple):
    place: int
    values: list[float]  # in the columns of numbers, with 0 for a gap
    label: str
    lacks_name: bool  # the table's first column of text is empty here
    has_ordinary_name: bool  # other rows have it too, and that is to clear it


class _Sums(NamedTuple):
    rows: int
    totals: list[float]

    def plus(self, other: _Sums) -> _Sums:
        return _Sums(self.rows + other.rows, list(map(add, self.totals, other.totals)))

    def without(self, row: _Row) -> _Sums:
        return _Sums(self.rows - 1, list(map(sub, self.totals, row.values)))


def find_totals(
    blocks: Iterable[tuple[Sequence[RawColumn], Sequence[RawColumn]]],
    at_the_ends: Mapping[int, str],
    option: str | None,
    by_numbers_alone: bool = True,
) -> list[int]:
    """The places of the rows to pass over. Each block is its columns of numbers and of text.

    Unless `by_numbers_alone`, the second rule applies only to a row that stands out by its name:
    one that is missing, or that no other row has.
    """
    survey = _Survey(at_the_ends, by_numbers_alone, expects_totals=option == "drop")
    for numeric, text in blocks:
        survey.add(numeric, text)
    doubts = survey.totals()

    def cite(place: int) -> str:
        where = numeric[0]._replace(places=[place]).place(0)
        return where[0].upper() + where[1:]

    if grand_total := survey.total_over_subtotals():
        raise DataError(
            f"{cite(grand_total)} looks like a grand total, above which subtotals have no label. "
            'Label each of them Total, or remove them, or pass totals="keep" if there are none.'
        )
    for place, doubt in doubts.items():
        if doubt and option != "drop":
            raise DataError(
                f"{cite(place)} looks like a totals row: {doubt}. Pass "
                'totals="drop" to leave such rows out, or totals="keep" if it is an observation.'
            )
    return sorted(doubts)


class _Summary:
    """Of one column's values, in the rows without a label."""

    def __init__(self) -> None:
        self.unit = math.inf  # of the last digit
        self.nonzero = 0
        self.largest = self.second_largest = 0.0  # in size

    def add(self, values: list[float]) -> None:
        sizes = sorted(map(abs, filter(None, values)))
        self.nonzero += len(sizes)
        sample = sizes[:: len(sizes) // 20 + 1]
        self.unit = min([self.unit, *map(_last_digit, sample)])
        known = [self.second_largest, self.largest, *sizes[-2:]]
        self.second_largest, self.largest = sorted(known)[-2:]

    def can_show_total(self) -> bool:
        """Not a column of dummies, nor one with hardly any values."""
        return self.nonzero > 3 and self.largest > self.unit

    def adds_up(self, value: float, total: float, rows: int) -> bool:
        """To within the rounding of the rows and of the value, if that is a small part of it."""
        rounding = max(min(self.unit, 1) * math.sqrt(rows), _rounding_of(value))
        return bool(value) and abs(value - total) <= min(rounding, abs(value) / 8)

    def odds(self, value: float, total: float) -> float:
        """Roughly, against so good a match: more for each digit, and more if the value stands out.

        A value that only repeats or doubles the next largest, as in 1, 2, 4, 8, shows nothing.
        """
        size = abs(value)
        rival = self.second_largest if size == self.largest else self.largest
        if math.isclose(size, rival, rel_tol=1e-3) or math.isclose(size, 2 * rival, rel_tol=1e-3):
            return 0
        closeness = size / (self.unit + 2 * abs(value - total))
        if not all(math.isclose(v, round(v, 6), rel_tol=1e-12) for v in (size, rival)):
            closeness = min(closeness, 1000)  # 1/7 + 2/7 = 3/7 in every digit, and that is no feat
        return closeness * min(size / rival, 100) ** 2


class _Survey:
    """What one pass over a table's blocks must keep, to apply the rules at the end."""

    def __init__(
        self, at_the_ends: Mapping[int, str], by_numbers_alone: bool, expects_totals: bool
    ) -> None:
        self._at_the_ends, self._by_numbers_alone = at_the_ends, by_numbers_alone
        self._expects_totals = expects_totals
        self._labelled: list[_Row] = []
        # The rest is of the rows without a label. Labelled rows part them into runs.
        self._runs: list[_Sums] = []
        self._columns: list[_Summary] = []
        self._first: list[_Row] = []
        self._largest: dict[int, _Row] = {}  # in each column
        self._last: list[_Row] = []
        self._nameless = 0

    def add(self, numeric: Sequence[RawColumn], text: Sequence[RawColumn]) -> None:
        places, columns = numeric[0].places, list(map(_floats, numeric))
        nothing = _Sums(0, [0.0] * len(columns))
        if not self._runs:
            self._runs, self._columns = [nothing], [_Summary() for _ in columns]
        names = text[0].cells if text else ["name"] * len(places)
        self._nameless += countOf(names, "")
        labels = self._labels([*numeric, *text])

        def row_at(i: int) -> _Row:
            values = [column[i] for column in columns]
            is_ordinary = not self._by_numbers_alone and countOf(names, names[i]) > 1
            return _Row(places[i], values, labels.get(i, ""), not names[i], is_ordinary)

        start = 0
        for i in [*sorted(labels), len(places)]:
            run = _Sums(i - start, [sum(values[start:i]) for values in columns])
            self._runs[-1], start = self._runs[-1].plus(run), i + 1
            if i in labels:
                self._labelled.append(row_at(i))
                self._runs.append(nothing)
                for values in columns:
                    values[i] = 0.0
        others = [i for i in range(len(places)) if i not in labels]
        self._first = self._first or list(map(row_at, others[:1]))
        self._last = [*self._last, *map(row_at, others[-LAST_ROWS:])][-LAST_ROWS:]
        for j, (summary, values) in enumerate(zip(self._columns, columns)):
            top = max(values, key=abs, default=0.0)
            if abs(top) > summary.largest:
                self._largest[j] = row_at(values.index(top))
            summary.add(values)

    def totals(self) -> dict[int, str]:
        """The place of each total, and why it may be an observation after all, if it may."""
        grand = reduce(_Sums.plus, self._runs)
        return dict([*self._labelled_totals(grand), *self._unlabelled_totals(grand)])

    def total_over_subtotals(self) -> int | None:
        """The last row, if it is half the sum of the rest, as when each value is counted twice."""
        grand = reduce(_Sums.plus, self._runs)
        for row in [*self._last[-1:], *self._labelled[-1:]]:
            rows, totals = grand if row.label else grand.without(row)
            # Chance does this far more often than it makes a whole sum.
            if self._odds(row, _Sums(rows, [total / 2 for total in totals])) > 200 * LONG_ODDS:
                return row.place
        return None

    def _labels(self, columns: Sequence[RawColumn]) -> dict[int, str]:
        """The label of each row of the block that has one."""
        places, ends = columns[0].places, self._at_the_ends
        labels = {places.index(place): label for place, label in ends.items() if place in places}
        for column in columns:
            if column.style.cell_type is str and mentions_total("".join(column.cells)):
                # What most rows say, such as "Population, total", sets none of them apart.
                counts, most = Counter(column.cells), max(2, len(places) // 2)
                words = {word for word in filter(says_total, counts) if counts[word] <= most}
                rows = compress(range(len(places)), map(words.__contains__, column.cells))
                labels.update({i: column.cells[i].strip() for i in rows})
        return labels

    def _labelled_totals(self, grand: _Sums) -> Iterator[tuple[int, str]]:
        matching = [
            row
            for i, row in enumerate(self._labelled)
            if any(self._adds_up(row, sums) for sums in (*self._runs[i : i + 2], grand))
            or (word_in(row.label) in MEANS and _share_of_means(row, grand) >= 0.5)
        ]
        # Of many rows with one label, a few may add up by chance.
        counts = Counter(row.label for row in self._labelled)
        matches = Counter(row.label for row in matching)
        adding = {row.place for row in matching if 2 * matches[row.label] >= counts[row.label]}
        last_data = self._last[-1].place if self._last else 0
        has_total_below = any(place > last_data for place in adding)
        for row in self._labelled:
            is_last = row.place in self._at_the_ends and row.place > last_data
            larger = sum(abs(v) > column.largest for v, column in zip(row.values, self._columns))
            dwarfs = counts[row.label] == 1 and 2 * larger > sum(map(bool, row.values))
            if row.place in adding or (is_last and (has_total_below or not any(row.values))):
                yield row.place, ""
            elif is_last or dwarfs or 2 * len(adding) > len(self._labelled):
                yield row.place, f"it is labelled {quote(row.label)}, but does not add up"

    def _unlabelled_totals(self, grand: _Sums) -> Iterator[tuple[int, str]]:
        doubt = "it is the sum of the other rows"
        for row in {row.place: row for row in [*self._first, *self._largest.values()]}.values():
            if self._is_sum(row, grand.without(row)):
                yield row.place, doubt
        above = grand
        for count in range(1, len(self._last) + 1):
            ending = self._last[-count:]
            above = above.without(ending[0])
            means = [row for row in ending if _share_of_means(row, above) == 1]
            sums = [row for row in ending if row not in means]
            if len(sums) == 1 and self._is_sum(sums[0], above):
                yield sums[0].place, doubt
                yield from ((row.place, "it is the mean of the other rows") for row in means)

    def _is_sum(self, row: _Row, sums: _Sums) -> bool:
        is_sum_throughout = any(row.values) and all(map(math.isclose, row.values, sums.totals))
        if self._expects_totals and is_sum_throughout and sums.rows > 1 and len(row.values) > 1:
            return True
        return self._odds(row, sums) > LONG_ODDS

    def _matches(self, row: _Row, sums: _Sums) -> list[int]:
        """The columns in which the row equals the sums."""
        cells = enumerate(zip(self._columns, row.values, sums.totals))
        return [j for j, (column, v, total) in cells if column.adds_up(v, total, sums.rows)]

    def _adds_up(self, row: _Row, sums: _Sums) -> bool:
        """One column is enough, as rates may stand beside a sum, unless it has a single digit."""
        matches = self._matches(row, sums)
        has_two_digits = (abs(row.values[j]) >= 10 * min(self._columns[j].unit, 1) for j in matches)
        if sums.rows > 1 and any(has_two_digits):
            return True
        return bool(matches) and len(matches) == sum(map(bool, row.values))

    def _odds(self, row: _Row, sums: _Sums) -> float:
        """Against the row matching the sums by chance, in as many columns as it does."""
        is_nameless = row.lacks_name and self._nameless <= LAST_ROWS
        if row.has_ordinary_name and not (is_nameless or row.label):
            return 0
        tried = [j for j, c in enumerate(self._columns) if row.values[j] and c.can_show_total()]
        matches = set(tried).intersection(self._matches(row, sums))
        each = (self._columns[j].odds(row.values[j], sums.totals[j]) for j in matches)
        # A match of one digit is too common to count. Ten good ones settle the matter.
        counted = sorted(odds for odds in each if odds >= 10)[-10:]
        stands_out = any(abs(row.values[j]) >= self._columns[j].largest for j in matches)
        if not counted or (len(counted) == 1 and not stands_out):
            return 0
        # Chance must pick the same row in each further column, but has many columns to pick from.
        odds: float = math.prod(counted) * sums.rows ** (len(counted) - 1)
        odds /= math.comb(len(tried), len(counted))
        if 1 < len(counted) < len(tried) / 2:  # a true total has sums in most of its columns
            odds /= 10
        return 1000 * odds if is_nameless else odds


def _share_of_means(row: _Row, sums: _Sums) -> float:
    """The share of the row's values that are the means of their columns."""
    pairs = [(v, total / max(1, sums.rows)) for v, total in zip(row.values, sums.totals) if v]
    near = [abs(value - mean) <= min(_rounding_of(value), abs(value) / 8) for value, mean in pairs]
    return sum(near) / max(1, len(near))


def _floats(column: RawColumn) -> list[float]:
    try:
        return scan(column).values.floats()
    except ValueError:  # numbers past the limits, which matter only if the column is used
        return [0.0] * len(column.cells)


def _last_digit(value: float) -> float:
    """The unit of the last digit that is not 0.

    >>> _last_digit(1.25), _last_digit(1200.0)
    (0.01, 100.0)
    """
    digits = Decimal(f"{value:.{DIGITS_COMPARED}g}").normalize()
    return float(f"1e{max(int(digits.as_tuple().exponent), -300)}")


def _rounding_of(value: float) -> float:
    """The most by which a value may have been rounded, when it was written or stored."""
    return min(_last_digit(value), 1) / 2 + abs(value) / 10.0**DIGITS_COMPARED
