"""Least squares many times over, on columns that change little from one time to the next."""

from __future__ import annotations

from fractions import Fraction

from ..guard_digits import working_digits
from ..least_squares import Estimate
from ..matrix import Vector, dot
from ..moments import Sums
from .column import Values, Variables, column_of, columns_of
from .products import Products
from .solver import Solved, decimal_sums, solve_in_decimals, to_decimal

_SETTLED = 10**36  # e'e over the gain from a step, once b has more digits than a float
_LEAST_PROGRESS = 10  # the factor by which each step's gain must shrink


class NearbyFits:
    """Its `coefficients` are those of least_squares.py, to a float's digits.

    An elimination takes k³ operations. But the inverse from an earlier one turns what b leaves of
    the normal equations into a correction, in k². So eliminate only when corrections are slow.
    """

    def __init__(self, first: Solved) -> None:
        self._estimate: Estimate = first.estimate
        self._digits = first.digits

    def coefficients(self, X: Variables, y: Values, weights: Values | None = None) -> Vector:
        columns, w = dict(enumerate(columns_of(X))), None if weights is None else column_of(weights)
        products = Products.of(column_of(y), columns, w)
        if b := self._corrected(products.all_sums):
            self._estimate = self._estimate._replace(b=b)
        else:
            solved = solve_in_decimals(products, products.keys)
            self._estimate, self._digits = solved.estimate, solved.digits
        return self._estimate.b

    def _corrected(self, sums: Sums) -> Vector:
        """Nothing, if the last inverse is too far from that of these sums."""
        with working_digits(self._digits):
            _, XtX, Xty, _ = decimal_sums(sums)
            b = list(map(to_decimal, self._estimate.b))
            residual_ss, last_gain = to_decimal(self._estimate.residual_ss), None
            for _ in range(3 + len(b) // 4):  # any more would cost as much as an elimination
                left = [target - reached for target, reached in zip(Xty, XtX @ b)]
                correction = self._estimate.XtX_inverse @ left
                b = [value + change for value, change in zip(b, correction)]
                gain = abs(dot(left, correction))  # about the fall in e'e
                if gain * _SETTLED <= residual_ss:
                    return tuple(map(Fraction, b))
                if last_gain is not None and gain * _LEAST_PROGRESS > last_gain:
                    break
                last_gain = gain
        return ()
