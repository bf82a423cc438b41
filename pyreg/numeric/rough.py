"""Weighted least squares in floats, for the steps of a search that corrects its own errors.

The chapters' functions run on columns of floats as they do on symbols, and at a third of the cost
of exact ones. But X'WX in floats can lose every digit, so a fit is given only if enough are left.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from operator import mul
from typing import Any

from ..errors import PyregError, SingularMatrixError
from ..least_squares import fitted_values, least_squares
from ..matrix import Vector
from ..moments import sums_of_products
from .column import Column, SparseColumn
from .tolerances import MOST_CONDITION_IN_FLOATS


class RoughDesign:
    """The columns of X, rounded to floats."""

    def __init__(self, X: Iterable[Column]) -> None:
        self._X = list(map(_in_floats, X))
        # Dummies are eliminated first, while the zeros between them still make that nearly free.
        places = range(len(self._X))
        self._order = sorted(places, key=lambda j: not isinstance(self._X[j], SparseColumn))

    def fit(self, y: Sequence[Any], weights: Sequence[Any]) -> tuple[Vector, list[float]] | None:
        """b and the fitted values, or None if floats cannot be trusted with them.

        >>> RoughDesign([Column([1, 1, 1]), Column([0, 1, 2])]).fit([1.0, 2, 3], [1.0, 2, 1])
        ((1.0, 1.0), [1.0, 2.0, 3.0])
        >>> RoughDesign([Column([1, 1]), Column([10**9, 10**9 + 1])]).fit([1.0, 2.0], [1.0, 1.0])
        """
        X = [self._X[j] for j in self._order]
        sums = sums_of_products(X, Column(list(y)), Column(list(weights)))
        try:
            in_that_order, inverse, _, _ = least_squares(sums)
        except SingularMatrixError:
            return None
        b = tuple(value for _, value in sorted(zip(self._order, in_that_order)))
        # Each of these products is a variance inflation factor, and at least 1.
        condition = sum(map(abs, map(mul, sums.XtX.diagonal, inverse.diagonal)))
        fitted = self.combination(b) if condition < MOST_CONDITION_IN_FLOATS else None
        return (b, fitted) if fitted else None

    def combination(self, b: Vector) -> list[float] | None:
        """Xb, or None if it overflows."""
        try:
            values = fitted_values(self._X, b).floats()
        except (PyregError, OverflowError):
            return None
        return values if math.isfinite(sum(values)) else None


def _in_floats(x: Column) -> Column:
    if x.is_ones():
        return x
    entries = x.sparse_entries()
    nonzero = x if entries is None else Column(list(entries.values()), x.denominator)
    values: list[Any] = nonzero.floats()
    return Column(values) if entries is None else SparseColumn(dict(zip(entries, values)), len(x))
