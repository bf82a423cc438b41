"""The work behind a fit by GLS: how θ or ρ was found, and the rows that it then transformed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..errors import counted
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson, decimal, lines, step
from ..output.numbers import number
from .gls import GlsFit
from .prais_winsten import PraisWinstenFit

_MOST_ROWS = 6
_MOST_COLUMNS = 3


class PraisWinstenWork(Lesson):
    """`iterations` has each ρ and the coefficients that it gives, from least squares on."""

    def __init__(self, fit: PraisWinstenFit) -> None:
        self.formula, self.n, self.rho = fit.formula, fit.n, fit.rho
        self.iterations = [
            {"rho": rho, "coef": dict(zip(fit.coef, map(float, b)))} for rho, b in fit.iterations
        ]
        self.coef, self.se, self.t, self.p = fit.coef, fit.se, fit.t, fit.p
        rule = (
            "From y and from each column of X, take ρ times its value a period before. A first row "
            "stays as it is, with the weight 1 − ρ², which is to multiply it by √(1 − ρ²)."
        )
        if fit.series.gap_count:
            rule += " After a gap of g periods, take ρᵍ times the value last seen."
        self._blocks = [
            Heading(f"The work behind {fit.estimator}: {fit.formula}"),
            Paragraph(
                f"There are n = {fit.n:,} rows, and {counted(len(fit.series.pairs), 'pair')} of "
                f"neighbours in time. The errors follow uₜ = ρuₜ₋₁ + εₜ. {fit.left_out}"
            ),
            *_iterations(fit),
            *_transformed(fit, rule),
        ]


def _iterations(fit: PraisWinstenFit) -> Iterator[Block]:
    yield Heading("The iterations", 2)
    yield Paragraph(
        "Start from least squares, for which ρ is 0. From the residuals e = y − Xb, find "
        "ρ = Σeₜeₜ₋₁ / Σeₜ₋₁². Fit again with that ρ, and repeat until it no longer changes."
    )
    rows = [
        [str(count), number(rho, 8), *map(decimal, b[-_MOST_COLUMNS:])]
        for count, (rho, b) in enumerate(fit.iterations)
    ]
    if len(rows) > _MOST_ROWS + 3:
        rows[_MOST_ROWS:-2] = [["..."]]
    yield Table(["Iteration", "ρ", *list(fit.coef)[-_MOST_COLUMNS:]], rows, "r")


def _transformed(fit: GlsFit, rule: str) -> Iterator[Block]:
    sample = fit.transformed.sample
    columns = {fit.response: fit.sample.y, f"{fit.response}*": sample.y}
    columns |= {f"{x.name}*": sample.X[x.key] for x in fit.regressors[:_MOST_COLUMNS]}
    if sample.weights is not None:
        columns["Weight"] = sample.weights
    yield Heading("Least squares on the transformed rows", 2)
    yield Paragraph(f"{rule} A star marks what results. In the first rows:")
    shown = range(min(fit.n, _MOST_ROWS))
    yield Table(list(columns), [[decimal(x[row]) for x in columns.values()] for row in shown], "r")
    table = fit.regression.variation
    values = Fraction(table.residual_ss), table.df_residual, table.error_variance
    yield lines(step("s² = their residual SS / df", "{} / {}", *values))
    product = "X*'X*" if sample.weights is None else "X*'WX*"
    source = f"V = s²({product})⁻¹"
    if not fit.covariance.is_classical:
        source = f"a sandwich on those rows, with the bread ({product})⁻¹"
    yield Paragraph(f"The standard errors, {fit.covariance.description}, come from {source}.")
    rows = [[name, decimal(b), decimal(fit.se[name])] for name, b in fit.coef.items()]
    yield Table(["", "Estimate", "Std. error"], rows)
