"""`pyreg.variance_breakdown`: why is a standard error as large as it is?

methods/regressors.py derives the formula whose parts this shows.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..diagnostics.collinearity import vif
from ..estimators.ols.ols import OlsFit, require_ols
from ..fitting.estimates import ByTerm, require_residuals
from ..inference import standard_error
from ..output.document import Heading, Lines, Paragraph, Table
from ..output.lesson import Lesson, decimal
from ..output.numbers import fixed, number


def variance_breakdown(fit: OlsFit) -> VarianceBreakdown:
    """σ̂², SSTⱼ and Rⱼ² for each coefficient but the intercept."""
    require_ols(fit)
    require_residuals(fit.inference)
    return VarianceBreakdown(fit)


class VarianceBreakdown(Lesson):
    """`error_variance` is σ̂²; `total_ss`, `r2`, `vif`, `variance` and `se` map terms to numbers."""

    def __init__(self, fit: OlsFit) -> None:
        inflation, sigma2 = vif(fit), fit.regression.variation.error_variance
        classical = dict(zip(fit.coef, map(Fraction, fit.inference.classical_V.diagonal)))
        names = list(inflation)
        self.error_variance: Fraction = sigma2
        self.vif = ByTerm(names, inflation.values())
        self.r2 = inflation.r2
        self.total_ss = inflation.total_ss
        self.variance = ByTerm(names, (classical[x] for x in names))
        self.se = ByTerm(names, map(standard_error, self.variance.values()))
        self._blocks = [
            Heading(f"The parts of each variance: {fit.formula}"),
            Lines(["Var(bⱼ) = σ̂² / (SSTⱼ (1 − Rⱼ²))"]),
            self._table(),
            Paragraph(" ".join(_notes(fit, inflation.note))),
        ]

    def _table(self) -> Table:
        rows = [
            [
                x,
                decimal(self.error_variance),
                decimal(self.total_ss[x]),
                fixed(self.r2[x], 4),
                decimal(self.variance[x]),
                number(self.se[x]),
            ]
            for x in self.vif
        ]
        return Table(["", "σ̂²", "SSTⱼ", "Rⱼ²", "Var(bⱼ)", "Std. error"], rows)


def _notes(fit: OlsFit, on_r2: str) -> Iterator[str]:
    yield (
        "SSTⱼ is the regressor's own variation, and Rⱼ² the share of it that the other regressors "
        "explain. Less noise, more rows or a wider spread shrink a standard error; a high Rⱼ² "
        "swells it."
    )
    if on_r2:
        yield on_r2
    if fit.design.weights:
        yield "Every sum of squares is weighted."
    if not fit.covariance.is_classical:
        yield (
            "The formula gives the classical variance. The fit's own standard errors are "
            f"{fit.covariance.description}, and have no such parts."
        )
