"""The estimated covariance V of the coefficients, from which every test and interval follows."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from ..elimination import diagonal_pivot, eliminate
from ..guard_digits import working_digits
from ..inference import coefficient_covariance, wald_statistic
from ..least_squares import Estimate
from ..matrix import Matrix, quadratic_form
from ..numeric.pivots import to_decimal
from ..numeric.solver import decimals
from .solution import Solution

# A robust variance this far below the classical one is rounding error, and stands for zero.
_VANISHING = Decimal("1e-28")


class Covariance(NamedTuple):
    name: str  # "classical", "HC0" to "HC3", "cluster" or "HAC"
    description: str
    matrix: Matrix  # in Decimals
    classical: Matrix  # the yardstick by which a robust variance counts as zero
    df: int  # of its t and F tests
    digits: int
    lags: int | None = None  # the window of HAC

    @property
    def is_classical(self) -> bool:
        return self.name == "classical"

    def variance(self, a: Sequence[Fraction]) -> Fraction:
        """The variance of the combination a'b."""
        with working_digits(self.digits):
            weights = list(map(to_decimal, a))
            variance = quadratic_form(self.matrix, weights)
            if self.is_classical or variance > _VANISHING * quadratic_form(self.classical, weights):
                return Fraction(variance)
        return Fraction(0)

    def vanishing(self) -> list[int]:
        """The coefficients whose variance is zero."""
        pairs = zip(self.matrix.diagonal, self.classical.diagonal)
        with working_digits(self.digits):
            return [j for j, (mine, usual) in enumerate(pairs) if mine <= _VANISHING * usual]

    def wald(self, b: Sequence[Fraction], R: Matrix, r: Sequence[Fraction]) -> Fraction | None:
        """The F statistic of Rβ = r, or None if V is too singular to judge it."""
        if self.name == "cluster" and len(R) > self.df:
            return None
        with working_digits(self.digits):
            R = decimals(R)
            if not self.is_classical:
                mine, usual = (
                    eliminate(R @ V @ R.T, choose_pivot=diagonal_pivot).steps
                    for V in (self.matrix, self.classical)
                )
                is_lost = (m.pivot <= _VANISHING * u.pivot for m, u in zip(mine, usual))
                if len(mine) < len(R) or any(is_lost):
                    return None
            estimates, nulls = list(map(to_decimal, b)), list(map(to_decimal, r))
            return Fraction(wald_statistic(estimates, self.matrix, R, nulls))


def classical_covariance(solution: Solution) -> Covariance:
    regression, df = solution.regression, solution.variation.df_residual
    with working_digits(regression.digits):
        fit = Estimate((), regression.inverse, to_decimal(regression.residual_ss), df)
        V = reported_part(coefficient_covariance(fit), solution)
    return Covariance("classical", "classical", V, V, df, 2 * regression.digits)


def reported_part(V: Matrix, solution: Solution) -> Matrix:
    """Without the rows and columns of absorbed dummies."""
    hidden = len(solution.hidden)
    return Matrix(row[hidden:] for row in V.rows[hidden:]) if hidden else V
