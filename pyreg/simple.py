"""Which straight line fits a cloud of points best?

A line b₀ + b₁x misses each point by a residual e = y − b₀ − b₁x. Least squares takes the line
with the smallest Σe². At that minimum both derivatives vanish:

    by b₀:  Σe = 0,   so the line passes through (x̄, ȳ), and b₀ = ȳ − b₁x̄;
    by b₁:  Σxe = 0,  which, with that b₀ put in, reads Sxy − b₁Sxx = 0.

The rest of the book is these two equations again, with more regressors.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .descriptive import covariance, mean, variance
from .errors import CollinearityError
from .exact import Number


class Line(NamedTuple):
    intercept: Number
    slope: Number

    def at(self, x: Number) -> Number:
        """ŷ, the height of the line at x."""
        return self.intercept + self.slope * x


def simple_regression(x: Sequence[Number], y: Sequence[Number]) -> Line:
    """The least-squares line: its slope is Cov(x, y) / Var(x), and it passes through the means.

    Theory: proofs/test_normal_equations.py.

    >>> line = simple_regression([0, 1, 2], [1, 2, 4])
    >>> print(line.intercept, line.slope, line.at(1))
    5/6 3/2 7/3
    """
    if not variance(x):
        raise CollinearityError("x does not vary, so the data say nothing about a slope.")
    slope = covariance(x, y) / variance(x)
    return Line(intercept=mean(y) - slope * mean(x), slope=slope)
