"""Has a search found the minimum? Stopping is no proof: it also stops on plateaus and saddles."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import combinations
from operator import attrgetter

from ..elimination import diagonal_pivot, eliminate, solve
from ..errors import ConvergenceError, listing
from ..formula.expression import Node
from ..matrix import Matrix
from ..numeric.pivots import Dependence
from ..numeric.solver import solve_in_decimals
from ..output.numbers import number
from .curve import Parameters, parameters_in
from .dual import Array
from .marquardt import Point, best_linear, descend

SEARCH_ROWS = 1000
_ss = attrgetter("ss")
_TIE = Decimal("1e-8")  # sums of squares that differ by less than this share are the same minimum


def minimise(start: Point) -> Point:
    """The lowest point that any search reaches, provided that it is a minimum."""
    from random import Random

    curve = start.curve
    if curve.n > 2 * SEARCH_ROWS:  # find the way on a sample of the rows
        sample = curve.take(sorted(Random(0).sample(range(curve.n), SEARCH_ROWS)))
        try:
            guess = Point(curve, minimise(Point(sample, start.b)).b)
            return _settled(descend(min(guess, start, key=_ss), damping=_TIE))
        except ConvergenceError:
            pass
    ends: list[Point] = []
    best: Point | None = None
    failure = ConvergenceError()
    y = curve.known[curve.y.key]
    level = Array([sum(value / curve.n for value in y.rows)])
    spread = Decimal(math.hypot(*(curve.roots * (y - level)).rows)) ** 2
    for searches in _searches(start, ends, Random(0).uniform):
        ends += searches
        lowest = min(ends, key=_ss)
        bar = (lowest.ss.sqrt() * (1 + _TIE) + min(end.noise for end in ends)) ** 2
        ties = [end for end in ends if end.ss <= bar]
        for end in ties if not best or best.ss > bar else ():
            try:
                best = _settled(_nearest_twin(end, start.b))
                break
            except ConvergenceError as problem:
                failure = problem if end is ties[0] else failure
        # A minimum that only one search found, or that explains little, may be merely local.
        if best and len(ties) > 1 and best.ss <= min(bar, spread / 2):
            return best
    if best and best.ss <= 2 * bar:
        return best
    raise failure


def _searches(
    start: Point, ends: list[Point], uniform: Callable[[float, float], float]
) -> Iterator[list[Point]]:
    """Two searches from the start. Then, if asked, more from around it and the lowest end."""
    curve, linear = start.curve, start.curve.linear

    def best_around(centre: Point, reach: float) -> Point:
        guesses = (
            {
                j: value * Decimal(10 ** (reach * uniform(-1, 1) * uniform(0, 1)))
                or Decimal(math.copysign(10 ** (reach * uniform(-4, 2)), uniform(-1, 1)))
                for j, value in centre.b.items()
            }
            for _ in range(15)
        )
        return min((best_linear(curve, b, linear) for b in guesses), key=_ss)

    def searched(points: list[Point]) -> list[Point]:
        return [descend(point, linear) for point in points if point.ss.is_finite()]

    yield [descend(start), *searched([best_linear(curve, start.b, linear)] if linear else [])]
    for reach in (0.3, 1, 3) if curve.n <= 2 * SEARCH_ROWS else ():  # in powers of ten
        yield searched([best_around(at, reach) for at in (start, start, min(ends, key=_ss))])


def _settled(point: Point) -> Point:
    """Finish by Newton's method, and insist on a minimum that pins down every parameter."""
    curve, noise = point.curve, point.noise
    _resolution(point)
    is_fine = noise**2 > point.ss.scaleb(-20)  # floats would leave e fewer than 10 digits

    def at(b: Parameters, varying: list[str] | None = None) -> Point:
        found = Point(curve, b, varying)
        found.noise = noise
        if is_fine and found.ss.is_finite():
            found.e = curve.fine_residuals(b)
            del found.ss
        return found

    point, curvature = at(point.b) if is_fine else point, None
    for _ in range(20):
        if curvature is None or point.promise > noise**2:
            curvature = curve.curvature(point.b, point.e, point.J)
        hessian = curvature and point.sums.XtX - curvature
        if not hessian or not _curves_upwards(hessian, point.sums.XtX):
            raise _failure(point, "did not converge: the sum of squares is not shaped like a bowl")
        trial = at(point.moved(solve(hessian, point.sums.Xty)))
        if trial.ss.sqrt() > point.ss.sqrt() + noise or trial.promise >= point.promise:
            break
        point = trial
        if point.promise <= (noise**2).scaleb(-30 if is_fine else -4):
            break
    if point.promise > noise**2 + point.ss.scaleb(-26):
        raise _failure(point, "did not converge: the sum of squares was still falling")
    # What cannot be told from zero is zero, and the other parameters make up for it.
    blur = _resolution(point)
    if zeros := {j: Decimal(0) for j, value in point.b.items() if abs(value) <= blur[j]}:
        tidy = at(point.b | zeros, [j for j in point.b if j not in zeros])
        tidy = at(tidy.moved(tidy.solve({}))) if tidy.J and tidy.ss.is_finite() else at(tidy.b)
        return tidy if tidy.ss.sqrt() <= point.ss.sqrt() + noise else point
    return point


def _curves_upwards(hessian: Matrix, JtJ: Matrix) -> bool:
    """In every direction, which is so when all pivots are positive. Those of J'J set the scale."""
    full, plain = (eliminate(A, None, diagonal_pivot).steps for A in (hessian, JtJ))
    return len(full) == len(JtJ) and all(a.pivot > _TIE * b.pivot for a, b in zip(full, plain))


def _resolution(point: Point) -> Parameters:
    """How far rounding alone could move each parameter. So small a move must leave J as it is."""
    try:
        inverse = solve_in_decimals(point.products, list(point.J)).estimate.XtX_inverse
    except Dependence as dependence:
        names = [*dependence.combination, dependence.key]
        what = "tell apart the effects of" if names[1:] else "show any effect of"
        cause = f"has parameters that are not identified: the data cannot {what} {listing(names)}"
        raise _failure(point, cause) from None
    blur = [point.noise * variance.sqrt() for variance in inverse.diagonal]
    _, J = point.curve.at(point.moved(blur), point.curve.names)
    if not all(math.dist(J[j], old) <= 1e-3 * math.hypot(*old) for j, old in point.J.items()):
        raise _failure(
            point,
            "did not converge: it ran onto a plateau or towards an asymptote, where the "
            "parameters are not identified,",
        )
    return dict(zip(point.J, blur))


def _failure(point: Point, cause: str) -> ConvergenceError:
    place = listing(f"{j} = {number(float(value))}" for j, value in point.b.items())
    return ConvergenceError(
        f"The fit {cause} at {place}. Try other starting values, or a model with fewer parameters."
    )


def _nearest_twin(point: Point, start: Parameters) -> Point:
    """Swapping like terms, or flipping signs, may give the same curve. Keep to the start's."""
    curve = point.curve

    def if_same(b: Parameters) -> Point:
        twin = Point(curve, b)
        is_same = math.dist(twin.e, point.e) <= 2 * point.noise
        return twin if is_same and twin.ss.is_finite() else point

    def unflipped() -> Iterator[Parameters]:
        flipped = [j for j in start if start[j] * point.b[j] < 0]
        for size in (1, 2, 3) if len(flipped) < 9 else (1,):
            for names in combinations(flipped, size):
                yield point.b | {j: -point.b[j] for j in names}

    for pairs in list(_like_terms(curve.f, curve.names)) * 3:
        b, units = point.b, dict(zip(point.J, point.sums.XtX.diagonal))
        telling = [(j, k) for j, k in pairs if j not in curve.linear and start[j] != start[k]]
        order = ((start[j] - start[k]) * (b[j] - b[k]) * (units[j] + units[k]) for j, k in telling)
        if sum(order) < 0:
            point = if_same(b | {j: b[k] for j, k in pairs} | {k: b[j] for j, k in pairs})
    for _ in start:
        twins = (twin for twin in map(if_same, unflipped()) if twin is not point)
        if (twin := next(twins, None)) is None:
            break
        point = twin
    return point


def _like_terms(f: Node, names: list[str]) -> Iterator[list[tuple[str, str]]]:
    """For every two terms of a sum with as many parameters, those parameters side by side."""
    for part in f.walk():
        terms = [parameters_in(term, names) for term in part.args if part.op == "+"]
        for first, second in combinations(terms, 2):
            if len(first) == len(second):
                yield list(dict.fromkeys(zip(first, second)))
