"""What Newton's method needs in order to run in floats, and other digits that can be spared.

A step need only point uphill, since the next one mends its errors. So it can be solved roughly. The
chapters' functions run on columns of floats as they do on symbols, and at a third of the cost of
exact ones. But X'WX in floats can lose every digit, so a fit is given only if enough are left.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul
from typing import Any, NamedTuple

from ..errors import SingularMatrixError
from ..exact import ratio
from ..least_squares import least_squares
from ..matrix import Vector
from ..moments import sums_of_products
from .column import Column, SparseColumn, binary_exponent
from .kernels import combination
from .tolerances import (
    LEAST_WEIGHT,
    LIKELIHOOD_ROUNDING,
    LONGEST_WORKING_RESIDUAL,
    MOST_CONDITION_IN_FLOATS,
)

_SHORT_BITS = 64  # more than a float shows, and few enough for quick sums


class RoughFit(NamedTuple):
    b: Vector
    fitted: Column


class RoughDesign:
    """The columns of X, rounded to floats.

    A sum of floats depends on the order of its terms. So that no result does, the rows are summed
    in the order of their values, in X and then in the `other` columns.
    """

    def __init__(self, X: Sequence[Column], other: Sequence[Sequence[float]] = ()) -> None:
        floats = [x if isinstance(x, SparseColumn) else x.floats() for x in X]
        # From the last column to the first, since the intercept tells no rows apart.
        keys = [values for values in reversed(floats) if isinstance(values, list)]
        if dummies := [x for x in X if isinstance(x, SparseColumn)]:
            # One arbitrary combination tells their rows apart, with no need to write out the zeros.
            keys.append(combination(dummies, [hash((j,)) for j in range(len(dummies))]).floats())
        rows = range(len(X[0]))
        self._rows = sorted(rows, key=list(zip(*keys, *other)).__getitem__)
        self._places = sorted(rows, key=self._rows.__getitem__)  # where each row has gone
        self._X = [x if x.is_ones() else self._in_order(values) for x, values in zip(X, floats)]
        # Dummies are eliminated first, while the zeros between them still make that nearly free.
        self._order = sorted(range(len(X)), key=lambda j: not isinstance(self._X[j], SparseColumn))

    def fit(self, y: Sequence[float], weights: Sequence[float]) -> RoughFit | None:
        """Weighted least squares, or None if floats cannot be trusted with it.

        >>> RoughDesign([Column([1, 1, 1]), Column([0, 1, 2])]).fit([1.0, 2, 3], [1.0, 2, 1]).b
        (1.0, 1.0)
        >>> RoughDesign([Column([1, 1]), Column([10**9, 10**9 + 1])]).fit([1.0, 2.0], [1.0, 1.0])
        """
        X = [self._X[j] for j in self._order]
        sums = sums_of_products(X, _picked(y, self._rows), _picked(weights, self._rows))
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
        Xb = [0.0] * len(self._rows)
        for x, factor in zip(self._X, b):
            if isinstance(x, SparseColumn):
                for row, value in x.entries.items():
                    Xb[row] += factor * value
            else:
                Xb = [so_far + factor * value for so_far, value in zip(Xb, x.numerators)]
        return _picked(Xb, self._places) if math.isfinite(sum(Xb)) else None

    def _in_order(self, x: SparseColumn | list[float]) -> Column:
        if isinstance(x, list):
            return _picked(x, self._rows)
        values: list[Any] = Column(list(x.entries.values()), x.denominator).floats()
        places = map(self._places.__getitem__, x.entries)
        return SparseColumn(dict(sorted(zip(places, values))), len(x))


def _picked(values: Sequence[Any], rows: Sequence[int]) -> Column:
    return Column([values[row] for row in rows])


def without_tiny_weights(r: Sequence[float], w: Sequence[float]) -> Sequence[float]:
    """Raise those that r cannot be divided by. That leaves we = r, and so the top, as it is."""
    largest = max(w)
    if min(w) > largest / LONGEST_WORKING_RESIDUAL:
        return w
    least = LEAST_WEIGHT * largest
    return [
        max(weight, least, abs(score) / LONGEST_WORKING_RESIDUAL) for score, weight in zip(r, w)
    ]


def shortened(x: Column) -> Column:
    """Positive values, such as roots, without the digits that could change no result."""
    return x.to_nearest(binary_exponent(ratio(min(x.numerators), x.denominator)) - _SHORT_BITS)


def largest_move(move: Sequence[float], index: Sequence[float]) -> float:
    """That of any row's index. A huge index has few decimals, so its move counts as a share."""
    if max(map(abs, index)) < 100:
        return max(map(abs, move))
    return max(abs(change) / max(1, abs(value) / 100) for change, value in zip(move, index))


def has_fallen(before: float, after: float) -> bool:
    """Whether a log-likelihood is lower by more than its rounding, or is no number at all."""
    return not after >= before - LIKELIHOOD_ROUNDING * abs(before)
