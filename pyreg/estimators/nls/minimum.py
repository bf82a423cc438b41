"""Has a search found a minimum? Stopping is no proof: it also stops on plateaus and saddles."""

from __future__ import annotations

import math
from decimal import Decimal
from typing import NamedTuple

from ...elimination import diagonal_pivot, eliminate
from ...errors import ConvergenceError, listing
from ...matrix import Matrix
from ...methods.gauss_newton import hessian, newton_step
from ...numeric.solver import Dependence
from ...numeric.tolerances import (
    FLAT_CURVATURE,
    FLOAT_RESIDUALS,
    LAST_STEP,
    LAST_STEP_IN_DECIMALS,
    SAME_MINIMUM,
    STEADY_DERIVATIVES,
    UNEXPLAINED,
)
from ...output.numbers import number
from .curve import Parameters, Point

_MOST_NEWTON_STEPS = 20


class Minimum(NamedTuple):
    point: Point
    rounding: Decimal  # how long its residuals could be from rounding alone

    @property
    def is_exact(self) -> bool:
        return self.point.length <= self.rounding

    def is_level_with(self, other: Point) -> bool:
        gap = abs(self.point.length - other.length)
        return gap <= SAME_MINIMUM * other.length + self.rounding

    def is_above(self, other: Point) -> bool:
        return self.point.length > other.length and not self.is_level_with(other)


def verified_minimum(end: Point) -> Minimum:
    """Finish a search, and insist on a minimum that pins down every parameter."""
    rounding = end.curve.rounding(end.b)
    in_decimals = rounding > FLOAT_RESIDUALS * end.length
    point, is_bowl = _newton(end, rounding, in_decimals)
    uncertainty = _uncertainty_from_rounding(point, rounding)
    # So small a move changes J only where the model has stopped responding to a parameter.
    _, moved_J = point.curve.at(point.moved(list(uncertainty.values())), point.curve.names)
    if not all(_is_steady(point.J[j], moved_J[j]) for j in point.J):
        raise _failure(
            point,
            "did not converge: it ran onto a plateau or towards an asymptote, where the "
            "parameters are not identified,",
        )
    if not is_bowl:
        raise _failure(point, "did not converge: the sum of squares is not shaped like a bowl")
    if point.promise > rounding**2 + UNEXPLAINED * point.ss:
        raise _failure(point, "did not converge: the sum of squares was still falling")
    if zeros := [j for j, value in point.b.items() if abs(value) <= uncertainty[j]]:
        tidier = _with_zeros(point, zeros, in_decimals)
        if tidier.length <= point.length + rounding:
            point = tidier
    return Minimum(point, rounding)


def _newton(point: Point, rounding: Decimal, in_decimals: bool) -> tuple[Point, bool]:
    """Step for as long as that gains digits. Also tell whether e'e curves upwards at the end."""
    curve, curvature = point.curve, None
    if in_decimals and (finer := Point(curve, point.b, in_decimals=True)).is_defined:
        point = finer
    last_step = rounding * (LAST_STEP_IN_DECIMALS if in_decimals else LAST_STEP)
    for _ in range(_MOST_NEWTON_STEPS):
        if curvature is None or not point.is_near_minimum:  # close by, it hardly changes
            curvature = curve.curvature(point.b, point.e, point.J)
        if curvature is None:
            return point, False
        H = hessian(point.sums, curvature)
        if not _is_positive_definite(H, point.sums.XtX):
            return point, False
        trial = Point(curve, point.moved(newton_step(point.sums, H)), in_decimals=in_decimals)
        # Here e'e changes by less than its own rounding, so J'e is the better guide.
        if trial.length > point.length + rounding or trial.promise >= point.promise:
            break
        point = trial
        if point.promise <= last_step**2:
            break
    return point, True


def _is_positive_definite(H: Matrix, JtJ: Matrix) -> bool:
    """It is if all its pivots are positive. Those of J'J say what counts as zero."""
    mine, usual = (eliminate(A, choose_pivot=diagonal_pivot).steps for A in (H, JtJ))
    if not len(mine) == len(usual) == len(H):
        return False
    return all(a.pivot > FLAT_CURVATURE * abs(b.pivot) for a, b in zip(mine, usual))


def _uncertainty_from_rounding(point: Point, rounding: Decimal) -> Parameters:
    """How far rounding alone could move each parameter, provided that J identifies them all."""
    try:
        inverse = point.regression.regression.estimate.XtX_inverse
    except Dependence as dependence:
        names = [*dependence.combination, dependence.key]
        what = "tell apart the effects of" if len(names) > 1 else "show any effect of"
        cause = f"has parameters that are not identified: the data cannot {what} {listing(names)}"
        raise _failure(point, cause) from None
    return {j: rounding * entry.sqrt() for j, entry in zip(point.J, inverse.diagonal)}


def _is_steady(before: list[float], after: list[float]) -> bool:
    return math.dist(before, after) <= STEADY_DERIVATIVES * math.hypot(*before)


def _with_zeros(point: Point, zeros: list[str], in_decimals: bool) -> Point:
    """What cannot be told from zero is zero, and a step of the others makes up for it."""
    b = point.b | dict.fromkeys(zeros, Decimal(0))
    if others := [j for j in b if j not in zeros]:
        held = Point(point.curve, b, others, in_decimals)
        if held.is_defined:
            b = held.moved(held.step)
    return Point(point.curve, b, in_decimals=in_decimals)


def _failure(point: Point, cause: str) -> ConvergenceError:
    place = listing(f"{j} = {number(float(value))}" for j, value in point.b.items())
    return ConvergenceError(
        f"The fit {cause} at {place}. Try other starting values, or a model with fewer parameters."
    )
