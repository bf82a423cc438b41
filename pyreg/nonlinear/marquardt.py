"""How do we minimise e'e when the model is not linear in its parameters?

Near a guess b, f(b + d) ≈ f(b) + Jd, where the columns of J are the derivatives of f. So regress
the residuals on J, add the coefficients d to b, and repeat: that is the Gauss–Newton method. Far
from the minimum the approximation fails and d overshoots, so Levenberg and Marquardt charge for
its length, and solve

    (J'J + λD)d = J'e,

where the diagonal D gives each parameter a unit. A large λ makes a short step downhill, and λ = 0
the Gauss–Newton step. λ rises when a step fails, and falls when one does as well as J promised.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from operator import mul

from ..elimination import diagonal_pivot, solve_all
from ..matrix import Matrix, Vector, dot
from ..moments import Sums
from ..numeric.column import Column
from ..numeric.products import Products
from ..numeric.solver import decimal_sums
from .curve import Curve, Parameters, on_grid

MOST_STEPS = 250
DIGITS = 57  # of the Decimals in which each step is solved
_NEAR = Decimal("1e-10")  # the search ends when J can explain no more than this share of e'e
_TRACE = Decimal("1e-30")  # of damping, which keeps dependent columns from stopping the search
_PROBE = Decimal("0.1")


class Point:
    """A guess b, and the exact sums for regressing its residuals e on the derivatives J."""

    def __init__(self, curve: Curve, b: Parameters, varying: Sequence[str] | None = None) -> None:
        self.curve, self.b = curve, b
        self.e, self.J = curve.at(b, curve.names if varying is None else varying)

    @cached_property
    def ss(self) -> Decimal:
        """e'e, which counts as infinite where f or a derivative is undefined."""
        lengths = [math.hypot(*column) for column in (self.e, *self.J.values())]
        return Decimal(lengths[0] if all(map(math.isfinite, lengths)) else math.inf) ** 2

    @cached_property
    def noise(self) -> Decimal:
        return self.curve.noise(self.b)

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {j: on_grid(j, rows) for j, rows in self.J.items()}

    @cached_property
    def products(self) -> Products:
        return Products.of(on_grid(None, self.e), self.columns)

    @cached_property
    def sums(self) -> Sums:
        return decimal_sums(self.products.sums(list(self.J)))

    def solve(self, penalty: Mapping[str, Decimal], right: Vector | None = None) -> Vector:
        """The d with (J'J + penalty)d = J'e, or with another right side."""
        rows = [list(row) for row in self.sums.XtX]
        for i, j in enumerate(self.J):
            rows[i][i] += penalty.get(j, 0) + (rows[i][i] * _TRACE if rows[i][i] else 1)
        target = Matrix.from_columns([right or self.sums.Xty])
        return [d for [d] in solve_all(Matrix(rows), target, diagonal_pivot)]

    @cached_property
    def promise(self) -> Decimal:
        """The part of e'e that J explains. At a minimum it is zero, in any units."""
        return Decimal(dot(self.solve({}), self.sums.Xty))

    def moved(self, d: Vector, share: Decimal | int = 1) -> Parameters:
        return self.b | {j: self.b[j] + share * change for j, change in zip(self.J, d)}


def descend(point: Point, linear: Sequence[str] = (), damping: Decimal = Decimal(1)) -> Point:
    """Go downhill until near a minimum, or stuck. The `linear` parameters are solved for."""
    D = dict.fromkeys((j for j in point.J if j not in linear), Decimal(0))
    for _ in range(MOST_STEPS):
        if point.promise <= _NEAR * point.ss or not D:
            break
        # A unit may shrink only slowly, or a parameter that fades from J would run off.
        squares = dict(zip(point.J, point.sums.XtX.diagonal))
        D = {j: max(D[j] / 2, squares[j]) for j in D}
        for failures in range(1, 20):
            penalty = {j: damping * unit for j, unit in D.items()}
            d = point.solve(penalty)
            expected = 2 * dot(d, point.sums.Xty) - dot(d, point.sums.XtX @ d)
            bent = _bent(point, d, penalty)
            trial = bent and best_linear(point.curve, point.moved(bent), linear)
            if trial and trial.ss < point.ss:
                break
            damping *= 2**failures
        else:
            break
        gain = min((point.ss - trial.ss) / expected, Decimal(1))
        damping *= max(Decimal("0.2"), 1 - (2 * gain - 1) ** 3)
        point = trial
    return point


def best_linear(curve: Curve, b: Parameters, linear: Sequence[str]) -> Point:
    """Variable projection: given the other parameters, one regression finds the linear ones."""
    if linear:
        origin = Point(curve, b | dict.fromkeys(linear, Decimal(0)), linear)
        b = origin.moved(origin.solve({})) if origin.ss.is_finite() else b
    return Point(curve, b)


def _bent(point: Point, d: Vector, penalty: Mapping[str, Decimal]) -> Vector | None:
    """Geodesic acceleration: bend the step to follow a curved valley, or refuse it as too long.

    A short probe along d shows how f departs from J's straight line. Regressing that departure
    on J gives the correction that cancels it.
    """
    e, _ = point.curve.at(point.moved(d, _PROBE))
    if not math.isfinite(math.hypot(*e)):
        return None
    after = on_grid(None, e)
    Jte = [
        Decimal(sum(map(mul, x.numerators, after.numerators))) / (x.denominator * after.denominator)
        for x in point.columns.values()
    ]
    changes = zip(Jte, point.sums.Xty, point.sums.XtX @ d)
    bend = point.solve(penalty, [(new - old + _PROBE * Jd) / _PROBE**2 for new, old, Jd in changes])
    size, turn = (sum(penalty.get(j, 0) * x * x for j, x in zip(point.J, v)) for v in (d, bend))
    return [a + b for a, b in zip(d, bend)] if 8 * turn <= size else None
