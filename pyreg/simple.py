"""Which straight line fits a cloud of points best?

A line has two coefficients, the intercept b₀ and the slope b₁. It gives each point the fitted value
ŷ = b₀ + b₁x, and misses it by the residual e = y − ŷ. Least squares takes the line with the
smallest Σe². The derivatives of that sum by b₀ and b₁ are −2Σe and −2Σxe. At its lowest both are 0:

    Σe = 0 and Σxe = 0.

The first says that ȳ = b₀ + b₁x̄, so the line passes through the means. Then each residual is
e = (y − ȳ) − b₁(x − x̄). Take x̄Σe from the second, and it reads Σ(x − x̄)e = Sxy − b₁Sxx = 0. So

    b₁ = Sxy / Sxx and b₀ = ȳ − b₁x̄.

The rest of the book is Σe = 0 and Σxe = 0 again, with more regressors.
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
