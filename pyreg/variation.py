"""How much of the variation in y does the fit explain?

Split each deviation as y − ȳ = (ŷ − ȳ) + e. The residuals are orthogonal to the fitted values
and, given an intercept, sum to zero. So on squaring and summing the cross term vanishes:

    Σ(y − ȳ)² = Σ(ŷ − ȳ)² + Σe²,
    total = explained + residual.

Textbooks give the letters SSE and SSR opposite meanings, so pyreg spells the names out, with `ss`
for a sum of squares.

Theory: proofs/test_r_squared.py, proofs/test_variance.py.
"""

from __future__ import annotations

from typing import NamedTuple

from .errors import PyregError
from .exact import Number, ratio, rounded, square_root
from .least_squares import Estimate


def error_variance(residual_ss: Number, df_residual: Number) -> Number:
    """σ̂² = e'e / (n − k − 1) estimates σ², the variance of y about the true line.

    Dividing by n would fall short, since b was chosen to shrink e.

    >>> print(error_variance(4, df_residual=2))
    2
    """
    if not df_residual:
        raise PyregError("To estimate σ², a fit needs more rows than coefficients.")
    return ratio(residual_ss, df_residual)


class Variation(NamedTuple):
    """The analysis of variance (ANOVA): two sums of squares, each with its degrees of freedom.

    R² is the explained share of the total: 0 for a fit that is no use, and 1 for a perfect one.

    >>> table = Variation(total_ss=10, residual_ss=4, df_model=1, df_residual=2)
    >>> print(table.explained_ss, table.r2, table.adj_r2, table.error_variance, table.f)
    6 3/5 2/5 2 3
    """

    total_ss: Number
    residual_ss: Number
    df_model: Number
    df_residual: Number

    @property
    def explained_ss(self) -> Number:
        return self.total_ss - self.residual_ss

    @property
    def df_total(self) -> Number:
        return self.df_model + self.df_residual

    @property
    def r2(self) -> Number:
        """R², the share explained. One more regressor, however useless, cannot lower it."""
        return ratio(self.explained_ss, self.total_ss)

    @property
    def error_variance(self) -> Number:
        return error_variance(self.residual_ss, self.df_residual)

    @property
    def adj_r2(self) -> Number:
        """Adjusted R² = 1 − σ̂² / s²: a regressor has to earn the degree of freedom it uses."""
        return 1 - self.error_variance / ratio(self.total_ss, self.df_total)

    @property
    def explained_mean_square(self) -> Number:
        return ratio(self.explained_ss, self.df_model)

    @property
    def f(self) -> Number:
        """F. If every true slope is zero, top and bottom both estimate σ², and F is near 1."""
        return self.explained_mean_square / self.error_variance


def analysis_of_variance(fit: Estimate, total_ss: Number, df_total: Number) -> Variation:
    """The split of the total: what a fit with no regressors would leave, and what this one does.

    With an intercept, the total is Syy = Σ(y − ȳ)², on n − 1 degrees of freedom.
    Without one it is y'y, on n.

    >>> from pyreg.least_squares import least_squares
    >>> from pyreg.moments import sums_of_products, with_intercept
    >>> fit = least_squares(sums_of_products(with_intercept([0, 1, 2]), [1, 2, 4]))
    >>> print(analysis_of_variance(fit, total_ss=ratio(14, 3), df_total=2).r2)  # e'e is 1/6
    27/28
    """
    return Variation(total_ss, fit.residual_ss, df_total - fit.df_residual, fit.df_residual)


def standardized_coefficient(b: Number, x_ss: Number, y_ss: Number) -> float:
    """b s(x) / s(y): what b would be, had x and y been measured in their standard deviations s.

    Dividing y by s(y) divides b by it, and dividing x by s(x) multiplies b by it. The two variances
    have the same divisor, so Sxx and Syy can stand in for them.

    >>> standardized_coefficient(-3, x_ss=1, y_ss=36)
    -0.5
    """
    size = rounded(square_root(ratio(b * b * x_ss, y_ss)))
    return size if b >= 0 else -size
