"""The chapter's guess and its descent, on a formula's curve, which may be undefined on the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from typing import cast

from ...fitting.on_rows import RegressionOnRows, regress_sample
from ...formula.sample import Sample
from ...methods.gauss_newton import MOST_STEPS, Guess, gauss_newton
from ...moments import Sums, sums_of_products
from ...numeric.column import Column
from ...numeric.solver import decimal_sums
from ...numeric.tolerances import DERIVATIVE_BITS, DERIVATIVE_ERROR, Rounding
from .curve import Curve, Parameters


class Point(Guess):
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
        return decimal_sums(sums_of_products(list(self.sample.X.values()), self.sample.y))

    @cached_property
    def regression(self) -> RegressionOnRows:
        """With its covariance, and a refusal of dependent columns. A step needs only `sums`."""
        return regress_sample(self.sample)


def descend(
    start: Point, linear: Sequence[str] = (), damping: int = 1, steps: int = MOST_STEPS
) -> Point:
    """One search. Any `linear` parameters are not damped, but solved for anew after each step."""

    def guess_at(curve: Curve, b: Parameters, y: object) -> Point:
        return start if b is start.b else with_best_linear(curve, b, linear)

    curve = start.curve
    return cast(Point, gauss_newton(curve, start.b, curve.y.rows, damping, steps, linear, guess_at))


def with_best_linear(curve: Curve, b: Parameters, linear: Sequence[str]) -> Point:
    """Variable projection: given the other parameters, one regression finds the linear ones."""
    if linear:
        origin = Point(curve, b | dict.fromkeys(linear, Decimal(0)), varying=linear)
        if origin.is_defined:
            b = origin.moved(origin.step)
    return Point(curve, b)


def _exact_column(name: str, values: list[float], length: float) -> Column:
    """Floats as integers. What is negligible beside their length would only slow the sums."""
    _, exponent = math.frexp(length)
    shift = max(0, DERIVATIVE_BITS - exponent)
    whole = list(map(math.floor, map(math.ldexp, values, repeat(shift))))
    return Column(whole, 1 << shift, Rounding.of(name, DERIVATIVE_ERROR), exponent + shift + 1)
