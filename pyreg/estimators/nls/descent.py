"""One search: damped Gauss–Newton steps from a guess, until near a minimum or stuck."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from ...methods.gauss_newton import damped, gauss_newton_step, next_damping, promised_fall
from .curve import Curve, Parameters
from .point import Point

MOST_STEPS = 250
_MOST_FAILURES = 20  # in a row; by then the damping has grown by a factor of 2¹⁹⁰
_FIRST_DAMPING = Decimal("0.001")  # once an undamped step has failed


def descend(
    point: Point, linear: Sequence[str] = (), damping: Decimal = Decimal(1), steps: int = MOST_STEPS
) -> Point:
    """Levenberg–Marquardt: damp each step until it goes downhill.

    Any `linear` parameters are not damped, but solved for anew after each step.
    """
    scales = [Decimal(0)] * len(point.J)
    for _ in range(steps):
        if point.is_near_minimum:
            break
        # A scale may shrink only slowly, or a parameter that fades from J would run off unchecked.
        scales = [max(scale / 2, square) for scale, square in zip(scales, point.sums.XtX.diagonal)]
        for failures in range(1, _MOST_FAILURES):
            charges = [0 if j in linear else damping * scale for j, scale in zip(point.J, scales)]
            d = gauss_newton_step(damped(point.solvable_sums, charges)) if damping else point.step
            trial = with_best_linear(point.curve, point.moved(d), linear)
            promised = promised_fall(point.sums, d)
            if trial.ss < point.ss and promised > 0:
                break
            damping = damping * 2**failures if damping else _FIRST_DAMPING
        else:
            break
        damping = next_damping(damping, point.ss - trial.ss, promised)
        point = trial
    return point


def with_best_linear(curve: Curve, b: Parameters, linear: Sequence[str]) -> Point:
    """Variable projection: given the other parameters, one regression finds the linear ones."""
    if linear:
        origin = Point(curve, b | dict.fromkeys(linear, Decimal(0)), varying=linear)
        if origin.is_defined:
            b = origin.moved(origin.step)
    return Point(curve, b)
