"""The work behind a fit by GLS: how θ or ρ was found, and the rows that it then transformed."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..errors import counted, shorten
from ..methods.random_effects import rows_kept_by_residuals
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson, decimal, lines, step
from ..output.numbers import number
from .gls import GlsFit
from .prais_winsten import PraisWinstenFit
from .random_effects import RandomEffectsFit

_MOST_ROWS = 6
_MOST_COLUMNS = 3


class RandomEffectsWork(Lesson):
    """`error_variance` is σ̂², and `effect_variance` is σ̂ₐ²."""

    def __init__(self, fit: RandomEffectsFit) -> None:
        parts = fit.components
        self.formula, self.n, self.theta = fit.formula, fit.n, fit.theta
        self.error_variance, self.effect_variance = parts.error_variance, parts.effect_variance
        self.coef, self.se, self.t, self.p = fit.coef, fit.se, fit.t, fit.p
        self._blocks = [
            Heading(f"The work behind {fit.estimator}: {fit.formula}"),
            Paragraph(
                f"There are n = {fit.n:,} rows, on {counted(len(parts.groups), 'unit')} of "
                f"{shorten(parts.entity)}; T is a unit's number of rows. Each error is the unit's "
                f"effect, of variance σₐ², plus a part of its own, of variance σ². {fit.left_out}"
            ),
            *_two_variances(fit),
            *_thetas(fit),
            *_transformed(fit, "From y and from each column of X, take θ times its unit's mean."),
        ]


def _two_variances(fit: RandomEffectsFit) -> Iterator[Block]:
    parts = fit.components
    within, between = parts.within.variation, parts.between.regression
    yield Heading("The two variances", 2)
    yield Paragraph(
        "The within fit, on deviations from the units' means, is free of the effects. It leaves "
        "out any regressor that those means account for."
    )
    values = within.residual_ss, within.df_residual, parts.error_variance
    yield lines(step("σ̂² = within residual SS / df", "{} / {}", *values))
    yield Paragraph(
        "The between fit regresses the units' means on one another, with the weights T, and h is "
        "a unit's leverage in it. What its residuals have beyond σ² is put down to the effects."
    )
    formula = "σ̂ₐ² = (between residual SS − σ̂² × df) / ΣT(1 − h)"
    top = between.residual_ss, parts.error_variance, between.df_residual
    bottom = rows_kept_by_residuals(parts.between.leverages, parts.sizes)
    yield lines(
        step(formula, "({} − {} × {}) / {}", *top, bottom, parts.unadjusted_effect_variance)
    )
    if parts.unadjusted_effect_variance < 0:
        yield Paragraph("A variance cannot be negative, so it is taken as zero.")


def _thetas(fit: RandomEffectsFit) -> Iterator[Block]:
    parts = fit.components
    by_size = dict(zip(parts.sizes.numerators, parts.thetas.floats()))
    sizes = sorted(by_size)
    if len(sizes) > _MOST_ROWS:
        sizes = [sizes[0], sizes[len(sizes) // 2], sizes[-1]]
    yield Heading("θ", 2)
    yield Paragraph(
        "θ = 1 − √(σ̂² / (σ̂² + Tσ̂ₐ²)). At 0 the fit is pooled least squares; at 1, fixed effects."
    )
    error, effect = parts.error_variance, parts.effect_variance
    template = "1 − √({} / ({} + {} × {}))"
    yield lines(
        *(step(f"θ for T of {T}", template, error, error, T, effect, by_size[T]) for T in sizes)
    )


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
