"""What Newton's method needs in order to run in floats.

A step need only point uphill, since the next one mends its errors. So it can be solved roughly. The
chapters' functions run on columns of floats as they do on symbols, and at a third of the cost of
exact ones. But X'WX in floats can lose every digit, so a fit is given only if enough are left.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul
from typing import Any, NamedTuple

from ..errors import PyregError, SingularMatrixError
from ..least_squares import fitted_values, least_squares
from ..matrix import Vector
from ..moments import sums_of_products
from .column import Column, SparseColumn
from .kernels import combination
from .tolerances import (
    LEAST_WEIGHT,
    LIKELIHOOD_ROUNDING,
    LONGEST_WORKING_RESIDUAL,
    MOST_CONDITION_IN_FLOATS,
)

_PRIME = 2**61 - 1


class RoughFit(NamedTuple):
    b: Vector
    fitted: Column


class RoughDesign:
    """The columns of X, rounded to floats.

    A sum of floats depends on the order of its terms. So that no result does, the rows are summed
    in an order that follows from their values alone, in X and in the `other` columns.
    """

    def __init__(self, X: Sequence[Column], other: Sequence[Column] = ()) -> None:
        columns = [*X, *other]
        arbitrary = [pow(3, 1000 * j + 1000, _PRIME) for j in range(len(columns))]
        hashes = combination(columns, arbitrary).numerators
        self._rows = sorted(range(len(hashes)), key=hashes.__getitem__)
        self._places = sorted(range(len(hashes)), key=self._rows.__getitem__)
        self._X = list(map(self._in_floats, X))
        # Dummies are eliminated first, while the zeros between them still make that nearly free.
        self._order = sorted(range(len(X)), key=lambda j: not isinstance(self._X[j], SparseColumn))

    def fit(self, y: Any, weights: Any) -> RoughFit | None:
        """Weighted least squares, or None if floats cannot be trusted with it.

        >>> RoughDesign([Column([1, 1, 1]), Column([0, 1, 2])]).fit([1.0, 2, 3], [1.0, 2, 1]).b
        (1.0, 1.0)
        >>> RoughDesign([Column([1, 1]), Column([10**9, 10**9 + 1])]).fit([1.0, 2.0], [1.0, 1.0])
        """
        X = [self._X[j] for j in self._order]
        sums = sums_of_products(X, Column(y).take(self._rows), Column(weights).take(self._rows))
        try:
            in_that_order, inverse, _, _ = least_squares(sums)
        except SingularMatrixError:
            return None
        b = tuple(value for _, value in sorted(zip(self._order, in_that_order)))
        # Each of these products is a variance inflation factor, and at least 1.
        condition = sum(map(abs, map(mul, sums.XtX.diagonal, inverse.diagonal)))
        fitted = self.times(b) if condition < MOST_CONDITION_IN_FLOATS else None
        return RoughFit(b, fitted) if fitted else None

    def times(self, b: Vector) -> Column | None:
        """Xb, or None if it overflows."""
        try:
            Xb: list[Any] = fitted_values(self._X, b).floats()
        except (PyregError, OverflowError):
            return None
        return Column(Xb).take(self._places) if math.isfinite(sum(Xb)) else None

    def _in_floats(self, x: Column) -> Column:
        if x.is_ones():
            return x
        if isinstance(x, SparseColumn) and x.sparse_entries():
            x = SparseColumn(self._moved(x.entries), len(x), x.denominator)
        else:
            x = x.take(self._rows)
        entries = x.sparse_entries()
        nonzero = x if entries is None else Column(list(entries.values()), x.denominator)
        values: list[Any] = nonzero.floats()
        return (
            Column(values) if entries is None else SparseColumn(dict(zip(entries, values)), len(x))
        )

    def _moved(self, entries: dict[int, int]) -> dict[int, int]:
        return dict(sorted((self._places[row], value) for row, value in entries.items()))


def without_tiny_weights(r: Sequence[float], w: Sequence[float]) -> Sequence[float]:
    """Raise those that r cannot be divided by. That leaves we = r, and so the top, as it is."""
    largest = max(w)
    if min(w) > largest / LONGEST_WORKING_RESIDUAL:
        return w
    least = LEAST_WEIGHT * largest
    return [
        max(weight, least, abs(score) / LONGEST_WORKING_RESIDUAL) for score, weight in zip(r, w)
    ]


def largest_move(move: Sequence[float], index: Sequence[float]) -> float:
    """That of any row's index. A huge index has few decimals, so its move counts as a share."""
    if max(map(abs, index)) < 100:
        return max(map(abs, move))
    return max(abs(change) / max(1, abs(value) / 100) for change, value in zip(move, index))


def has_fallen(before: float, after: float) -> bool:
    """Whether a log-likelihood is lower by more than its rounding, or is no number at all."""
    return not after >= before - LIKELIHOOD_ROUNDING * abs(before)
