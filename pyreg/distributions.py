"""How surprising is a statistic?

Our rows are only a sample of those that we might have seen. A number that is computed from them, a
statistic, differs from sample to sample. Its distribution is a curve, the density, under which the
area over any range is the chance of falling in it. Four distributions answer for nearly everything
in the course. All are made from the first, and df stands for degrees of freedom:

    Normal      Z, the bell curve, with the mean 0 and the variance 1;
    ChiSquared  a sum of df independent Z², as e'e/σ² is if the errors are normal;
    FisherF     the ratio of two independent chi-squareds, each divided by its df;
    StudentT    Z over the root of such a quotient, so that T² is F(1, df).

Each has `pdf` (density), `cdf` (area below), `sf` (area above), and `ppf` and `isf`, which undo
`cdf` and `sf`. Use `sf` for a small area above: 1 − cdf would round it to zero. The first two
classes below hold the arithmetic of all four. On a first reading, go straight to `ChiSquared`.

Theory: proofs/test_distributions.py.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable

from .errors import PyregError, quote
from .exact import Number
from .guard_digits import with_enough_digits
from .special import Areas, incomplete_beta, incomplete_gamma

_ROOT_TWO_PI = math.sqrt(2 * math.pi)


class Distribution:
    """A distribution on the positive numbers. A subclass has only to give its areas."""

    symbol: str
    most_df = 1e10
    _floats_reach = 10_000  # larger arguments need guard digits
    _areas: Callable[..., Areas]  # of x and the degrees of freedom

    def __init__(self, *df: float) -> None:
        for value in df:
            if not hasattr(value, "__float__") or not 0 < float(value) <= self.most_df:
                raise PyregError(
                    f"Degrees of freedom must be a number above 0 and at most {self.most_df:g}, "
                    f"not {quote(value)}."
                )
        self.df = df

    def _at(self, x: float) -> Areas:
        if x <= 0:
            return Areas(0.0, 1.0, 0.0)
        if x == math.inf:
            return Areas(1.0, 0.0, 0.0)
        if math.isnan(x):
            return Areas(x, x, x)
        return Areas(*map(float, self._evaluate(self._areas, x)))

    def _evaluate(self, formula: Callable[..., Number], x: float) -> Number:
        return with_enough_digits(formula, self._floats_reach, float(x), *map(float, self.df))

    def pdf(self, x: float) -> float:
        if _real(x) == 0:  # near zero, the density is a multiple of x to the power df/2 − 1
            if self.df[0] == 2:
                return self.pdf(1e-100)
            return math.inf if self.df[0] < 2 else 0.0
        if not 0 < x < math.inf:
            return float(self._at(x).slope)
        return float(self._evaluate(lambda x, *df: self._areas(x, *df).slope / x, x))

    def cdf(self, x: float) -> float:
        return float(self._at(_real(x)).below)

    def sf(self, x: float) -> float:
        return float(self._at(_real(x)).above)

    def ppf(self, p: float) -> float:
        return self._point(below=_probability(p), above=1 - float(p))

    def isf(self, p: float) -> float:
        return self._point(above=_probability(p), below=1 - float(p))

    def _point(self, below: float, above: float) -> float:
        """The x with these areas on its two sides, found by matching the smaller of them.

        Against log x, the log of a tail is nearly straight, so Newton's method needs few steps.
        A step that would leave the range known to hold x gives way to halving that range.
        """
        if not (below and above):
            return math.inf if below else 0.0
        target, sign = (below, 1) if below < above else (above, -1)
        low, high, x = math.ulp(0.0), sys.float_info.max, 1.0
        while True:
            areas = self._at(x)
            tail = areas.below if sign > 0 else areas.above
            low, high = (x, high) if sign * (target - tail) > 0 else (low, x)
            step = math.inf
            if tail and areas.slope:
                step = sign * (math.log(target) - math.log(tail)) * tail / areas.slope
            if abs(step) < 1e-12:
                return x * math.exp(step)
            x *= math.exp(min(step, 700))
            if not low < x < high:
                x = math.sqrt(low) * math.sqrt(high)
            if not low < x < high:
                return math.inf if high == sys.float_info.max else low

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self.df))})"


class Symmetric(Distribution):
    """A distribution that is its own mirror image. The areas given are those of its size |x|."""

    def pdf(self, x: float) -> float:
        return super().pdf(abs(_real(x)) or 1e-100) / 2  # the density is flat at zero

    def sf(self, x: float) -> float:
        tail = super().sf(abs(_real(x))) / 2
        return tail if x > 0 else 1 - tail

    def cdf(self, x: float) -> float:
        return self.sf(-_real(x))

    def isf(self, p: float) -> float:
        both_tails = 2 * min(_probability(p), 1 - float(p))
        size = self._point(below=1 - both_tails, above=both_tails)
        return size if p <= 0.5 else -size

    def ppf(self, p: float) -> float:
        return 0.0 - self.isf(p)  # a plain minus would make the median −0.0


class ChiSquared(Distribution):
    """The χ² distribution. Half such a variable has the gamma density with a = df/2.

    >>> round(ChiSquared(2).isf(0.05), 3)  # −2 log 0.05
    5.991
    """

    symbol = "χ²"
    _floats_reach = 2000

    def __init__(self, df: float) -> None:
        super().__init__(df)

    @staticmethod
    def _areas(x: Number, df: Number) -> Areas:
        return incomplete_gamma(df / 2, x / 2)


def normal_density(z: float) -> float:
    """φ(z), the bell curve."""
    return math.exp(-z * z / 2) / _ROOT_TWO_PI


class Normal(Symmetric):
    """The standard normal. Its square is chi-squared with one degree of freedom.

    >>> round(Normal().ppf(0.975), 2)
    1.96
    """

    symbol = "z"

    def __init__(self) -> None:
        super().__init__()

    def pdf(self, x: float) -> float:
        return normal_density(float(_real(x)))

    @staticmethod
    def _areas(z: Number) -> Areas:
        below, above, slope = ChiSquared._areas(z * z, df=type(z)(1))  # 1 in z's own type
        return Areas(below, above, 2 * slope)  # log z² grows twice as fast as log z


class FisherF(Distribution):
    """The F distribution. df₁F / df₂ is a ratio of two chi-squareds: the odds of a beta variable.

    >>> round(FisherF(2, 2).sf(3), 12)  # 1/(1 + x)
    0.25
    """

    symbol = "F"

    def __init__(self, df1: float, df2: float) -> None:
        super().__init__(df1, df2)

    @staticmethod
    def _areas(x: Number, df1: Number, df2: Number) -> Areas:
        return incomplete_beta(df1 / 2, df2 / 2, odds=df1 * x / df2)


class StudentT(Symmetric):
    """Like the normal, but with heavier tails: the price of estimating σ. Its square is F(1, df).

    >>> round(StudentT(1).cdf(1), 12), round(StudentT(10).isf(0.025), 3)
    (0.75, 2.228)
    """

    symbol = "t"
    most_df = 1e18

    def __init__(self, df: float) -> None:
        super().__init__(df)

    @staticmethod
    def _areas(t: Number, df: Number) -> Areas:
        below, above, slope = FisherF._areas(t * t, type(t)(1), df)
        return Areas(below, above, 2 * slope)


def _real(x: float) -> float:
    if not hasattr(x, "__float__"):
        raise PyregError(f"A distribution takes one number at a time, not {quote(x)}.")
    return x


def _probability(p: float) -> float:
    if not hasattr(p, "__float__") or not 0 <= float(p) <= 1:
        raise PyregError(f"A probability must lie between 0 and 1, not {quote(p)}.")
    return float(p)
