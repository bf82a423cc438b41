"""Column totals by group, for absorbed effects and clustered errors."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import compress
from typing import Any

from .column import Column, binary_exponent
from .products import ONE, Key, Products

# Reciprocals of group weights are exact while their common denominator fits in this many bits,
# as that of row counts does. Past it they are rounded far below anything that a float can show.
RECIPROCAL_BITS = 3700


class GroupSums:
    """For each column, its total in each group. `index` gives a group's place in the columns."""

    def __init__(self) -> None:
        self.index: dict[Any, int] = {}
        self.columns: dict[Key, Column] = {}
        self._reciprocals: dict[bool, tuple[Column, bool]] = {}

    def add(
        self,
        labels: Sequence[Hashable],
        columns: Mapping[Any, Column],
        weights: Column | None = None,
    ) -> GroupSums:
        """Add each row, times its weight, to the group that its label names."""
        self._reciprocals.clear()
        index = self.index
        groups = [index.setdefault(label, len(index)) for label in labels]
        for key in columns:
            self.columns.setdefault(key, Column([]))
        for totals in self.columns.values():
            totals.numerators += [0] * (len(index) - len(totals))
        for key, column in columns.items():
            column = column.as_exact() * weights if weights else column
            denominator = math.lcm(self.columns[key].denominator, column.denominator)
            sums, values = self.columns[key].over(denominator), column.over(denominator)
            for group, value in zip(compress(groups, values), filter(None, values)):
                sums[group] += value
            self.columns[key] = Column(sums, denominator)
        return self

    def merge(self, other: GroupSums) -> GroupSums:
        return self.add(list(other.index), other.columns)

    def reciprocal_weights(self, exactly: bool = False) -> tuple[Column, bool]:
        """One over each group's total weight (its number of rows), and whether that is exact."""
        if exactly in self._reciprocals:
            return self._reciprocals[exactly]
        sizes = self.columns[ONE]
        common, is_exact = 1, True
        for size in set(sizes.numerators):
            common = math.lcm(common, size)
            if common.bit_length() > RECIPROCAL_BITS and not exactly:
                common = 1 << RECIPROCAL_BITS + max(0, binary_exponent(sizes.largest()))
                is_exact = False
                break
        top = common * sizes.denominator
        reciprocals = Column([top // size for size in sizes.numerators], common)
        return self._reciprocals.setdefault(exactly, (reciprocals, is_exact))

    def within(self, products: Products, exactly: bool = False) -> Products:
        """The sums of products of deviations from group means.

        Each group gives what the whole sample gives in Sxy = Σxy − ΣxΣy / n.
        """
        reciprocals, is_exact = self.reciprocal_weights(exactly)
        table = (products + Products.of(self.columns, -reciprocals)).table
        if not is_exact:  # what rounding the reciprocals leaves of a true zero
            dust = Fraction(1, 1 << RECIPROCAL_BITS - 8)
            for a in [a for a, row in table.items() if row.get(a, 0) <= dust * products[a, a]]:
                for b in table.pop(a):
                    table.get(b, {}).pop(a, None)
        return Products(products.n, table, products.rounding, raw=products)
