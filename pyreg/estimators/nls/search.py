"""Which searches to run. Each further one runs only while those before it leave a doubt."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from operator import attrgetter
from random import Random
from typing import cast

from ...errors import ConvergenceError
from ...methods.gauss_newton import MOST_STEPS, gauss_newton
from .curve import Curve, Parameters, Point
from .minimum import Minimum, verified_minimum
from .symmetry import nearest_twin

SAMPLE_ROWS = 1000
_FEW_STEPS = 10  # in which Gauss–Newton arrives if the model is nearly straight all the way
_STEPS_BEFORE_PROJECTING = 60  # a slower search is in a bent valley, which projection straightens
_REACHES = (0.3, 0.3, 0.3, 1, 1, 1, 3, 3, 3)  # of each restart, in powers of ten from the start
_GUESSES = 15  # of which a restart takes the best
_by_length = attrgetter("length")


def minimise(start: Point) -> Minimum:
    """The lowest minimum found. The searches are seeded, so it is always the same one."""
    curve = start.curve
    if curve.n > 2 * SAMPLE_ROWS:  # find the way on some of the rows, and finish on all
        some = curve.take(sorted(Random(0).sample(range(curve.n), SAMPLE_ROWS)))
        with suppress(ConvergenceError):
            guess = Point(curve, minimise(Point(some, start.b)).point.b)
            nearer = min(guess, start, key=_by_length)
            return verified_minimum(descend(nearer, damping=0))
    end = descend(start, damping=0, steps=_FEW_STEPS)
    if end.is_near_minimum and _explains_much(end):
        with suppress(ConvergenceError):
            return verified_minimum(nearest_twin(end, start.b))
    return _lowest_minimum(start)


def _lowest_minimum(start: Point) -> Minimum:
    """Search until two searches agree on a minimum that explains much, and none has gone lower."""
    best: Minimum | None = None
    dead_ends: dict[Point, ConvergenceError] = {}  # where a search stopped, and why it failed
    for end in _searches(start):
        if best is None or best.is_above(end):
            try:
                best = verified_minimum(nearest_twin(end, start.b))
            except ConvergenceError as failure:
                dead_ends[end] = failure
            if best and best.is_exact:
                return best
        elif best.is_level_with(end):
            is_lowest = not any(map(best.is_above, dead_ends))
            if is_lowest and _explains_much(end):
                return best
    # A minimum is no answer if a search ran off towards fits that leave under half as much.
    if best and not any(best.point.ss > 2 * dead_end.ss for dead_end in dead_ends):
        return best
    raise dead_ends[min(dead_ends, key=_by_length)]


def _explains_much(point: Point) -> bool:
    """A minimum that leaves over half of the variation may well be merely local."""
    return point.ss <= point.curve.total_ss / 2


def _searches(start: Point) -> Iterator[Point]:
    """Where each search ends: a cautious one, one that solves for linear parameters, restarts."""
    curve = start.curve
    yield descend(start, steps=_STEPS_BEFORE_PROJECTING if curve.linear else MOST_STEPS)
    for guess in _other_starts(start):
        if guess.is_defined:
            yield descend(guess, curve.linear)


def _other_starts(start: Point) -> Iterator[Point]:
    curve, random = start.curve, Random(0)
    if curve.linear:
        yield with_best_linear(curve, start.b, curve.linear)
    if curve.n > 2 * SAMPLE_ROWS:  # the restarts have already been tried, on a sample
        return
    for reach in _REACHES:
        guesses = (
            {j: _scattered(value, reach, random) for j, value in start.b.items()}
            for _ in range(_GUESSES)
        )
        yield min((with_best_linear(curve, b, curve.linear) for b in guesses), key=_by_length)


def _scattered(value: Decimal, reach: float, random: Random) -> Decimal:
    """A value of the same sign, mostly of a like size. A zero tells neither, so any will do."""
    if value:
        return value * Decimal(10 ** (reach * random.uniform(-1, 1) * random.random()))
    return Decimal(math.copysign(10 ** (reach * random.uniform(-4, 2)), random.uniform(-1, 1)))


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
