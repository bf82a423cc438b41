"""What values does the Durbin–Watson d take when the errors are independent and normal?

The residuals are e = Mu, so d = u'MAMu / u'Mu, where e'Ae is the sum of squared changes. Turning
the axes makes that Σλz² / Σz², with independent normals z and the eigenvalues λ of MAM. So

    P(d > x) = P(Σ(λ − x)z² > 0).

The λ depend on the regressors, which is why printed tables can give only bounds for d.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Sequence
from itertools import count

from ..distributions import FisherF
from ..matrix import dot
from .bounded import Bounded


class ExactRatio(Bounded):
    """The distribution of Σλz² / Σz²."""

    symbol = "d"

    def __init__(self, eigenvalues: Sequence[float]) -> None:
        super().__init__(min(eigenvalues), max(eigenvalues))
        self.eigenvalues = eigenvalues

    def tails(self, x: float) -> tuple[float, float]:
        sign = 1 if sum(self.eigenvalues) < x * len(self.eigenvalues) else -1
        far = chance_positive([sign * (value - x) for value in self.eigenvalues])
        return (1 - far, far) if sign > 0 else (far, 1 - far)


class BetaRatio(Bounded):
    """The beta distribution from 0 to `high` that has this mean and variance."""

    symbol = "d"

    def __init__(self, mean: float, variance: float, high: float) -> None:
        super().__init__(0.0, high)
        size = mean * (high - mean) / variance - 1
        self._f = FisherF(2 * size * mean / high, 2 * size * (1 - mean / high))

    def tails(self, x: float) -> tuple[float, float]:
        f = x / (self.high - x) * self._f.df[1] / self._f.df[0]  # the odds of a beta are an F
        return self._f.cdf(f), self._f.sf(f)


def chance_positive(a: Sequence[float]) -> float:
    """P(Σaz² > 0), from the moment generating function M(s) = Π(1 − 2as)^(−1/2).

    The chance is the integral of M(s)/(2πis) up a vertical line. Imhof's line is the imaginary
    axis. Ours passes through the lowest point c of M(s)/s on the real axis: there the integrand
    hardly oscillates, and even a tiny chance keeps its digits.

    >>> round(chance_positive([1, 1, -3, -3]), 9)  # P(F(2, 2) > 3)
    0.25
    """
    if max(a) <= 0:
        return 0.0
    c = _crossing(lambda s: sum(v / (1 - 2 * v * s) for v in a) - 1 / s, 0, 0, 0.5 / max(a), 20)
    tilted = [2 * v / (1 - 2 * v * c) for v in a]
    width, step = (sum(v * v for v in tilted) / 2 + 1 / c**2) ** -0.5, 0.15
    total = 0.5
    for k in count(1):  # the trapezoid rule, in steps that grow as the integrand fades
        t = 1j * width * math.sinh(k * step)
        term = cmath.exp(-sum(cmath.log(1 - v * t) for v in tilted) / 2) / (1 + t / c)
        term *= math.cosh(k * step)
        total += term.real
        if abs(term) < 1e-13:
            break
    peak = math.exp(-sum(math.log1p(-2 * v * c) for v in a) / 2) / c
    return float(peak * total * width * step / math.pi)


def eigenvalues(rows: list[list[float]], high: float) -> list[float]:
    """Those of a symmetric matrix, in rising order, given that they lie from 0 to `high`.

    Reflections leave the eigenvalues as they are, and clear all but three diagonals. Then as many
    eigenvalues lie below x as elimination finds negative pivots once x is taken off the diagonal.

    >>> [round(value, 9) for value in eigenvalues([[2, 1], [1, 2]], 4)]
    [1.0, 3.0]
    """
    bands, square = [], 0.0  # each diagonal entry, and the square of the entry to its left
    while rows:
        bands.append((rows[0][0], square))
        v, rows = rows[0][1:], [row[1:] for row in rows[1:]]
        square = dot(v, v)
        if square > 1e-40:
            v[0] += math.copysign(math.sqrt(square), v[0])
            half = dot(v, v) / 2
            p = [dot(row, v) / half for row in rows]
            shift = dot(p, v) / (2 * half)
            w = [pi - shift * vi for pi, vi in zip(p, v)]
            rows = [
                [entry - vi * wj - wi * vj for entry, vj, wj in zip(row, v, w)]
                for row, vi, wi in zip(rows, v, w)
            ]

    def below(x: float) -> int:
        pivot, negative = 1.0, 0
        for entry, square in bands:
            pivot = entry - x - square / pivot or 1e-100
            negative += pivot < 0
        return negative

    return [_crossing(below, j, 0, high, 42) for j in range(len(bands))]


def _crossing(
    f: Callable[[float], float], level: float, low: float, high: float, steps: int
) -> float:
    """Where a rising function passes a level, by halving the range so many times."""
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (low, middle) if f(middle) > level else (middle, high)
    return (low + high) / 2
