"""How rows belong together: in groups, which have totals, and in series, which have an order."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias

from .column import Column, SparseColumn, Values, column_of, common_multiple

Labels: TypeAlias = Sequence[Hashable]  # for each row, the name of its group


def is_constant_within(groups: Labels, values: Labels) -> bool:
    """Whether all the rows of any one group have the same value.

    >>> is_constant_within("aabb", [1, 1, 2, 2]), is_constant_within("aabb", [1, 1, 1, 2])
    (True, False)
    """
    return len(set(zip(groups, values))) == len(set(groups))


class Groups:
    """The groups that some labels name, numbered in order of first appearance.

    >>> groups = Groups("abab")
    >>> print(*groups.totals([1, 2, 3, 4]), "|", *groups.by_row([10, 20]))
    4 6 | 10 20 10 20
    """

    def __init__(self, labels: Labels) -> None:
        self.labels: list[Any] = list(dict.fromkeys(labels))
        numbers = {label: number for number, label in enumerate(self.labels)}
        self.numbers = list(map(numbers.__getitem__, labels))

    def __len__(self) -> int:
        return len(self.labels)

    def totals(self, values: Values) -> Column:
        """One total for each group."""
        x, totals = column_of(values), [0] * len(self)
        entries = x.sparse_entries()
        if entries is None:
            for number, value in zip(self.numbers, x.numerators, strict=True):
                totals[number] += value
        else:
            for row, value in entries.items():
                totals[self.numbers[row]] += value
        return Column(totals, x.denominator)

    def by_row(self, per_group: Values) -> Column:
        """For each row, the value that belongs to its group."""
        return column_of(per_group).take(self.numbers)


def split_by_label(x: Column, labels: Labels) -> dict[Any, Column]:
    """For each label, the column that is x in its rows and zero elsewhere: x times its dummy."""
    entries: dict[Hashable, dict[int, int]] = defaultdict(dict)
    for row, (label, value) in enumerate(zip(labels, x.numerators)):
        entries[label][row] = value
    return {
        label: SparseColumn(values, len(x), x.denominator, x.rounding)
        for label, values in entries.items()
    }


class GroupTotals:
    """The totals of keyed columns, gathered block by block. `index` gives each group's place."""

    def __init__(self, labels: Labels = (), columns: Mapping[Any, Column] | None = None) -> None:
        self.index: dict[Any, int] = {label: place for place, label in enumerate(labels)}
        self.columns: dict[Any, Column] = dict(columns or {})

    def __len__(self) -> int:
        return len(self.index)

    def include(self, other: GroupTotals) -> None:
        """Add the totals of further rows in place, since a copy would cost a pass over all groups.

        A group or a column that one side lacks is zero there.
        """
        places = [self.index.setdefault(label, len(self.index)) for label in other.index]
        for key in other.columns:
            self.columns.setdefault(key, Column([]))
        for totals in self.columns.values():
            totals.numerators += [0] * (len(self) - len(totals))
        for key, more in other.columns.items():
            denominator = common_multiple(self.columns[key].denominator, more.denominator)
            sums = self.columns[key].over(denominator)
            for place, value in zip(places, more.over(denominator)):
                sums[place] += value
            self.columns[key] = Column(sums, denominator)


Stamp: TypeAlias = tuple[str, int]  # the name of a series, and a period
Pairs: TypeAlias = Sequence[tuple[int, int]]  # a row, and the row one period before it


def earlier_rows(stamps: Sequence[Stamp | None], lag: int) -> list[int | None]:
    """For each row, the row of the same series `lag` periods before it, or None at a gap.

    >>> earlier_rows([("a", 0), ("a", 1), ("a", 3), ("b", 2)], 1)
    [None, 0, None, None]
    """
    row_of = {stamp: row for row, stamp in enumerate(stamps)}
    return [row_of.get((stamp[0], stamp[1] - lag)) if stamp else None for stamp in stamps]


class Timeline:
    """Rows with their stamps, in any order.

    `gaps` has each row's distance from the one before it in its series, or None for a first row.

    >>> timeline, x = Timeline([("a", 0), ("a", 1), ("a", 3), ("b", 2)]), [5, 7, 4, 9]
    >>> timeline.gaps, timeline.pairs
    ([None, 1, 2, None], [(1, 0)])
    >>> timeline.lag(x, 1), timeline.last_seen(x)
    (Column([0, 5, 0, 0]), Column([0, 5, 7, 0]))
    """

    def __init__(self, stamps: Sequence[Stamp]) -> None:
        self.stamps = stamps
        self.gaps: list[int | None] = [None] * len(stamps)
        self._next_row: dict[int, int] = {}
        for earlier, row in pairwise(sorted(range(len(stamps)), key=stamps.__getitem__)):
            if stamps[row][0] == stamps[earlier][0]:
                self._next_row[earlier], self.gaps[row] = row, stamps[row][1] - stamps[earlier][1]

    @staticmethod
    def consecutive(n: int) -> Timeline:
        """One series, in which each row is the next period."""
        return Timeline([("", period) for period in range(n)])

    @cached_property
    def pairs(self) -> Pairs:
        steps = self._next_row.items()
        return sorted((row, earlier) for earlier, row in steps if self.gaps[row] == 1)

    @property
    def longest(self) -> int:
        """The most rows that any one series has."""
        return max(Counter(name for name, _ in self.stamps).values())

    def lag(self, x: Values, k: int) -> Column:
        """The value k periods before each row, or 0 if there is none."""
        return _values_in(earlier_rows(self.stamps, k), column_of(x))

    def last_seen(self, x: Values) -> Column:
        """The value before each row, however long before, or 0 in the first row of a series."""
        x = column_of(x)
        if not isinstance(x, SparseColumn):
            return _values_in(self._last_rows, x)
        following = self._next_row
        moved = {following[row]: value for row, value in x.entries.items() if row in following}
        return SparseColumn(moved, len(x), x.denominator, x.rounding)

    @cached_property
    def _last_rows(self) -> list[int | None]:
        last_row = {row: earlier for earlier, row in self._next_row.items()}
        return list(map(last_row.get, range(len(self.stamps))))


def _values_in(rows: Sequence[int | None], x: Column) -> Column:
    values = x.numerators
    return Column([0 if row is None else values[row] for row in rows], x.denominator, x.rounding)
