"""Fixed effects at work: the panels chapter, applied to one absorbed factor or several.

The factor with the most levels is removed by subtracting its group means. Each further factor
enters as dummies, which are solved for but not reported.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..formula.sample import Sample
from ..matrix import Matrix
from ..methods.panels import within_sums
from ..moments import Sums
from ..numeric.column import Column
from ..numeric.groups import GroupTotals, split_by_label
from ..numeric.products import ONE, RESPONSE, Key, Products
from ..numeric.solver import independent
from ..numeric.tolerances import GROUP_SIZE_BITS, ZERO_SQUARE


class Effect(NamedTuple):
    """The key of the dummy for one level of a further absorbed factor."""

    factor: str
    level: Any


def effect_dummies(sample: Sample) -> dict[Key, Column]:
    ones = Column.constant(1, sample.n)
    dummies: dict[Key, Column] = {}
    for factor in list(sample.absorbed)[1:]:
        for level, dummy in split_by_label(ones, sample.absorbed[factor]).items():
            dummies[Effect(factor, level)] = dummy
    return dummies


class Absorbed:
    """`within` has the sums of deviations from the means of the first factor's groups."""

    def __init__(
        self, factors: Sequence[str], raw: Products, totals: GroupTotals, exactly: bool = False
    ) -> None:
        self.factors, self.totals = tuple(factors), totals
        sizes, bits = totals.columns[ONE], math.inf if exactly else GROUP_SIZE_BITS
        self.one_over_size = Column.constant(1, len(totals)).divided_by(sizes, bits)
        X_totals = [totals.columns[key] for key in raw.keys]
        sums = within_sums(raw.all_sums, X_totals, totals.columns[RESPONSE], self.one_over_size)
        if not exactly:
            sums = _with_true_zeros(sums, raw.all_sums)
        self.within = Products(raw.keys, sums, raw.rounding, raw)

    @cached_property
    def dummies(self) -> list[Key]:
        """Those of the further factors that are not redundant."""
        return self._needed_beside_groups(self.factors[1:])

    @property
    def count(self) -> int:
        """The number of parameters that the effects stand for."""
        return len(self.totals) + len(self.dummies)

    def count_of(self, factors: Sequence[str]) -> int:
        """The same for some of the factors on their own."""
        if self.factors[0] in factors:
            further = [factor for factor in factors if factor != self.factors[0]]
            return len(self.totals) + len(self._needed_beside_groups(further))
        return len(independent(self.within.raw, self._all_dummies(factors)))

    def levels(self, factor: str) -> Mapping[Any, object]:
        if factor == self.factors[0]:
            return self.totals.index
        return {dummy.level: dummy for dummy in self._all_dummies([factor])}

    @property
    def are_connected(self) -> bool:
        """Whether the data determine the sum of the effects for any choice of levels."""
        further = self.factors[1:]
        return len(self.dummies) == len(self._all_dummies(further)) - len(further)

    def _all_dummies(self, factors: Iterable[str]) -> list[Effect]:
        """In an order that does not depend on that of the rows."""
        dummies = sorted(key for key in self.within.keys if isinstance(key, Effect))
        return [dummy for factor in factors for dummy in dummies if dummy.factor == factor]

    def _needed_beside_groups(self, factors: Sequence[str]) -> list[Key]:
        dummies: list[Key] = []
        for factor in factors:
            dummies += self._all_but_one_of_each_connected_set(factor)
        return independent(self.within, dummies) if len(factors) > 1 else dummies

    def _all_but_one_of_each_connected_set(self, factor: str) -> list[Effect]:
        """Levels that occur in one group are connected, and then their within sum is not zero.

        The dummies of a connected set add up to those of its groups, so just one is redundant.
        """
        dummies = self._all_dummies([factor])
        unreached: set[Key] = set(dummies)
        redundant = set()
        for dummy in reversed(dummies):
            if dummy not in unreached:
                continue
            redundant.add(dummy)
            unreached.remove(dummy)
            to_visit: list[Key] = [dummy]
            while to_visit and unreached:
                neighbours = unreached.intersection(self.within.partners(to_visit.pop()))
                unreached -= neighbours
                to_visit += neighbours
        return [dummy for dummy in dummies if dummy not in redundant]


def _with_true_zeros(within: Sums, raw: Sums) -> Sums:
    """A column that is constant in each group has no deviations, even if sizes were rounded."""
    squares = zip((*within.XtX.diagonal, within.yty), (*raw.XtX.diagonal, raw.yty))
    *x_varies, y_varies = [part > ZERO_SQUARE * whole for part, whole in squares]
    XtX = Matrix(
        [total if varies and other else 0 for total, other in zip(row, x_varies)]
        for row, varies in zip(within.XtX, x_varies)
    )
    Xty = [total if varies and y_varies else 0 for total, varies in zip(within.Xty, x_varies)]
    return Sums(within.n, XtX, Xty, within.yty if y_varies else Fraction(0))
