"""`fit.exact`: the same estimator, run on Fractions."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property

from ..errors import PyregError
from ..formula.design import RESPONSE
from ..least_squares import least_squares
from ..regression.by_term import ByTerm
from ..tables.source import Source
from .sample import samples
from .solution import Solution


class ExactFit:
    """The exact answer for the design matrix, with no allowance for rounding in the input."""

    def __init__(self, solution: Solution, source: Source | None) -> None:
        self._solution, self._source = solution, source
        products, groups = solution.products, solution.tally.groups
        total_ss = solution.variation.total_ss
        if groups:
            products = groups.within(products.raw, exactly=True)
            total_ss = least_squares(products.sums(solution.hidden, RESPONSE)).residual_ss
        estimate = least_squares(products.sums(solution.regression.keys, RESPONSE))
        self._b = estimate.b
        self._variation = solution.variation._replace(
            total_ss=total_ss, residual_ss=estimate.residual_ss
        )
        self.coef: ByTerm[Fraction] = ByTerm(solution.names, estimate.b[len(solution.hidden) :])
        self.total_ss: Fraction = total_ss
        self.explained_ss: Fraction = self._variation.explained_ss
        self.residual_ss: Fraction = estimate.residual_ss

    @property
    def r2(self) -> Fraction:
        if not self.total_ss:
            raise PyregError("The response does not vary, so R² is undefined.")
        return Fraction(self._variation.r2)

    @property
    def fitted(self) -> tuple[Fraction, ...]:
        return self._per_row[0]

    @property
    def residuals(self) -> tuple[Fraction, ...]:
        return self._per_row[1]

    @cached_property
    def _per_row(self) -> tuple[tuple[Fraction, ...], tuple[Fraction, ...]]:
        fitted: list[Fraction] = []
        residuals: list[Fraction] = []
        for sample in samples(self._solution, self._source):
            values = sample.combined(self._b, exactly=True)
            fitted += values.fractions()
            residuals += (sample.y - values).fractions()
        return tuple(fitted), tuple(residuals)

    def __repr__(self) -> str:
        return f"ExactFit({', '.join(f'{name}: {b}' for name, b in self.coef.items())})"
