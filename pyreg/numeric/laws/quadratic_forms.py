"""The numerical work behind Durbin and Watson's p-value: eigenvalues, and one integral."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Sequence
from itertools import count

from ...matrix import dot
from ..tolerances import FADED_TERM, ZERO_COLUMN

_STEP = 0.15  # of the trapezoid rule


def chance_positive(a: Sequence[float]) -> float:
    """P(Σaz² > 0) for independent normals z, from their moment generating function M.

    M(s) = Π(1 − 2as)^(−1/2), and the chance is the integral of M(s)/(2πis) up a vertical line.
    Imhof's line is the imaginary axis. Ours passes through the lowest point of M(s)/s on the real
    axis: there the integrand hardly oscillates, and even a tiny chance keeps its digits.

    >>> round(chance_positive([1, 1, -3, -3]), 9)  # P(F(2, 2) > 3)
    0.25
    """
    if max(a) <= 0:
        return 0.0

    def slope_of_log(s: float) -> float:
        return sum(value / (1 - 2 * value * s) for value in a) - 1 / s

    lowest = _crossing(slope_of_log, level=0, high=0.5 / max(a), halvings=20)
    peak = math.exp(-sum(math.log1p(-2 * value * lowest) for value in a) / 2) / lowest
    shifted = [2 * value / (1 - 2 * value * lowest) for value in a]
    width = (dot(shifted, shifted) / 2 + 1 / lowest**2) ** -0.5
    total = 0.5  # of the integrand, as a share of its peak
    for k in count(1):  # through sinh, the steps grow as the integrand fades
        t = 1j * width * math.sinh(k * _STEP)
        term = cmath.exp(-sum(cmath.log(1 - value * t) for value in shifted) / 2) / (1 + t / lowest)
        term *= math.cosh(k * _STEP)
        total += term.real
        if abs(term) < FADED_TERM:
            break
    return float(peak * total * width * _STEP / math.pi)


def eigenvalues(rows: list[list[float]], high: float) -> list[float]:
    """Those of a symmetric matrix, in rising order, given that they lie from 0 to `high`.

    As many eigenvalues lie below x as elimination finds negative pivots once x is taken off the
    diagonal. With only three diagonals that count is quick, and halving finds where it steps up.

    >>> [round(value, 9) for value in eigenvalues([[2, 1], [1, 2]], 4)]
    [1.0, 3.0]
    """
    bands = _three_diagonals(rows)

    def count_below(x: float) -> int:
        pivot, negative = 1.0, 0
        for entry, square in bands:
            pivot = entry - x - square / pivot
            if pivot < 0:
                negative += 1
            elif pivot == 0:
                pivot = ZERO_COLUMN  # the next row must be able to divide by it
        return negative

    return [_crossing(count_below, level, high, halvings=42) for level in range(len(bands))]


def _three_diagonals(rows: list[list[float]]) -> list[tuple[float, float]]:
    """Each diagonal entry and the square of the one to its left, once the rest are cleared.

    Householder's reflections clear a column at a time, and leave the eigenvalues as they are.
    """
    bands, square = [], 0.0
    while rows:
        bands.append((rows[0][0], square))
        v, rows = rows[0][1:], [row[1:] for row in rows[1:]]
        square = dot(v, v)
        if square > ZERO_COLUMN:
            v[0] += math.copysign(math.sqrt(square), v[0])
            half = dot(v, v) / 2
            p = [dot(row, v) / half for row in rows]
            shift = dot(p, v) / (2 * half)
            w = [pi - shift * vi for pi, vi in zip(p, v)]
            rows = [
                [entry - vi * wj - wi * vj for entry, vj, wj in zip(row, v, w)]
                for row, vi, wi in zip(rows, v, w)
            ]
    return bands


def _crossing(rising: Callable[[float], float], level: float, high: float, halvings: int) -> float:
    """Where between 0 and `high` a rising function passes a level."""
    low = 0.0
    for _ in range(halvings):
        middle = (low + high) / 2
        if rising(middle) > level:
            high = middle
        else:
            low = middle
    return (low + high) / 2
