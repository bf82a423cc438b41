"""A nonlinear formula on some rows: its residuals and their derivatives at any parameters."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import repeat
from operator import mul
from typing import TypeAlias

from ...errors import FormulaError, quote
from ...exact import Number
from ...fitting.delta_method import evaluate
from ...fitting.on_rows import RegressionOnRows, regress_sample
from ...formula.constants import constant
from ...formula.design import column_key, variable
from ...formula.expression import Node
from ...formula.sample import Sample
from ...matrix import Matrix
from ...methods.derivatives import DERIVATIVES, Dual, apply, second_derivatives, value_and_gradient
from ...methods.gauss_newton import Guess
from ...moments import Sums, sums_of_products
from ...numeric.arrays import Array
from ...numeric.column import Column
from ...numeric.solver import decimal_sums
from ...numeric.tolerances import (
    DERIVATIVE_BITS,
    DERIVATIVE_ERROR,
    EXACT,
    ONE_OPERATION,
    UNDERFLOW,
    Rounding,
)

Parameters: TypeAlias = dict[str, Decimal]
Derivatives: TypeAlias = dict[str, list[float]]  # the columns of J, by parameter


def fixed_parts(part: Node, names: Sequence[str]) -> Iterator[Node]:
    """The largest parts that hold no parameter. They are computed once, and exactly."""
    part = part.bare()
    if not parameters_in(part, names):
        yield part
    elif part.op not in (*DERIVATIVES, "name"):
        raise FormulaError(
            f"{quote(part.typed)} cannot hold a parameter. Multiply with *, and keep "
            'parameters outside lag(), diff(), C(), "and", "or" and the functions of dates.'
        )
    else:
        for arg in part.args:
            yield from fixed_parts(arg, names)


def parameters_in(part: Node, names: Sequence[str]) -> list[str]:
    return [inner.value for inner in part.walk() if inner.op == "name" and inner.value in names]


class Curve:
    """y = f(x, b) + u. With weights, e and J are those of the rows multiplied by √w.

    `fixed` has the values of f's fixed parts by their keys. A constant has one for all rows.
    """

    def __init__(
        self,
        f: Node,
        names: Sequence[str],
        fixed: Mapping[str, Column],
        y: Column,
        weights: Column | None = None,
    ) -> None:
        self.f, self.names, self.n = f, names, len(y)
        self._exact_parts, self._exact_y, self._weights = fixed, y, weights
        self._parts = {key: Array(column.floats()) for key, column in fixed.items()}
        self._keys = {name: variable(name).key for name in names}
        self.y = Array(y.floats())
        self.root_weights = 1 if weights is None else apply("sqrt", Array(weights.floats()))

    @staticmethod
    def on(sample: Sample, f: Node, names: Sequence[str]) -> Curve:
        fixed = {}
        for part in fixed_parts(f, names):
            value = constant(part)
            if value is None:
                fixed[part.key] = sample.column(column_key([part.key]))
            else:
                fixed[part.key] = Column.constant(value, 1)
        return Curve(f, names, fixed, sample.y, sample.weights)

    def take(self, rows: Sequence[int]) -> Curve:
        fixed = {key: x if len(x) == 1 else x.take(rows) for key, x in self._exact_parts.items()}
        weights = None if self._weights is None else self._weights.take(rows)
        return Curve(self.f, self.names, fixed, self._exact_y.take(rows), weights)

    def at(self, b: Parameters, varying: Sequence[str]) -> tuple[list[float], Derivatives]:
        """The residuals, and the derivative of f in each of the varying parameters."""
        f, slopes = self.value_and_slopes(b, varying)
        return self._weighted(self.y - f), {j: self._weighted(slopes[j]) for j in varying}

    def value_and_slopes(
        self, b: Parameters, varying: Sequence[str]
    ) -> tuple[Array, dict[str, Array]]:
        """f and its derivatives, with no weights."""
        held = _as_floats(b)
        f, slopes = value_and_gradient(
            lambda free: self({**held, **free}), {j: held[j] for j in varying}
        )
        return f, {j: _as_array(slope) for j, slope in slopes.items()}

    def residuals_in_decimals(self, b: Parameters) -> list[float]:
        """For when y and f share so many digits that floats would leave few for y − f."""
        known = {key: Array(column.decimals()) for key, column in self._exact_parts.items()}
        known |= {self._keys[j]: Array([value]) for j, value in b.items()}
        e = Array(self._exact_y.decimals()) - evaluate(self.f, known)
        return self._weighted(Array(list(map(float, e.rows))))

    def curvature(self, b: Parameters, e: list[float], J: Derivatives) -> Matrix | None:
        """Σe ∂²f/∂b∂b′, or None if a second derivative is undefined.

        A second derivative can overflow where f and J do not, if the data are in extreme units. So
        each parameter is measured in a unit that moves f by about the length of e.
        """
        length = math.hypot(*e) or 1.0
        units = {j: min(max(length / (math.hypot(*J[j]) or 1.0), 1e-300), 1e300) for j in J}
        centre = _as_floats(b)
        second = second_derivatives(
            lambda moves: self({j: centre[j] + units[j] * moves[j] for j in J}),
            dict.fromkeys(J, Array([0.0])),
        )
        shares = self._weighted(Array(e) / length)
        totals = {}
        for (j, k), column in second.items():
            total = sum(map(mul, shares, _as_array(column).spread(self.n)))
            if not math.isfinite(total):
                return None
            totals[j, k] = Decimal(total) * Decimal(length) / Decimal(units[j]) / Decimal(units[k])
        return Matrix([totals.get((j, k), 0) for k in J] for j in J)

    @cached_property
    def linear(self) -> list[str]:
        """Parameters in which f is linear once the others are fixed: no second derivative."""
        second = second_derivatives(self.take([0]), dict.fromkeys(self.names, Array([1.0])))
        found: list[str] = []
        for j in self.names:
            if not any((j, k) in second for k in [*found, j]):
                found.append(j)
        return found

    @cached_property
    def total_ss(self) -> Decimal:
        """About what a flat line would leave: the yardstick of how much a fit explains."""
        mean = sum((self.y / self.n).rows)
        return Decimal(math.hypot(*self._weighted(self.y - mean))) ** 2

    def rounding(self, b: Parameters) -> Decimal:
        """How long the residuals could be from rounding alone, in the data and in computing f.

        Each intermediate result gets an ε of its own, as large as its rounding error. The slopes of
        f then say how much each of those errors moves it.
        """

        def with_its_error(part: Node, result: Dual | Array) -> Dual:
            dual = result if isinstance(result, Dual) else Dual(result, {})
            error = _rounding_error(dual.value, self._exact_parts.get(part.key))
            return Dual(dual.value, {**dual.slopes, part.key: error})

        f = evaluate(self.f, self._known(_as_floats(b)), with_its_error)
        moves = map(self._weighted, [*f.slopes.values(), _rounding_error(self.y, self._exact_y)])
        lengths = (math.hypot(*filter(math.isfinite, move)) for move in moves)
        return sum(map(Decimal, lengths), Decimal(UNDERFLOW))

    def __call__(self, b: Mapping[str, Number]) -> Number:
        return evaluate(self.f, self._known(b))

    def _known(self, b: Mapping[str, Number]) -> dict[str, Number]:
        return self._parts | {self._keys[j]: value for j, value in b.items()}

    def _weighted(self, column: Array) -> list[float]:
        rows: list[float] = (column * self.root_weights).spread(self.n)
        return rows


def _rounding_error(values: Array, data: Column | None) -> Number:
    """That of one operation on floats, and any input rounding if the values come from the data."""
    given = EXACT if data is None else data.rounding
    error: Array = values * (ONE_OPERATION + given.relative)  # only its size will count
    return apply("abs", error) + float(given.absolute) if given.absolute else error


def _as_floats(b: Parameters) -> dict[str, Array]:
    return {j: Array([float(value)]) for j, value in b.items()}


def _as_array(slope: Array | float) -> Array:
    """A slope that no row has touched, such as the 1 of an intercept, is a plain number."""
    return slope if isinstance(slope, Array) else Array([float(slope)])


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


def _exact_column(name: str, values: list[float], length: float) -> Column:
    """Floats as integers. What is negligible beside their length would only slow the sums."""
    _, exponent = math.frexp(length)
    shift = max(0, DERIVATIVE_BITS - exponent)
    whole = list(map(math.floor, map(math.ldexp, values, repeat(shift))))
    return Column(whole, 1 << shift, Rounding.of(name, DERIVATIVE_ERROR), exponent + shift + 1)
