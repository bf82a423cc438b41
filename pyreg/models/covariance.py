"""The estimated covariance V of the coefficients, from which every test and interval follows."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from ..elimination import diagonal_pivot, eliminate
from ..errors import SingularMatrixError
from ..guard_digits import working_digits
from ..inference import coefficient_covariance, squared_distance
from ..least_squares import Estimate
from ..matrix import Matrix, Vector, quadratic_form
from ..numeric.column import Column, quadratic_forms
from ..numeric.pivots import to_decimal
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

    def variances(self, X: Sequence[Column]) -> Column:
        """The same for each row of these columns, all at once."""
        mine, usual = (quadratic_forms(X, V) for V in (self.matrix, self.classical))
        margins = (mine - usual * Fraction(_VANISHING)).numerators
        return mine * Column([margin > 0 for margin in margins])

    def vanishing(self) -> list[int]:
        """The coefficients whose variance is zero."""
        pairs = zip(self.matrix.diagonal, self.classical.diagonal)
        with working_digits(self.digits):
            return [j for j, (mine, usual) in enumerate(pairs) if mine <= _VANISHING * usual]

    def wald(self, b: Sequence[Fraction], R: Matrix, r: Sequence[Fraction]) -> Fraction | None:
        """The F statistic of Rβ = r, or None if V is too singular to judge it."""
        if self.name == "cluster" and len(R) > self.df:
            return None
        used = [[(j, a) for j, a in enumerate(row) if a] for row in R]
        d = [sum(a * b[j] for j, a in row) - null for row, null in zip(used, r)]
        with working_digits(self.digits):
            factors = [[(j, to_decimal(a)) for j, a in row] for row in used]
            W, usual = _congruent(factors, self.matrix), _congruent(factors, self.classical)
            pivots: list[Decimal] = []  # of `usual`, found only if its diagonal leaves a doubt

            def unless_vanishing(rows: Sequence[Vector], top: int, j: int) -> int | None:
                if rows[j][j] > _VANISHING * usual[j, j]:
                    return j
                if not pivots:
                    pivots.extend(
                        step.pivot for step in eliminate(usual, None, diagonal_pivot).steps
                    )
                return j if rows[j][j] > _VANISHING * pivots[j] else None

            try:
                return Fraction(
                    squared_distance(list(map(to_decimal, d)), W, unless_vanishing)
                ) / len(R)
            except SingularMatrixError:
                return None


def classical_covariance(solution: Solution) -> Covariance:
    regression, df, hidden = (
        solution.regression,
        solution.variation.df_residual,
        len(solution.hidden),
    )
    inverse = Matrix(row[hidden:] for row in regression.inverse.rows[hidden:])
    with working_digits(regression.digits):
        V = coefficient_covariance(Estimate((), inverse, to_decimal(regression.residual_ss), df))
    return Covariance("classical", "classical", V, V, df, 2 * regression.digits)


def _congruent(R: Sequence[Sequence[tuple[int, Decimal]]], V: Matrix) -> Matrix:
    """RVR', from the (column, factor) pairs of each row of R. Most of R is zero."""
    for _ in range(2):
        V = Matrix([sum(a * row[j] for j, a in pairs) for row in V] for pairs in R)
    return V
