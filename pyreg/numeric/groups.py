"""Totals by group: the one operation that clusters and fixed effects add to those of columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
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
