"""Can a combination of some columns be above zero in a row, and below zero in none?

By Stiemke's theorem it cannot, just when some positive weights make the rows add up to zero. The
first phase of the simplex method looks for such weights, 1 + λ with λ ≥ 0. It starts with a slack
variable for each column's equation, and trades them for rows until no slack is left. If it gets
stuck before that, its prices are the combination. All is done in whole numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cmp_to_key
from operator import mul

from .column import Column
from .kernels import combination


def one_sided_combination(columns: Sequence[Column]) -> tuple[list[Fraction], list[int]] | None:
    """Its factors, and the rows in which it is above zero. Input rounding counts as zero.

    >>> one_sided_combination([Column([1, 0, -1]), Column([-1, 1, 1])])[1]
    [1]
    >>> one_sided_combination([Column([1, 0, -1])]) is None
    True
    """
    # Each column is turned to have a total of at most zero, so that its slack starts positive.
    signs = [-1 if x.total() > 0 else 1 for x in columns]
    whole = [Column(x.numerators) * sign for x, sign in zip(columns, signs)]
    tableau = _Tableau([-sum(x.numerators) for x in whole])
    while tableau.has_slack:
        prices = tableau.prices()
        factors = [-Fraction(p * s * x.denominator) for p, s, x in zip(prices, signs, columns)]
        values = -combination(whole, prices)
        worst = _worst_row(values, columns, factors)
        if worst is None:
            margins = (values - _input_rounding(columns, factors)).numerators
            rows = [row for row, margin in enumerate(margins) if margin > 0]
            return (factors, rows) if rows else None
        tableau.bring_in([x.numerators[worst] for x in whole])
    return None


def _worst_row(values: Column, columns: Sequence[Column], factors: list[Fraction]) -> int | None:
    """The one that is furthest below zero, if any is by more than its input rounding."""
    lowest = min(values.numerators)
    row = values.numerators.index(lowest)
    if lowest + _input_rounding([x.take([row]) for x in columns], factors)[0] < 0:
        return row
    margins = (values + _input_rounding(columns, factors)).numerators
    return margins.index(min(margins)) if min(margins) < 0 else None


def _input_rounding(columns: Sequence[Column], factors: list[Fraction]) -> Column:
    """A bound on that of the combination, in each row."""
    relative = [abs(c) * Fraction(x.rounding.relative) for x, c in zip(columns, factors)]
    absolute = sum(abs(c) * x.rounding.absolute for x, c in zip(columns, factors))
    return combination(list(map(abs, columns)), relative) + absolute


class _Tableau:
    """Each line has a basic variable's value and its row of the basis's inverse, over `scale`."""

    def __init__(self, targets: list[int]) -> None:
        size = len(targets)
        self.lines = [[t, *(int(i == j) for j in range(size))] for i, t in enumerate(targets)]
        self.slacks = set(range(size))  # the lines that still belong to a slack variable
        self.scale = 1

    @property
    def has_slack(self) -> bool:
        return any(self.lines[i][0] for i in self.slacks)

    def prices(self) -> list[int]:
        """A row's product with these is the rate at which bringing it in would cut the slack."""
        return list(map(sum, zip(*(self.lines[i][1:] for i in self.slacks))))

    def bring_in(self, row: list[int]) -> None:
        """It replaces the variable that it first drives to zero.

        Ties are settled by the rest of the line, which keeps the method from going round in a
        circle. The divisions leave no remainder, as in Bareiss's elimination.
        """
        lines = self.lines
        rates = [sum(map(mul, line[1:], row)) for line in lines]

        def compare(i: int, j: int) -> int:
            gaps = (a * rates[j] - b * rates[i] for a, b in zip(lines[i], lines[j]))
            return next(filter(None, gaps), 0)

        out = min((i for i, rate in enumerate(rates) if rate > 0), key=cmp_to_key(compare))
        pivot, pivot_line = rates[out], lines[out]
        for i, (line, rate) in enumerate(zip(lines, rates)):
            if i != out and (rate or pivot != self.scale):
                lines[i] = [(a * pivot - b * rate) // self.scale for a, b in zip(line, pivot_line)]
        self.scale = pivot
        self.slacks.discard(out)
