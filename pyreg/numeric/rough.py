"""Least squares many times over, as a search needs it, and other digits that can be spared.

A step of Newton's need only point uphill, since the next one mends its errors. The chapters'
functions run on columns of floats as they do on symbols, and at a third of the cost of exact ones.
But X'WX in floats can lose every digit, so a fit is given only if enough are left.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any, NamedTuple

from ..errors import SingularMatrixError
from ..exact import Number, ratio
from ..guard_digits import working_digits
from ..least_squares import least_squares
from ..matrix import Vector, dot
from ..moments import sums_of_products
from .column import Column, SparseColumn, Values, Variables, binary_exponent
from .groups import Groups, Labels
from .kernels import combination
from .solver import Solved, decimal_sums, to_decimal
from .tolerances import (
    LEAST_WEIGHT,
    LIKELIHOOD_ROUNDING,
    LONGEST_WORKING_RESIDUAL,
    MOST_CONDITION_IN_FLOATS,
    SETTLED_GAIN,
    SETTLED_MEANS,
)

_SHORT_BITS = 64  # more than a float shows, and few enough for quick sums
_MOST_SWEEPS = 60  # factors that need more are so loosely linked that an elimination is better


class RoughFit(NamedTuple):
    b: Vector
    fitted: Column


class RoughDesign:
    """The columns of X, rounded to floats, beside the effects of any absorbed `factors`.

    A sum of floats depends on the order of its terms. So that no result does, the rows are summed
    in the order of their values, in X and then in the `other` columns.
    """

    def __init__(self, X: list[Column], other: Sequence[Vector], factors: list[Labels]) -> None:
        floats = [x if isinstance(x, SparseColumn) or x.is_ones() else x.floats() for x in X]
        keys = [values for values in reversed(floats) if isinstance(values, list)]
        if dummies := [x for x in X if isinstance(x, SparseColumn)]:
            # One arbitrary combination tells their rows apart, with no need to write out the zeros.
            keys.append(combination(dummies, [hash((j,)) for j in range(len(dummies))]).floats())
        rows = range(len(X[0]))
        self._rows = sorted(rows, key=list(zip(*keys, *other, *factors)).__getitem__)
        self._places = sorted(rows, key=self._rows.__getitem__)  # where each row has gone
        self._X = [x if x.is_ones() else self._in_order(values) for x, values in zip(X, floats)]
        self._factors = [Groups([labels[row] for row in self._rows]) for labels in factors]
        # Dummies are eliminated first, while the zeros between them still make that nearly free.
        self._order = sorted(range(len(X)), key=lambda j: not isinstance(self._X[j], SparseColumn))

    def fit(self, y: Vector, weights: Vector) -> RoughFit | None:
        """Weighted least squares, or None if floats cannot be trusted with it.

        >>> RoughDesign([Column([0, 1, 5, 6])], [], ["aabb"]).fit([1.0, 3, 0, 2], [1.0] * 4)
        RoughFit(b=(2.0,), fitted=Column([1.0, 3.0, 0.0, 2.0]))
        """
        if self._factors and max(weights) > MOST_CONDITION_IN_FLOATS * min(weights):
            return None  # rows that link the groups might be too light to show in any mean
        z, w = Column(list(y)).take(self._rows), Column(list(weights)).take(self._rows)
        try:
            *X, z_within = (self._within(x, w) for x in (*self._X, z))
            sums = sums_of_products([X[j] for j in self._order], z_within, w)
            in_that_order, inverse, _, _ = least_squares(sums)
        except SingularMatrixError:
            return None
        b = tuple(value for _, value in sorted(zip(self._order, in_that_order)))
        squares = sums.XtX.diagonal
        if self._factors:  # rounding goes with the size of x, and not with that of its deviations
            squares = [(self._X[j] ** 2 * w).total() for j in self._order]
            X.append(z - z_within)  # what the effects fit, whose coefficient is the 1 below
        # Each of these products is a variance inflation factor, and at least 1.
        condition = sum(map(abs, map(mul, squares, inverse.diagonal)))
        fitted = self.times([*b, 1.0], X) if condition < MOST_CONDITION_IN_FLOATS else None
        return RoughFit(b, fitted) if fitted else None

    def times(self, b: Vector, X: Sequence[Column] = ()) -> Column | None:
        """Xb, or None if it overflows."""
        Xb: Any = [0.0] * len(self._rows)
        for x, factor in zip(X or self._X, b):
            if isinstance(x, SparseColumn):
                for row, value in x.entries.items():
                    Xb[row] += factor * value
            else:
                Xb = plus_times(Xb, factor, x.numerators)
        return Column(Xb).take(self._places) if math.isfinite(sum(Xb)) else None

    def _within(self, x: Column, w: Column) -> Column:
        """Take away the means of each factor's groups in turn, until none is left."""
        if not self._factors:
            return x
        sizes = [groups.totals(w) for groups in self._factors]
        negligible = SETTLED_MEANS * (abs(x) * w).total() / w.total()
        for _ in range(_MOST_SWEEPS):
            taken: list[float] = []
            for groups, size in zip(self._factors, sizes):
                means = groups.totals(x * w) / size
                x -= groups.by_row(means)
                taken += means.numerators
            if max(map(abs, taken)) <= negligible:
                return x
        raise SingularMatrixError("The absorbed factors are all but unconnected.")

    def _in_order(self, x: Any) -> Column:
        if isinstance(x, list):
            return Column(x).take(self._rows)
        values: list[Any] = Column(list(x.entries.values()), x.denominator).floats()
        places = map(self._places.__getitem__, x.entries)
        return SparseColumn(dict(sorted(zip(places, values))), len(x))


class NearbyFits:
    """Its `coefficients` are those of least_squares.py, to a float's digits.

    An elimination takes k³ operations. But the inverse from the first fit turns what b leaves of
    the normal equations into a correction, in k². Each is bent so as to undo none of those before
    it, and taken as far as lowers e'e. These "conjugate gradients" arrive within about k steps.
    """

    def __init__(self, first: Solved) -> None:
        self._first, self._b = first, first.estimate.b

    def coefficients(self, X: Variables, y: Values, weights: Values | None = None) -> Vector:
        _, inverse, residual_ss, _ = self._first.estimate
        with working_digits(self._first.digits):
            _, XtX, Xty, _ = decimal_sums(sums_of_products(X, y, weights))
            b: Vector = list(map(to_decimal, self._b))
            left = plus_times(Xty, -1, XtX @ b)
            direction = inverse @ left
            gain = dot(left, direction)  # about the fall in e'e
            while gain > SETTLED_GAIN * to_decimal(residual_ss):
                reached = XtX @ direction
                length = gain / dot(direction, reached)
                b, left = plus_times(b, length, direction), plus_times(left, -length, reached)
                correction = inverse @ left
                last_gain, gain = gain, dot(left, correction)
                direction = plus_times(correction, gain / last_gain, direction)
        self._b = tuple(map(Fraction, b))
        return self._b


def plus_times(values: Vector, factor: Number, changes: Vector) -> Vector:
    return [value + factor * change for value, change in zip(values, changes)]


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
