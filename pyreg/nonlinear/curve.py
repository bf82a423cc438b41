"""A nonlinear formula on some rows: its residuals and their derivatives at any parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property, reduce
from itertools import repeat
from operator import add, mul
from typing import Any, TypeAlias

from ..errors import FormulaError, quote
from ..formula.expression import Node
from ..matrix import Matrix
from ..numeric.column import Column
from ..numeric.tolerances import DOUBLE, EXACT, Rounding
from .dual import ONES, OPERATIONS, ZEROS, Array, Dual, apply

Parameters: TypeAlias = dict[str, Decimal]
_UNDERFLOW = 1e-320


def fixed_parts(part: Node, names: Sequence[str]) -> Iterator[Node]:
    """The largest parts that hold no parameter. They are computed once, and exactly."""
    part = part.bare()
    if not parameters_in(part, names):
        yield part
    elif part.op not in (*OPERATIONS, "name"):
        raise FormulaError(
            f"{quote(part.typed)} cannot hold a parameter. Multiply with *, and keep "
            "parameters outside lag(), diff(), C() and the functions of dates."
        )
    else:
        for arg in part.args:
            yield from fixed_parts(arg, names)


def parameters_in(part: Node, names: Sequence[str]) -> list[str]:
    return [inner.value for inner in part.walk() if inner.op == "name" and inner.value in names]


def evaluate(
    part: Node,
    known: Mapping[str, Any],
    b: Mapping[str, Any],
    then: Callable[..., Any] | None = None,
) -> Any:
    """The value of an expression. `then` may alter each intermediate result."""
    part = part.bare()
    if part.key in known:
        value = known[part.key]
    elif part.op == "name":
        value = b[part.value]
    else:
        args = [evaluate(arg, known, b, then) for arg in part.args]
        value = reduce(add, args) if part.op == "+" else apply(part.op, *args)
    return then(part, value) if then else value


def variables(b: Parameters, varying: Sequence[str]) -> dict[str, Any]:
    """The parameters as numbers, with b + ε for those that vary."""
    values = {name: Array([float(value)]) for name, value in b.items()}
    return {**values, **{name: Dual(values[name], {name: ONES}) for name in varying}}


class Curve:
    """y = f(x, b) + u. With weights, every row is multiplied by the root of its weight."""

    def __init__(
        self, y: Node, f: Node, names: list[str], exact: dict[str, Column], roots: Array = ONES
    ) -> None:
        self.y, self.f, self.names, self.exact, self.roots = y, f, names, exact, roots
        self.n = len(exact[y.key])
        self.known = {key: Array(column.floats()) for key, column in exact.items()}

    def take(self, rows: Sequence[int]) -> Curve:
        exact = {key: column.take(rows) for key, column in self.exact.items()}
        roots = ONES if self.roots is ONES else Array([self.roots.rows[row] for row in rows])
        return Curve(self.y, self.f, self.names, exact, roots)

    def at(self, b: Parameters, varying: Sequence[str] = ()) -> tuple[list[float], dict[str, Any]]:
        """The residuals, and the derivative of f in each of the varying parameters."""
        f = evaluate(self.f, self.known, variables(b, varying))
        e = self._weighted(self.known[self.y.key] - (f.value if varying else f))
        return e, {name: self._weighted(f.slopes[name]) for name in varying}

    def fine_residuals(self, b: Parameters) -> list[float]:
        """In Decimals, for when y and f share so many digits that floats leave few for y − f."""
        known = {
            key: Array([Decimal(top) / column.denominator for top in column.numerators])
            for key, column in self.exact.items()
        }
        f = evaluate(self.f, known, {name: Array([value]) for name, value in b.items()})
        return self._weighted(Array(list(map(float, (known[self.y.key] - f).rows))))

    def curvature(self, b: Parameters, e: list[float], J: dict[str, Any]) -> Matrix | None:
        """Σ e ∂²f/∂b∂b′, if it exists: what J'J leaves out of the Hessian of e'e/2."""
        size = math.hypot(*e) or 1.0
        # In these units, second derivatives fit in a float however the data are scaled.
        units = {j: min(max(size / (math.hypot(*J[j]) or 1.0), 1e-300), 1e300) for j in J}
        shares = self._weighted(Array([value / size for value in e]))
        totals = {
            (j, k): Decimal(sum(map(mul, shares, column.spread(self.n))))
            * (Decimal(size) / Decimal(units[j]) / Decimal(units[k]))
            for (j, k), column in self._second_derivatives(b, units).items()
        }
        if not all(map(Decimal.is_finite, totals.values())):
            return None
        return Matrix([totals.get((j, k), 0) for k in J] for j in J)

    @cached_property
    def linear(self) -> list[str]:
        """Parameters in which f is linear once the others are fixed: no second derivative."""
        ones = dict.fromkeys(self.names, Decimal(1))
        second = self.take([0])._second_derivatives(ones, ones)
        found: list[str] = []
        for j in self.names:
            if not any((j, k) in second for k in [*found, j]):
                found.append(j)
        return found

    def noise(self, b: Parameters) -> Decimal:
        """How long the residuals could be from rounding alone, in the data and in computing f.

        Each intermediate result gets an ε of its own, as large as its rounding error.
        """

        def blurred(part: Node, value: Any) -> Dual:
            value = value if isinstance(value, Dual) else Dual(value, {})
            given = self.exact[part.key].rounding if part.key in self.exact else EXACT
            error = apply("abs", value.value) * Array([DOUBLE / 4 + given.relative])
            if given.absolute:
                error += Array([float(given.absolute)])
            return Dual(value.value, {**value.slopes, part.key: error})

        y, f = (evaluate(side, self.known, variables(b, ()), blurred) for side in (self.y, self.f))
        errors = sum((apply("abs", slope) for slope in (y - f).slopes.values()), ZEROS)
        return Decimal(math.hypot(_UNDERFLOW, *filter(math.isfinite, self._weighted(errors))))

    def _second_derivatives(
        self, b: Parameters, units: Mapping[str, Any]
    ) -> dict[tuple[str, str], Array]:
        """Evaluate f at (b + ε) + δ, and read off what stands beside εδ."""
        twice = variables(b, ())
        for j in [*b, *b]:
            twice[j] = Dual(twice[j], {j: Array([float(units[j])])})
        first = evaluate(self.f, self.known, twice).slopes
        return {
            (j, k): column
            for j in self.names
            for k, column in getattr(first[j], "slopes", {}).items()
        }

    def _weighted(self, column: Array) -> list[float]:
        rows: list[float] = (self.roots * column).spread(self.n)
        return rows


def on_grid(name: str | None, values: list[float]) -> Column:
    """Floats as integers, to 60 bits of their length: a tail of 1e-300 must not slow the sums."""
    exponent = math.frexp(math.hypot(*values))[1]
    shift = max(0, 60 - exponent)
    whole = list(map(math.floor, map(math.ldexp, values, repeat(shift))))
    return Column(whole, 1 << shift, Rounding.of(str(name), 100 * DOUBLE), exponent + shift + 1)
