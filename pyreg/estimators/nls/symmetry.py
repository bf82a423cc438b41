"""Swapping like terms, or flipping signs, may give the same curve. Keep to the start's choice.

a·exp(−bx) + c·exp(−dx) is the same with its terms swapped, and exp(−(x/c)²) with −c for c. A search
may end at either twin, but the user's start says which parameter was meant for which part.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from ...formula.expression import Node
from .curve import Parameters, Point, parameters_in

Pairs = list[tuple[str, str]]  # the parameters of two terms, side by side
_SORTING_ROUNDS = 3  # of swaps, which put up to four like terms in order
_MOST_FLIPS_TO_COMBINE = 8  # with more, trying them in twos and threes would take too long


def nearest_twin(point: Point, start: Parameters) -> Point:
    """Signs come first, so that the terms are compared by their true sizes, and again last."""
    point = _unflipped(point, start)
    like_terms = list(_like_terms(point.curve.f, point.curve.names))
    for _ in range(_SORTING_ROUNDS):
        for pairs in like_terms:
            if _is_out_of_order(point, start, pairs):
                point = _first_twin(point, [_swapped(point.b, pairs)]) or point
    return _unflipped(point, start) if like_terms else point


def _unflipped(point: Point, start: Parameters) -> Point:
    while (flips := list(_with_signs_of(start, point.b))) and (twin := _first_twin(point, flips)):
        point = twin
    return point


def _first_twin(point: Point, candidates: Sequence[Parameters]) -> Point | None:
    """The first of these that has the same residuals, up to rounding."""
    rounding = point.curve.rounding(point.b)
    for b in candidates:
        e, _ = point.curve.at(b, varying=[])
        if math.dist(e, point.e) <= 2 * rounding and (twin := Point(point.curve, b)).is_defined:
            return twin
    return None


def _like_terms(f: Node, names: Sequence[str]) -> Iterator[Pairs]:
    """Every two terms of a sum that have as many parameters."""
    for part in f.walk():
        if part.op == "+":
            terms = [parameters_in(term, names) for term in part.args]
            for first, second in combinations(terms, 2):
                if len(first) == len(second):
                    yield list(dict.fromkeys(zip(first, second)))


def _is_out_of_order(point: Point, start: Parameters, pairs: Pairs) -> bool:
    """Each pair votes, by whether its order is the start's and by how much it moves the curve.

    The linear parameters have no vote: they are only a term's height, not what sets it apart.
    """
    b, squares = point.b, dict(zip(point.J, point.sums.XtX.diagonal))
    agreement = Decimal(0)
    for j, k in pairs:
        if j not in point.curve.linear:
            agreement += (start[j] - start[k]) * (b[j] - b[k]) * (squares[j] + squares[k])
    return agreement < 0


def _swapped(b: Parameters, pairs: Pairs) -> Parameters:
    return b | {j: b[k] for j, k in pairs} | {k: b[j] for j, k in pairs}


def _with_signs_of(start: Parameters, b: Parameters) -> Iterator[Parameters]:
    """b with one, two or three of its signs turned to those of the start; 0 counts as +."""
    flipped = [j for j in start if b[j] != 0 and (start[j] < 0) != (b[j] < 0)]
    for count in (1, 2, 3) if len(flipped) <= _MOST_FLIPS_TO_COMBINE else (1,):
        for names in combinations(flipped, count):
            yield b | {j: -b[j] for j in names}
