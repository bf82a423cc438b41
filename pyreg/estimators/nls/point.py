"""One guess at the parameters, and the regression of its residuals on the model's derivatives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import combinations, repeat
from operator import mul

from ...elimination import determinant
from ...fitting.on_rows import RegressionOnRows, regress_sample
from ...formula.sample import Sample
from ...matrix import Matrix, Vector
from ...methods.gauss_newton import damped, gauss_newton_step, promised_fall
from ...moments import Sums, sums_of_products
from ...numeric.column import Column
from ...numeric.solver import decimal_sums
from ...numeric.tolerances import (
    DERIVATIVE_BITS,
    DERIVATIVE_ERROR,
    FLOAT_SUMS,
    LEAST_DAMPING,
    NEAR_MINIMUM,
    Rounding,
)
from .curve import Curve, Parameters

_SAFE_LENGTH = 1e100  # of a column, so that no product of two leaves the range of floats


class Point:
    """b, its residuals e, and the derivatives J in the `varying` parameters, by default all."""

    def __init__(
        self,
        curve: Curve,
        b: Parameters,
        varying: Sequence[str] | None = None,
        in_decimals: bool = False,
    ) -> None:
        if not in_decimals:  # b is then just what the curve is computed at
            b = {j: Decimal(float(value)) for j, value in b.items()}
        self.curve, self.b = curve, b
        self.e, self.J = curve.at(b, curve.names if varying is None else varying)
        self._lengths = [math.hypot(*column) for column in self.J.values()]
        length = math.hypot(*self.e)
        self.is_defined = all(map(math.isfinite, [length, *self._lengths]))
        if in_decimals and self.is_defined:
            self.e = curve.residuals_in_decimals(b)
            length = math.hypot(*self.e)
            self.is_defined = math.isfinite(length)
        # √e'e counts as infinite where f or a derivative is undefined, so no search goes there.
        self.length = Decimal(length if self.is_defined else math.inf)

    @property
    def ss(self) -> Decimal:
        return self.length**2

    @cached_property
    def sample(self) -> Sample:
        columns = zip(self.J.items(), self._lengths)
        X = {j: _exact_column(j, values, length) for (j, values), length in columns}
        return Sample(_exact_column("", self.e, float(self.length)), X)

    @cached_property
    def sums(self) -> Sums:
        """J'J, J'e and e'e. A step needs them exactly only if floats would lose its digits."""
        lengths = [*self._lengths, float(self.length)]
        if all(1 / _SAFE_LENGTH < length < _SAFE_LENGTH for length in lengths):
            sums = _sums_in_floats([*self.J.values(), self.e], lengths)
            if determinant(sums.XtX) > FLOAT_SUMS * math.prod(sums.XtX.diagonal):
                return sums
        return decimal_sums(sums_of_products(list(self.sample.X.values()), self.sample.y))

    @cached_property
    def regression(self) -> RegressionOnRows:
        """With its covariance, and a refusal of dependent columns. A step needs only `sums`."""
        return regress_sample(self.sample)

    @cached_property
    def solvable_sums(self) -> Sums:
        """Columns of J may be dependent, or zero, on the way. A trace of damping gets past that."""
        charges = [square * LEAST_DAMPING if square else 1 for square in self.sums.XtX.diagonal]
        return damped(self.sums, charges)

    @cached_property
    def step(self) -> Vector:
        return gauss_newton_step(self.solvable_sums)

    @cached_property
    def promise(self) -> Decimal:
        """The fall in e'e that the undamped step promises. At a minimum it is zero."""
        return Decimal(promised_fall(self.sums, self.step))

    @property
    def is_near_minimum(self) -> bool:
        return self.promise <= NEAR_MINIMUM * self.ss

    def moved(self, d: Vector) -> Parameters:
        return self.b | {j: self.b[j] + change for j, change in zip(self.J, d)}


def _sums_in_floats(columns: Sequence[list[float]], lengths: Sequence[float]) -> Sums:
    """What `sums_of_products` gives, to a float's digits. The last column is the response."""
    products = [[Decimal(length) ** 2] * len(columns) for length in lengths]
    for i, j in combinations(range(len(columns)), 2):
        products[i][j] = products[j][i] = Decimal(math.fsum(map(mul, columns[i], columns[j])))
    *x_rows, y_row = products
    return Sums(len(columns[0]), Matrix(row[:-1] for row in x_rows), y_row[:-1], y_row[-1])


def _exact_column(name: str, values: list[float], length: float) -> Column:
    """Floats as integers. What is negligible beside their length would only slow the sums."""
    _, exponent = math.frexp(length)
    shift = max(0, DERIVATIVE_BITS - exponent)
    whole = list(map(math.floor, map(math.ldexp, values, repeat(shift))))
    return Column(whole, 1 << shift, Rounding.of(name, DERIVATIVE_ERROR), exponent + shift + 1)
