"""The distribution of Durbin and Watson's d when the errors are independent and normal.

The residuals are e = Mu, with M = I − X(X'X)⁻¹X'. Let D be the matrix that takes the changes, and
A = D'D, so that d = u'MAMu / u'Mu. Turning the axes makes that Σλz² / Σz², with n − k − 1
independent normals z and the eigenvalues λ of MAM. So

    P(d > x) = P(Σ(λ − x)z² > 0).

The λ depend on the regressors, which is why printed tables can give only bounds for d. Computing
them for the fit at hand leaves no inconclusive region.

Theory: proofs/test_serial_correlation.py.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import count

from ...distributions import FisherF
from ...errors import DataError
from ...exact import Number
from ...guard_digits import working_digits
from ...least_squares import Estimate
from ...matrix import Matrix, dot
from ..column import Column, Values, column_of
from ..groups import Pairs, Timeline
from ..kernels import cross_products
from ..solver import decimals
from ..tolerances import DIGITS, FADED_TERM, ZERO_COLUMN, ZERO_VARIANCE_OF_D
from .lopsided import Bounded

MOST_EXACT_ROWS = 100


def law_of_d(X: Sequence[Column], estimate: Estimate, timeline: Timeline) -> Bounded:
    """For the residuals of a fit on these columns: exact in a short sample, and else a beta."""
    pairs, df = timeline.pairs, int(estimate.df_residual)
    now, before = zip(*pairs)
    DX, AX = [x.take(now) - x.take(before) for x in X], [times_A(x, pairs) for x in X]
    # The inverse of a nearly collinear X has more digits than usual, and the traces need them all.
    diagonal = estimate.XtX_inverse.diagonal
    digits = max((len(v.as_tuple().digits) for v in diagonal if isinstance(v, Decimal)), default=0)
    with working_digits(2 * max(digits, DIGITS)):
        inverse = estimate.XtX_inverse if digits else decimals(estimate.XtX_inverse)
        XtAX, XtAAX = decimals(cross_products(DX)), decimals(cross_products(AX))
        mean, variance = map(float, null_moments(XtAX, XtAAX, inverse, pairs, df))
        if variance < ZERO_VARIANCE_OF_D:
            raise DataError("These regressors give d the same value whatever the errors are.")
        if len(timeline.stamps) > MOST_EXACT_ROWS:
            return BetaLaw(mean, variance, timeline.longest)
        return ExactLaw(null_eigenvalues(decimals(Matrix.from_columns(DX)), inverse, pairs, df))


def null_eigenvalues(DX: Matrix, XtX_inverse: Matrix, pairs: Pairs, df: int) -> list[float]:
    """The λ. Zeros apart, MAM has the eigenvalues of DMD' = DD' − DX(X'X)⁻¹X'D'.

    DX has the regressors' changes. DD' is 2 for a pair with itself, and −1 if two share a row.

    >>> DX, pairs = Matrix([[0], [0]]), [(1, 0), (2, 1)]  # three rows, and only an intercept
    >>> [round(value, 9) for value in null_eigenvalues(DX, Matrix([[1 / 3]]), pairs, df=2)]
    [1.0, 3.0]
    """
    DMDt = []
    for (row, before), explained in zip(pairs, DX @ XtX_inverse @ DX.T):
        DDt = [2 * (row == now) - (row == earlier) - (before == now) for now, earlier in pairs]
        DMDt.append([whole - float(part) for whole, part in zip(DDt, explained)])
    with_zeros = [0.0] * df + eigenvalues(DMDt, high=4)
    return with_zeros[-df:]


class ExactLaw(Bounded):
    """The distribution of Σλz² / Σz².

    >>> round(ExactLaw([1, 3]).cdf(2), 9)
    0.5
    """

    symbol = "d"

    def __init__(self, eigenvalues: Sequence[float]) -> None:
        super().__init__(min(eigenvalues), max(eigenvalues))
        self.eigenvalues = eigenvalues

    def tails(self, x: float) -> tuple[float, float]:
        """The tail away from the mean is computed, since it may be tiny."""
        if x > sum(self.eigenvalues) / len(self.eigenvalues):
            above = chance_positive([value - x for value in self.eigenvalues])
            return 1 - above, above
        below = chance_positive([x - value for value in self.eigenvalues])
        return below, 1 - below


def null_moments(
    XtAX: Matrix, XtAAX: Matrix, XtX_inverse: Matrix, pairs: Pairs, df: int
) -> tuple[Number, Number]:
    """The mean and variance of d, for a sample too long to find all its λ.

    They need only Σλ and Σλ². Those are the traces of MA and of its square, which multiply out
    into the traces of A and A² and of some small matrices.

    >>> zero = Matrix([[0]])  # three rows, and only an intercept, which never changes
    >>> null_moments(zero, zero, Matrix([[1 / 3]]), pairs=[(1, 0), (2, 1)], df=2)
    (2.0, 0.5)
    """
    rows_in_two_pairs = len({row for row, _ in pairs} & {before for _, before in pairs})
    trace_A, trace_AA = 2 * len(pairs), 4 * len(pairs) + 2 * rows_in_two_pairs
    S, T = XtX_inverse @ XtAX, XtX_inverse @ XtAAX
    total = trace_A - sum(S.diagonal)
    squares = trace_AA - 2 * sum(T.diagonal) + sum(map(dot, S, S.T))
    mean = total / df
    return mean, 2 * (squares - total * mean) / (df * (df + 2))


def times_A(x: Values, pairs: Pairs) -> Column:
    """Ax = D'Dx: in each row, the change that led to it less the change that follows it.

    >>> print(*times_A([0, 1, 3], pairs=[(1, 0), (2, 1)]))
    -1 -1 2
    """
    x = column_of(x)
    values, result = x.numerators, [0] * len(x)
    for row, before in pairs:
        change = values[row] - values[before]
        result[row] += change
        result[before] -= change
    return Column(result, x.denominator)


class BetaLaw(Bounded):
    """The beta distribution that has d's mean, variance and range: very close, in a long sample.

    d can be no more than A's greatest eigenvalue, which goes with the longest series of periods.

    >>> round(BetaLaw(mean=1.5, variance=0.75, longest=3).cdf(1), 9)  # uniform from 0 to 3
    0.333333333
    """

    symbol = "d"

    def __init__(self, mean: float, variance: float, longest: int) -> None:
        high = 2 + 2 * math.cos(math.pi / longest)
        super().__init__(0.0, high)
        size = mean * (high - mean) / variance - 1  # the sum of the beta's two parameters
        self._f = FisherF(2 * size * mean / high, 2 * size * (1 - mean / high))

    def tails(self, x: float) -> tuple[float, float]:
        df1, df2 = self._f.df
        f = x / (self.high - x) * df2 / df1  # the odds of a beta are a multiple of an F
        return self._f.cdf(f), self._f.sf(f)


# The numerical work behind the exact law: one integral, and eigenvalues.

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
