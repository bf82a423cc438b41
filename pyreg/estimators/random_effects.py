"""`pyreg.random_effects`: the chapter's method on a model's columns, its printout and its steps."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from ..errors import DataError, PyregError, counted, quote, shorten
from ..exact import rounded
from ..fitting import printout
from ..fitting.estimates import Covariance
from ..fitting.model import Model, read_model
from ..fitting.on_rows import RegressionOnRows, regress_sample
from ..fitting.on_sums import TooFewRows
from ..fitting.options import options_and_reading
from ..formula.expression import NEED_ORDER
from ..formula.sample import Sample
from ..inference import standard_error
from ..least_squares import Estimate
from ..methods import random_effects as chapter
from ..moments import Sums
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from ..numeric.products import Products
from ..numeric.solver import independent, solve_in_decimals
from ..numeric.tolerances import Rounding
from ..output.document import Block, Heading, Paragraph
from ..output.lesson import Lesson, lines, step
from ..output.numbers import fixed, number
from .gls import GlsFit, transformed_rows
from .steps import MOST_ROWS, Steps

_NOT_OFFERED = {
    "weights": "Its own θ weighs the rows. For other weights, use ols with absorb=.",
    "absorb": "Add other effects to the formula, as in C(year).",
    "workers": "It needs all the rows together, so leave that out.",
}


def random_effects(formula: str, data: Any, **options: Any) -> RandomEffectsFit:
    """Fit a panel whose units' effects are uncorrelated with the regressors.

    `entity=` names the column of the units. The data and the other options are those of `ols`,
    but for `weights`, `absorb` and `workers`.

    >>> from pyreg import example
    >>> round(random_effects("invest ~ value", example("grunfeld"), entity="firm").theta, 2)
    0.75
    """
    own, reading = options_and_reading("random_effects", options, _NOT_OFFERED)
    if own.entity is None:
        raise PyregError("Random effects need a panel. Name the column of its units with entity=.")
    model = read_model(formula, data, own, reading)
    model.least_squares()  # collinearity is best described before the rows are transformed
    return RandomEffectsFit(model, model.covariance(own))


class _Solver:
    """Solves the chapter's first two fits in Decimals, and refuses in the user's own names."""

    def __init__(self, model: Model, unit_count: int) -> None:
        self.model, self.sample, self.entity = model, model.sample, model.design.entity or ""
        self.units = counted(unit_count, "unit")

    def within(self, sums: Sums) -> Estimate:
        """It leaves out what does not vary within units."""
        raw = self.model.sums.products
        products = Products(list(self.sample.X), sums, raw.rounding, raw)
        self.within_keys = independent(products, products.keys)
        if sums.n <= len(self.within_keys):
            raise DataError(
                f"Too few units of {quote(self.entity)} are seen more than once to tell the "
                f"effects from the errors: {counted(self.sample.n, 'row')} for {self.units}. "
                "Use ols, or check that entity= names the units."
            )
        estimate = solve_in_decimals(products, self.within_keys).estimate
        if not estimate.residual_ss:
            raise DataError(
                f"Within each {shorten(self.entity)} the model leaves no error, so θ would be 1. "
                "Use ols with absorb=, or on one row for each unit."
            )
        return estimate

    def between(self, X: Variables, y: Values, weights: Values | None = None) -> RegressionOnRows:
        """It leaves out what does not vary between units, such as the dummies of the periods."""
        means = dict(zip(self.sample.X, map(as_rough_as, columns_of(X), self.sample.X.values())))
        sizes = None if weights is None else column_of(weights)
        try:
            y_means = as_rough_as(column_of(y), self.sample.y)
            return regress_sample(Sample(y_means, means, sizes), drop_redundant=True)
        except TooFewRows:
            raise DataError(
                f"{quote(self.entity)} has {self.units}, and their means are fitted exactly, "
                "which leaves nothing to estimate the variance of the effects from. "
                "Drop terms, or use ols with absorb=."
            ) from None


def as_rough_as(means: Column, x: Column) -> Column:
    """Means of x, with the input rounding of its worst row."""
    return Column(means.numerators, means.denominator, Rounding({}, x.largest_error()))


class RandomEffectsFit(GlsFit):
    """What `pyreg.random_effects` returns. A residual holds both the effect and the error."""

    function, estimator = "random_effects", "Random effects"
    own_checks = ("uncorrelated effects", "fitted probabilities")
    scalars = (*GlsFit.scalars, "sigma_effects", "theta")

    def __init__(self, model: Model, covariance: Covariance) -> None:
        self.entity = model.design.entity or ""
        units = model.passes.all_rows().groups[self.entity]
        solver, sample = _Solver(model, len(set(units))), model.sample
        X = list(sample.X.values())
        self.stages = chapter.random_effects(X, sample.y, units, solver.within, solver.between)
        self.within_keys = solver.within_keys  # of the terms that fixed effects can estimate
        self.sigma_effects = standard_error(max(self.stages.effect_variance, 0))
        self.theta = rounded(self.stages.thetas.mean())  # the mean, if the panel is unbalanced
        super().__init__(model, self.stages.gls, self.transform, covariance)

    def transform(self, x: Column) -> Column:
        groups, sizes, thetas = self.stages.groups, self.stages.sizes, self.stages.thetas
        return chapter.quasi_demeaned(x, groups.totals(x) / sizes, thetas, groups)

    @property
    def sigma(self) -> float:
        """The standard deviation of the errors, apart from the effects."""
        return standard_error(self.stages.error_variance)

    @cached_property
    def thetas(self) -> Mapping[str, float]:
        """Each unit's θ, which grows with its number of rows."""
        return dict(zip(self.stages.groups.labels, self.stages.thetas.floats()))

    def steps(self) -> Lesson:
        return RandomEffectsWork(self)

    def statistics(self) -> Iterator[list[str]]:
        sizes, thetas = self.stages.sizes.numerators, self.thetas.values()
        rows, share = counted(max(sizes), "row"), fixed(self.theta, 4)
        if min(sizes) < max(sizes):
            rows = f"{min(sizes):,} to {rows}"
            share += f" on average, from {fixed(min(thetas), 4)} to {fixed(max(thetas), 4)}"
        yield ["Observations", f"{self.n:,}"]
        yield ["Units", f"{len(sizes):,} of {self.entity}, with {rows} each"]
        yield ["Std. dev. of effects", number(self.sigma_effects)]
        yield ["Std. dev. of errors", number(self.sigma)]
        yield ["θ", share]
        yield from self.goodness_of_transformed_fit()
        if self.covariance.follows_time or self.design.uses_any(NEED_ORDER):
            yield from printout.options_used(self.design, self.inference)
        else:  # the order of the rows plays no part
            yield ["Standard errors", self.covariance.description]

    def facts(self) -> dict[str, str | float]:
        return {"Units": len(self.stages.groups), "θ": self.theta}

    def premises(self) -> Iterator[str]:
        yield (
            f"Random effects blend comparisons within each {self.entity} with comparisons "
            f"between them. That rests on the effect of each {self.entity} being unrelated "
            "to the regressors, which pyreg.hausman tests. A prediction is for one whose own "
            "effect is zero."
        )

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        if self.stages.effect_variance < 0:
            yield (
                "The estimated variance of the effects is negative: the units' means differ less "
                "than the errors alone would make them. It is taken as zero, so θ is 0 and this "
                "fit is pooled least squares."
            )
        if self.lagged_response:
            yield (
                "A lag of the response holds the unit's effect, and so cannot be uncorrelated with "
                "it. If there are effects at all, these estimates are biased."
            )


class RandomEffectsWork(Steps):
    """`error_variance` is σ̂², and `effect_variance` is σ̂ₐ²."""

    def __init__(self, fit: RandomEffectsFit) -> None:
        stages = fit.stages
        self.theta, self.error_variance = fit.theta, stages.error_variance
        self.effect_variance = max(stages.effect_variance, 0)
        notation = [
            f"The panel has {counted(len(stages.groups), 'unit')} of {shorten(fit.entity)}; T is a "
            "unit's number of rows. Each error is the unit's effect, of variance σₐ², plus a part "
            "of its own, of variance σ²."
        ]
        rule = "From y and from each column of X, take θ times its unit's mean."
        rows = transformed_rows(fit, rule)
        super().__init__(fit, notation, *_two_variances(fit), *_thetas(fit), *rows)


def _two_variances(fit: RandomEffectsFit) -> Iterator[Block]:
    stages = fit.stages
    within, between = stages.within, stages.between
    yield Heading("The two variances", 2)
    yield Paragraph(
        "The within fit, on deviations from the units' means, is free of the effects. It leaves "
        "out any regressor that those means account for."
    )
    values = within.residual_ss, within.df_residual, stages.error_variance
    yield lines(step("σ̂² = within residual SS / df", "{} / {}", *values))
    yield Paragraph(
        "The between fit regresses the units' means on one another, with the weights T, and h is "
        "a unit's leverage in it. What its residuals have beyond σ² is put down to the effects."
    )
    formula = "σ̂ₐ² = (between residual SS − σ̂² × df) / ΣT(1 − h)"
    top = between.residual_ss, stages.error_variance, between.df_residual
    yield lines(
        step(formula, "({} − {} × {}) / {}", *top, stages.rows_kept, stages.effect_variance)
    )
    if stages.effect_variance < 0:
        yield Paragraph("A variance cannot be negative, so it is taken as zero.")


def _thetas(fit: RandomEffectsFit) -> Iterator[Block]:
    stages = fit.stages
    by_size = dict(zip(stages.sizes.numerators, stages.thetas.floats()))
    sizes = sorted(by_size)
    if len(sizes) > MOST_ROWS:
        sizes = [sizes[0], sizes[len(sizes) // 2], sizes[-1]]
    yield Heading("θ", 2)
    yield Paragraph(
        "θ = 1 − √(σ̂² / (σ̂² + Tσ̂ₐ²)). At 0 the fit is pooled least squares; at 1, fixed effects."
    )
    error, effect = stages.error_variance, max(stages.effect_variance, 0)
    template = "1 − √({} / ({} + {} × {}))"
    yield lines(
        *(step(f"θ for T of {T}", template, error, error, T, effect, by_size[T]) for T in sizes)
    )
