"""mean(), sd(), min() and max() in an expression: one number for each group of rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

from ..descriptive import mean, stdev
from ..numeric.column import Column
from ..numeric.tolerances import DOUBLE, Rounding


def summaries(
    function: str, x: Column, labels: Sequence[str], name: str
) -> tuple[list[str], Column]:
    """The groups that have this summary, and its values. `name` identifies their rounding.

    >>> summaries("mean", Column([1, 2, 6]), "aab", "mean(x)")
    (['a', 'b'], Column([3/2, 6]))
    """
    groups: dict[str, list[int]] = defaultdict(list)
    for label, numerator in zip(labels, x.numerators):
        groups[label].append(numerator)
    if function in ("min", "max"):
        extremes = list(map(min if function == "min" else max, groups.values()))
        return list(groups), Column(extremes, x.denominator, x.rounding)
    if function == "mean":
        means = Column.from_fractions([mean(group) / x.denominator for group in groups.values()])
        means.rounding = Rounding({}, x.largest_error())
        return list(groups), means
    spreads = {
        label: stdev([Fraction(numerator, x.denominator) for numerator in group])
        for label, group in groups.items()
        if len(group) > 1
    }
    rounding = Rounding.of(name, DOUBLE, x.largest_error())
    return list(spreads), Column.from_floats(list(spreads.values()), rounding)
